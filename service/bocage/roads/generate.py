"""Towns, from a growth grammar: roads, streets, blocks, lots and buildings. Metres, x east, y north, z up."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import shapely

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.geometry.polygons import Geometries
from bocage.geometry.vectors import Floats, Whole
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.driver import grow, growth_program
from bocage.language.files import GrammarFiles
from bocage.language.syntax import Scalar
from bocage.placement.rules import in_field
from bocage.roads.analysis.names import names_of
from bocage.roads.analysis.streets import streets_of
from bocage.roads.buildings.settling import BuildingSpec as BuildingSpec
from bocage.roads.buildings.settling import buildings_of
from bocage.roads.country.connecting import Unreachable, connect
from bocage.roads.country.router import Countryside, Router
from bocage.roads.grow.districts import district_starts
from bocage.roads.grow.street_map import MAX_SEGMENTS, StreetMap
from bocage.roads.grow.vocabulary import ROADS, classes_of, settings_of
from bocage.roads.inputs.density import UNIFORM
from bocage.roads.inputs.existing import join_up
from bocage.roads.inputs.site import OPEN_LAND, TownSite
from bocage.roads.loops.closing import close_loops
from bocage.roads.network import BY_CONNECT, BY_GRAMMAR, BY_REQUEST, RoadNetwork
from bocage.roads.parcels.blocks import blocks_of, faces_of
from bocage.roads.parcels.estimating import lots_by_sample
from bocage.roads.parcels.frontages import Kerbs
from bocage.roads.parcels.lots import depth_of, lots_of, require_room
from bocage.roads.parcels.outskirts import Outskirts, outskirts_of
from bocage.roads.parcels.squares import squares_of
from bocage.roads.results import Stopped
from bocage.roads.town import Town

USUAL_LOT = 600


@dataclass(frozen=True)
class TownSpec:
    grammar: GrammarFiles
    site: TownSite = OPEN_LAND
    params: Mapping[str, Scalar] = field(default_factory=dict)
    max_segments: int = MAX_SEGMENTS
    detour: float | None = None
    """The ratio at which a loop is closed, in place of the grammar's; 0 for no loops."""
    longest_link: float = 150
    lot_area: float | None = None
    """Square metres. Without it there are no lots."""
    roadside: bool = False
    """Adds lots beside the roads that enclose nothing."""
    buildings: BuildingSpec | None = None
    """It implies `roadside`, and lots of `USUAL_LOT` if no other area is given."""
    names: GrammarFiles | None = None
    """A text grammar, such as the library's `street_names`. Without it the streets have none."""
    with_blocks: bool = True
    connect: Sequence[tuple[float, float]] = ()
    """Places to join by country roads, before growth. The town starts at the first, unless the site has a start."""
    check_size: Callable[[RoadNetwork], None] = lambda _: None
    """Is shown what has grown, and may raise to refuse it before the slow phases."""
    check_lots: Callable[[float, int], None] = lambda *_: None
    """Likewise, is told the fewest lots and buildings that there will be, each time that more is known."""


def generate(spec: TownSpec, context: Context) -> Town:
    program, limits = growth_program(spec.grammar, ROADS), context.limits
    bound = program.bind(spec.params)
    site = _connected(spec, program, bound, context) if spec.connect else spec.site
    street_map = StreetMap(program, bound, limits, site, spec.max_segments)
    stopped, was_blocked = _grow_districts(program, bound, street_map, context)
    network = grown = street_map.network()
    spec.check_size(grown)
    if detour := street_map.settings.loops if spec.detour is None else spec.detour:
        close_loops(street_map, detour, spec.longest_link, limits)
        network = street_map.network()
    squares, starts = squares_of(street_map.squares, network, site), [*street_map.starts, *map(np.array, spec.connect)]
    del street_map  # Its tables are large, and the lots need the room.
    warnings = [*deepcopy(program.warnings), *(_if_no_room(network) if was_blocked else ())]
    town = Town(site, grown, network, streets_of(network), squares, stopped=stopped, warnings=warnings)
    return inhabit(town, starts, spec, context)


