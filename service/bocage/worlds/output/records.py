"""A world's plan, or a chunk, as plain data. Lists of numbers are left as arrays, for the encoder."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from bocage.geometry.polygons import pieces_of
from bocage.land.output.records import area_records, feature, parts_of, water_features
from bocage.roads.output.records import building_records
from bocage.worlds.chunk import Chunk
from bocage.worlds.covers import VARIANTS
from bocage.worlds.output.species import request_for
from bocage.worlds.plan.planning import Locality
from bocage.worlds.plan.ways import Way
from bocage.worlds.story.people import rules_for
from bocage.worlds.world import World

Record = dict[str, Any]


def plan_parts(world: World) -> Record:
    plan, story = world.plan, world.story
    people = [person for place in plan.settlements for person in story.people_of(place)]
    quests = (pair for place in plan.settlements for pair in story.quests_of(place))
    rules = rules_for(people, story.landmarks).items()
    return {
        "bounds": [*plan.bounds],
        **parts_of(plan.land),
        "settlements": [*map(_locality, plan.settlements)],
        "sites": [_locality(site) | {"dungeon": _dungeon(world, site)} for site in plan.sites],
        "roads": [*map(_way, plan.roads)],
        "places": [
            {"id": id, "name": name, **_xyz(at), "terrain": terrain} for id, name, at, terrain in story.landmarks
        ],
        "people": [person._asdict() for person in people],
        "quests": [{**quest, "slot": person.quest_id} for person, quest in quests],
        "rules": {name: [{"text": one.text, "tags": one.tags} for one in things] for name, things in rules},
    }


def chunk_parts(chunk: Chunk) -> Record:
    return {"bounds": [*chunk.box], "heights": chunk.ground().heights.round(3), **_things(chunk)} | {
        "species": [*_species(chunk)]
    }


def plan_features(world: World, lonlat: Sequence[float]) -> Iterator[Record]:
    """As GeoJSON. Each feature's `kind` names its list, and a locality's own kind is its `class`."""
    yield from water_features(world.plan.land, lonlat)
    parts = plan_parts(world)
    for word in ("settlement", "site"):
        parts[f"{word}s"] = [{"class" if key == "kind" else key: one[key] for key in one} for one in parts[f"{word}s"]]
    yield from _features({name: parts[name] for name in ("roads", "settlements", "sites", "places")}, lonlat)


def chunk_features(chunk: Chunk, lonlat: Sequence[float]) -> Iterator[Record]:
    parts = _things(chunk)
    parts |= {
        "waters": [{"polygon": one} for one in parts.pop("water")],
        "hedges": [{"points": one} for one in parts["hedges"]],
    }
    return _features(parts, lonlat)


def _features(parts: Record, lonlat: Sequence[float]) -> Iterator[Record]:
    for name, records in parts.items():
        for record in records:
            own = {key: value for key, value in record.items() if key not in ("polygon", "footprint", "points", *"xyz")}
            if "points" in record:
                geometry = {"type": "LineString", "coordinates": record["points"]}
            else:
                point = {"type": "Point", "coordinates": [record[axis] for axis in "xyz" if axis in record]}
                geometry = record.get("polygon") or record.get("footprint") or point
            own.pop("door", None)  # It is in metres.
            yield feature(name.removesuffix("s"), geometry, own, lonlat)


def _things(chunk: Chunk) -> Record:
    pieces, owners = pieces_of(chunk.clipped(np.array([parcel.polygon for parcel in chunk.parcels], object)), 0.01)
    parcels = (chunk.parcels[owner] for owner in owners)
    outlines = zip(parcels, area_records(pieces), strict=True)
    return {
        "roads": [_way(piece) for way in chunk.ways for piece in _clipped(way, chunk)],
        "water": area_records(chunk.water),
        "parcels": [{"id": one.id, "cover": one.cover.name, "polygon": polygon} for one, polygon in outlines],
        "hedges": [shapely.get_coordinates(line).round(3) for line in chunk.hedges],
        "buildings": [*_buildings(chunk)],
        "plants": _plants(chunk),
    }


def _xyz(at: Any) -> Record:
    return dict(zip("xyz", at.round(3).tolist(), strict=False))


def _locality(place: Locality) -> Record:
    wanted = place.wanted
    return {"id": place.id, "kind": wanted.kind, "name": wanted.name, **_xyz(place.at), "radius": wanted.radius}


def _dungeon(world: World, site: Locality) -> Record | None:
    return {"library": site.wanted.grammar, "seed": world.dungeon_seed(site)} if site.wanted.grammar else None


def _way(way: Way) -> Record:
    own = {"id": way.id, "class": way.kind, "width": way.width, "points": way.points.round(3), "bridge": way.is_bridge}
    return own | ({"name": way.name} if way.name else {})


def _clipped(way: Way, chunk: Chunk) -> Iterator[Way]:
    if chunk.holds(way.points).all():
        yield way
        return
    for piece in shapely.get_parts(shapely.intersection(shapely.LineString(way.points), shapely.box(*chunk.box))):
        if piece.length > 0.01:
            yield way._replace(points=shapely.get_coordinates(piece, include_z=True))


def _buildings(chunk: Chunk) -> Iterator[Record]:
    for place, some in chunk.buildings:
        middles = shapely.get_coordinates(shapely.centroid(some.footprints.as_polygons()))
        records = building_records(some, chunk.surface.at)
        for record, middle in zip(records, np.column_stack([middles, some.table["floor"]]), strict=True):
            yield {**record, "id": f"{place.id}/building/{record['id']}", "settlement": place.id, **_xyz(middle)}


def _plants(chunk: Chunk) -> list[Record]:
    species, columns = chunk.world.plan.species, (column.tolist() for column in chunk.plants)
    return [
        {"id": f"plant/{id:x}", "species": species[kind].name, "variant": species[kind].first_variant + variant}
        | {"x": x, "y": y, "z": z, "scale": scale, "turn": turn}
        for id, (x, y, z), kind, variant, scale, turn in zip(*columns, strict=True)
    ]


def _species(chunk: Chunk) -> Iterator[Record]:
    used = np.unique(chunk.plants.species * VARIANTS + chunk.plants.variants).tolist()
    for species, number in ((chunk.world.plan.species[code // VARIANTS], code % VARIANTS) for code in used):
        own = {"species": species.name, "variant": species.first_variant + number}
        if species.grammar:
            yield own | {"request": request_for(species, number, chunk.detail)}
        else:
            yield own | {"request": None, "tags": dict(species.params)}
