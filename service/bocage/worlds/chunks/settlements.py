"""A settlement's streets and buildings, grown from the country roads that reach it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
import shapely

from bocage.core.context import Context
from bocage.geometry.polygons import Geometries
from bocage.geometry.polylines import pairs_of, runs_of
from bocage.geometry.vectors import Floats
from bocage.growth.driver import growth_program
from bocage.growth.tables import Table
from bocage.language.files import named_grammar, parameters_of
from bocage.placement.rules import world_grammar
from bocage.roads import generate as roads
from bocage.roads.buildings.tables import Buildings
from bocage.roads.grow.vocabulary import ROADS, classes_of
from bocage.roads.inputs.existing import join_up
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import BY_GRAMMAR, BY_LOOPS
from bocage.roads.town import Town
from bocage.terrain import generate as terrain
from bocage.terrain.heightmap import Heightmap
from bocage.worlds.chunks.floors import building_bounds, floors_for, floors_within, spares
from bocage.worlds.covers import GARDEN, GREEN, SQUARE, Cover
from bocage.worlds.plan.planning import ROAD_WIDTH, Locality, Plan
from bocage.worlds.plan.surface import REACH, Surface, boxes_of, overlapping
from bocage.worlds.plan.ways import Way, boxes_round, road_bounds, ways_along
from bocage.worlds.story.people import Person

_RIM = REACH + 7
"""Metres within its radius where nothing is built, so that its levelling ends there."""
_VILLAGE = 160
"""With more buildings than this, the streets are paved."""
_CELL, _MESH_ERROR = 8.0, 0.25
_HOMES = {"innkeeper": ("inn", "tavern"), "smith": ("shop",), "shepherd": ("farmhouse", "cottage"), "reeve": ("hall",)}
_DWELLINGS = ("house", "cottage", "farmhouse", "flats")


@dataclass(frozen=True, eq=False)
class Settlement:
    streets: list[Way]
    buildings: Buildings
    """Each `id` is its number in the world's id for it."""
    middles: Floats
    footprints: Geometries
    plots: list[tuple[str, Cover, shapely.Geometry]]
    """Its gardens, in the order of the buildings, and then its squares."""
    built: shapely.Geometry
    """All that it takes from the country."""
    ground_bounds: Table
    is_paved: bool

    @cached_property
    def boxes(self) -> Floats:
        """Of the ground's bounds."""
        return boxes_of(self.ground_bounds)

    @cached_property
    def street_boxes(self) -> Floats:
        return boxes_round(self.streets)

    @cached_property
    def plot_tree(self) -> shapely.STRtree:
        return shapely.STRtree([polygon for *_, polygon in self.plots])


def settlement_of(
    plan: Plan, place: Locality, people: list[Person], salts: Mapping[int, int], world: Context, own: Context
) -> Settlement:
    """`salts` make buildings again, by their numbers."""
    (x, y, _), reach = place.at, place.wanted.radius + 40
    box = x - reach, y - reach, x + reach, y + reach
    near = plan.ground_bounds[overlapping(plan.boxes, box)]
    surface = Surface(plan.land.ground, near)
    spec = _spec(plan, place, surface, world, own)
    town = roads.generate(spec, own)
    if len(town.buildings.table) < len(people):  # The plan has promised each of them a house.
        spec = _spec(plan, place, surface, world, own, has_own_rule=False)
        town = roads.generate(spec, own)
        town = town._replace(buildings=town.buildings.take(slice(2 * len(people))))
    streets = [part for way in _streets(town, place) for part in ways_along(way, plan.water, surface, is_graded=False)]
    paved = Surface(plan.land.ground, np.concatenate([near, road_bounds(streets)]))
    roads_near = [plan.roads[number] for number in overlapping(plan.road_boxes, box)]
    town.buildings.table["floor"] = floors_for(town.buildings, paved, [*roads_near, *streets])
    kept = np.flatnonzero(spares(town.buildings, roads_near))  # The plan has fixed their heights.
    buildings = town.buildings.take(kept)
    numbers, bounds = _numbers(buildings, people), building_bounds(buildings)
    if spec.buildings and (rows := {row: salts[number] for row, number in enumerate(numbers) if salts.get(number)}):
        rerolled = replace(spec.buildings, reroll={int(kept[row]): salt for row, salt in rows.items()})
        again = roads.generate(replace(spec, buildings=rerolled), own).buildings.take(kept)
        again.table["floor"] = floors_within(again, buildings, [*rows])
        buildings, bounds = (
            again,
            np.concatenate([bounds, building_bounds(again.take(np.array([*rows])), is_steep=True)]),
        )
    buildings.table["id"], footprints = numbers, buildings.footprints.as_polygons()
    gardens = town.lots.polygons[buildings.table["lot"]]
    plots = [(f"{place.id}/garden/{number}", GARDEN, lot) for number, lot in zip(numbers, gardens, strict=True)]
    for number, (square, is_paved) in enumerate(zip(*town.squares, strict=True)):
        plots.append((f"{place.id}/square/{number}", SQUARE if is_paved else GREEN, square))
    middles = shapely.get_coordinates(shapely.centroid(footprints))
    built = _built_area(streets, [polygon for *_, polygon in plots], place)
    shapely.prepare(built)
    is_paved = len(middles) > _VILLAGE
    return Settlement(
        streets, buildings, middles, footprints, plots, built, np.concatenate([road_bounds(streets), bounds]), is_paved
    )


