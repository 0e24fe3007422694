"""A town in the formats of map tools, which are in degrees. `lonlat` is where the origin is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, compress, groupby, pairwise, repeat
from typing import Any, cast

import numpy as np
import orjson
import shapely

from bocage.formats.degrees import cut_at_antimeridian, to_degrees
from bocage.formats.graphml import Attributes, encode_graphml
from bocage.formats.json_lists import json_list
from bocage.formats.osm import Way, encode_osm
from bocage.geometry.polygons import Rings, pieces_of, rings_of
from bocage.roads.network import RoadClass
from bocage.roads.output import records
from bocage.roads.parcels.lots import INTERIOR
from bocage.roads.results import Building
from bocage.roads.town import Town

_NARROWEST = {"primary": 18, "secondary": 14, "tertiary": 11, "residential": 5, "service": 0}
_ONLY_BY_NAME = ("motorway", "trunk", "unclassified", "living_street", "pedestrian", "track", "footway", "path")
_BUILT_IN = {"highway": "primary", "road": "residential"}
_LOT = {"place": "plot", "landuse": "residential"}
_MARKET, _GREEN = {"place": "square"}, {"landuse": "village_green"}
_USES = {
    "shop": {"building": "retail"},
    "inn": {"building": "yes", "amenity": "pub"},
    "cottage": {"building": "house"},
    "farmhouse": {"building": "farm"},
    "hall": {"building": "civic"},
    "flats": {"building": "apartments"},
}


def geojson_of(town: Town, lonlat: Sequence[float]) -> bytes:
    """RFC 7946. Each feature's `kind` is `edge`, `block`, `square`, `lot`, `building` or `water`."""
    return orjson.dumps({"type": "FeatureCollection", "features": json_list(_features(town, lonlat))})


def graphml_of(town: Town, lonlat: Sequence[float], *, typed: bool) -> bytes:
    network = town.network
    columns = to_degrees(network.nodes, lonlat).tolist(), records.nodes(town), network.degrees.tolist()
    nodes = (
        {"x": x, "y": y, "elevation": node["z"], "street_count": degree}
        for (x, y), node, degree in zip(*columns, strict=True)
    )
    return encode_graphml({"crs": "epsg:4326", "created_with": "Bocage"}, nodes, _both_ways(town, typed), typed=typed)


def osm_of(town: Town, lonlat: Sequence[float]) -> bytes:
    nodes = town.network.nodes
    points, ways = [nodes[:, :2]], [_ways(town)]
    for rings, tags in (
        (town.lots.rings, repeat(_LOT)),
        (rings_of(town.squares.polygons), (_MARKET if is_paved else _GREEN for is_paved in town.squares.is_paved)),
        (town.buildings.footprints, map(_building_tags, records.buildings(town))),
    ):
        ways.append(_closed_ways(rings, tags, sum(map(len, points))))
        points.append(np.delete(rings.points, rings.first[1:] - 1, axis=0))
    return encode_osm(
        to_degrees(np.concatenate(points), lonlat), nodes[:, 2] if town.site.terrain else None, chain(*ways)
    )


def _closed_ways(rings: Rings, tags: Iterable[Mapping[str, str]], first_node: int) -> Iterator[Way]:
    """Of the outer rings."""
    firsts = (first_node + rings.first - np.arange(len(rings.first))).tolist()
    outer = compress(pairwise(firsts), (np.diff(rings.polygon, prepend=-1) > 0).tolist())
    return (Way([*range(start, end), start], own) for (start, end), own in zip(outer, tags, strict=False))


def _building_tags(building: Building) -> dict[str, str]:
    """OpenStreetMap's Simple 3D Buildings."""
    use = _USES.get(building["use"], {"building": building["use"]})
    return use | {
        "building:levels": str(building["storeys"]),
        "height": f"{building['height']:g}",
        "roof:shape": building["roof"],
    }