def inhabit(town: Town, centres: Sequence[Floats], spec: TownSpec, context: Context) -> Town:
    """Adds to a town that has only its roads and squares: blocks, lots, buildings and names, as the spec asks."""
    network, site, area = town.network, town.site, spec.lot_area or (USUAL_LOT if spec.buildings else 0)
    if not len(network.edges):
        return town
    outskirts = outskirts_of(network, centres, site) if spec.buildings else None
    if area:
        town = _with_lots(town, area, outskirts, spec, context)
    elif spec.with_blocks:
        town = town._replace(blocks=blocks_of(faces_of(network), network, site, town.squares))
    if spec.buildings and outskirts:
        with in_field(spec.buildings.field):
            buildings = buildings_of(spec.buildings, town.lots, network, town.streets, site, outskirts, context)
        spec.check_lots(len(town.lots.table), len(buildings.table))
        town = town._replace(buildings=buildings)
    return town._replace(names=names_of(town.streets, network, spec.names, context) if spec.names else ())


def _with_lots(town: Town, area: float, outskirts: Outskirts | None, spec: TownSpec, context: Context) -> Town:
    network, faces, kerbs = town.network, faces_of(town.network), Kerbs(town.network, town.squares)

    def count_lots(some: Geometries) -> Whole:
        blocks = blocks_of(some, network, town.site, town.squares)
        lots = lots_of(blocks.polygons, kerbs, area, context, outskirts)
        return np.bincount(blocks.face[lots.block], minlength=len(some))

    require_room(fewest := lots_by_sample(faces, area, count_lots, context), context.limits)
    spec.check_lots(fewest, 0)
    roadside = depth_of(area) if spec.roadside or spec.buildings else 0
    blocks = blocks_of(faces, network, town.site, town.squares, roadside, outskirts)
    lots = lots_of(blocks.polygons, kerbs, area, context, outskirts)
    spec.check_lots(len(lots.table), 0)
    return town._replace(blocks=blocks, lots=lots)


def _connected(spec: TownSpec, program: GrowthProgram, bound: BoundProgram, context: Context) -> TownSite:
    """The site, with the country roads among its existing ones."""
    site, road, given = spec.site, classes_of(program)[0], spec.site.existing
    grade = min(Countryside.grade, road.grade or settings_of(program, bound).grade)
    country = Countryside(
        shapely.difference(site.boundary, site.no_build), site.heights_at, site.water, grade, road.width
    )
    try:
        routes = connect(Router(country, context.child("connect").randomness), np.array(spec.connect, float))
    except Unreachable as failure:
        raise InvalidField.named(f"connect.{failure.place}", f"This place {failure.reason}.") from None
    lines = [*map(shapely.LineString, given.segments), *(shapely.LineString(route.points) for route in routes)]
    classes, makers = (
        [*given.class_names, *[road.name] * len(routes)],
        [BY_REQUEST] * len(given.edges) + [BY_CONNECT] * len(routes),
    )
    existing = join_up(lines, classes, context.limits, makers)
    context.limits.require("max_roads", len(existing.edges), "The number of edges in the country roads")
    return replace(site, existing=existing, start=site.start or spec.connect[0])


def _grow_districts(
    program: GrowthProgram, bound: BoundProgram, street_map: StreetMap, context: Context
) -> tuple[Stopped, bool]:
    """From the start, and afresh in each district that it could not reach. Why it ended, and whether a road failed."""
    run = partial(grow, program, bound, street_map, most_segments=context.limits.max_roads)
    first = run(context)
    is_cut_short, is_bounded = first.cut_short, len(first.sizes) - 1 == bound.iterations
    may_go_on = street_map.settings.districts and not is_cut_short and len(first.sizes) > 1
    if may_go_on and (first.blocked or street_map.site.density is not UNIFORM):
        for number, point in enumerate(district_starts(street_map, is_bounded=is_bounded)):
            street_map.start_again(point)
            if is_cut_short := run(context.child("district", number)).cut_short:
                break
    street_map.end_growth()
    return "max_segments" if is_cut_short else "iterations" if is_bounded else "finished", bool(first.blocked)


def _if_no_room(network: RoadNetwork) -> Iterator[Diagnostic]:
    if BY_GRAMMAR not in network.made_by:
        hint = "Move `start`, or make the map larger: its units are metres, and never degrees."
        if BY_REQUEST in network.made_by:
            hint += " A road cannot run along an `existing` one, so move `start` off it, or turn `start.heading`."
        hint += " On steep ground, raise `grade:` or `terrain.cell_size`."
        yield diagnostic("warning", "no-room", "No road could be laid from the start.", TOP, hint)