def _spec(
    plan: Plan, place: Locality, surface: Surface, world: Context, own: Context, *, has_own_rule: bool = True
) -> roads.TownSpec:
    (x, y, _), radius = place.at.tolist(), place.wanted.radius
    boundary = shapely.Point(x, y).buffer(radius - _RIM, quad_segs=12) & shapely.box(*plan.bounds).buffer(-_RIM)
    around = shapely.box(x - radius - 40, y - radius - 40, x + radius + 40, y + radius + 40)
    offsets = np.arange(-np.ceil(radius / _CELL), np.ceil(radius / _CELL) + 1) * _CELL
    ground = Heightmap(surface.at(np.dstack(np.meshgrid(x + offsets, y - offsets))), (_CELL, _CELL), (x, y))
    lines = [line for route in plan.routes for line in _stretches_within(route, around)]
    grammar = named_grammar(plan.files, place.wanted.grammar, "roads")
    classes = sorted(classes_of(growth_program(grammar, ROADS)), key=lambda kind: kind.width)
    kind = next((kind for kind in classes if kind.width >= ROAD_WIDTH), classes[-1])  # So that houses leave them room.
    site = TownSite(
        boundary,
        shapely.intersection(plan.water, around),
        terrain=terrain.generate(terrain.TerrainSpec(ground, _MESH_ERROR), own),
        existing=join_up(lines, [kind.name] * len(lines), own.limits),
        start=(x, y),
    )
    known = next((one for one in parameters_of(grammar) if one["name"] == "radius"), None)
    params = {"radius": float(np.clip(radius, known.get("min", radius), known.get("max", radius)))} if known else {}
    rule = plan.grammar.rules.get("building") if has_own_rule else None
    rule = rule or world_grammar(named_grammar(plan.files, "buildings", "world")).rules["building"]
    buildings = roads.BuildingSpec(rule, place.wanted.kind, context=world.child("country"))
    names = named_grammar(plan.files, "street_names", "quest")
    return roads.TownSpec(grammar, site, params, buildings=buildings, names=names)


def _stretches_within(route: Floats, area: shapely.Geometry) -> Iterator[shapely.Geometry]:
    """Whole edges, so that no bridge is cut."""
    is_near = shapely.intersects(area, np.asarray(shapely.linestrings(pairs_of([route], 2))))
    return map(shapely.LineString, runs_of(route, is_near))


def _streets(town: Town, place: Locality) -> Iterator[Way]:
    """Those that it has added to the country roads."""
    is_own, numbers = np.isin(town.network.made_by, (BY_GRAMMAR, BY_LOOPS))[town.streets.edges], count()
    for (line, kind), name, first in zip(town.street_lines(), town.names, town.streets.first, strict=False):
        for points in runs_of(line, is_own[first : first + len(line) - 1]):
            yield Way(f"{place.id}/street/{next(numbers)}", kind.name, kind.width, points, name=name)


def _numbers(buildings: Buildings, people: list[Person]) -> list[int]:
    """By row. The first numbers are kept for the people's houses, and each gets one that suits their trade."""
    uses, homes = [buildings.outcomes[outcome].word for outcome in buildings.table["outcome"]], list[int]()
    for number, person in enumerate(people[: len(uses)]):
        free = [row for row in range(len(uses)) if row not in homes]
        for wanted in (_HOMES.get(str(person.tags.get("trade")), ()), _DWELLINGS, uses):
            if suitable := [row for row in free if uses[row] in wanted]:
                homes.append(suitable[number * len(suitable) // len(people) if wanted is _DWELLINGS else 0])
                break
    order = [*homes, *(row for row in range(len(uses)) if row not in homes)]
    return [*np.argsort(order).tolist()]


def _built_area(streets: list[Way], plots: list[shapely.Geometry], place: Locality) -> shapely.Geometry:
    """Narrow gaps between its plots are its own too."""
    lines = shapely.simplify([shapely.LineString(way.points[:, :2]) for way in streets], 0.05)
    verges = shapely.buffer(lines, [way.width / 2 + 6 for way in streets], quad_segs=2)
    grown = shapely.union_all([*verges, *shapely.buffer(np.array(plots, object), 5, join_style="bevel")])
    return shapely.union_all([shapely.buffer(grown, -3.5, quad_segs=1), *plots]) & shapely.Point(place.at[:2]).buffer(
        place.wanted.radius
    )