def _highway(road_class: RoadClass) -> str:
    """OpenStreetMap's name for a class: its own if that is one, and else by its width."""
    if road_class.name in (*_NARROWEST, *_ONLY_BY_NAME):
        return road_class.name
    return _BUILT_IN.get(road_class.name) or next(name for name in _NARROWEST if road_class.width >= _NARROWEST[name])


def _named(town: Town, street: int) -> dict[str, str]:
    return {"name": town.names[street]} if town.names else {}


def _features(town: Town, lonlat: Sequence[float]) -> Iterator[dict[str, Any]]:
    def feature(kind: str, geometry: Any, properties: Mapping[str, object]) -> dict[str, Any]:
        geometry = cut_at_antimeridian(geometry) if is_astride else geometry
        return {"type": "Feature", "geometry": geometry, "properties": {"kind": kind, **properties}}

    outlines = shapely.get_coordinates([town.site.boundary, town.site.water])
    longitudes = to_degrees(np.concatenate([outlines, town.network.nodes[:, :2]]), lonlat)[:, 0]
    is_astride = np.ptp(longitudes) > 180
    project = partial(to_degrees, origin=lonlat)
    for outline in records.outlines(rings_of(pieces_of(town.site.water)[0]), project):
        yield feature("water", outline, {})
    for kind, part in (("block", records.blocks), ("square", records.squares), ("lot", records.lots)):
        for number, record in enumerate(cast(Iterator[dict[str, Any]], part(town, project))):
            yield feature(kind, record.pop("polygon"), {kind: number, **record})
    for building in cast(Iterator[dict[str, Any]], records.buildings(town, project)):
        yield feature("building", building.pop("footprint"), building)
    places = project(town.network.nodes).tolist()
    if town.site.terrain:
        places = [[*place, node["z"]] for place, node in zip(places, records.nodes(town), strict=True)]
    for edge in records.edges(town):
        line = {"type": "LineString", "coordinates": [places[edge["source"]], places[edge["target"]]]}
        yield feature("edge", line, edge | _named(town, edge["street"]))


def _both_ways(town: Town, typed: bool) -> Iterator[tuple[int, int, Attributes]]:
    highways = {each.name: _highway(each) for each in town.network.classes}
    fronts = town.lots.edge
    fronted = {"lots": fronts[fronts != INTERIOR], "buildings": fronts[town.buildings.table["lot"]]}
    counts = {
        name: np.bincount(some, minlength=len(town.network.edges)).tolist()
        for name, some in fronted.items()
        if len(some)
    }
    for number, edge in enumerate(records.edges(town)):
        shared: dict[str, object] = {"osmid": edge["street"], "highway": highways[edge["class"]], "oneway": False}
        shared |= _named(town, edge["street"])
        shared |= {name: value for name, value in edge.items() if name not in ("source", "target", "street")}
        if not typed and shared.pop("bridge"):  # As a string, `False` would be true. This is OpenStreetMap's way.
            shared["bridge"] = "yes"
        shared |= {name: by_edge[number] for name, by_edge in counts.items()}
        yield edge["source"], edge["target"], shared | {"reversed": False}
        yield edge["target"], edge["source"], shared | {"reversed": True}


def _ways(town: Town) -> Iterator[Way]:
    """A street is one way, but for its bridges, which are ways of their own."""
    classes, is_bridge = {each.name: each for each in town.network.classes}, town.network.bridge.tolist()
    for street in records.streets(town):
        road_class, start = classes[street["class"]], 0
        tags = {"highway": _highway(road_class), "oneway": "no", "width": f"{road_class.width:g}"} | _named(
            town, street["id"]
        )
        for bridged, edges in groupby(street["edges"], is_bridge.__getitem__):
            end = start + len(list(edges))
            yield Way(street["nodes"][start : end + 1], tags | ({"bridge": "yes", "layer": "1"} if bridged else {}))
            start = end
