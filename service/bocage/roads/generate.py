"""Towns, from a growth grammar: roads, loops, streets, blocks and lots. Metres, x east, y north, z up."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.driver import grow, growth_program
from bocage.language.files import GrammarFiles
from bocage.language.syntax import Scalar
from bocage.roads.analysis.streets import streets_of
from bocage.roads.grow.districts import district_starts
from bocage.roads.grow.street_map import MAX_SEGMENTS, StreetMap
from bocage.roads.grow.vocabulary import ROADS
from bocage.roads.inputs.density import UNIFORM
from bocage.roads.inputs.site import OPEN_LAND, TownSite
from bocage.roads.loops.closing import close_loops
from bocage.roads.network import BY_GRAMMAR, BY_REQUEST, RoadNetwork
from bocage.roads.parcels.blocks import blocks_of
from bocage.roads.parcels.lots import NO_LOTS, lots_of
from bocage.roads.results import Stopped
from bocage.roads.town import Town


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
    with_blocks: bool = True
    check_size: Callable[[RoadNetwork], None] = lambda _: None
    """Is shown what has grown, and may raise to refuse it before the slow phases."""


def generate(spec: TownSpec, context: Context) -> Town:
    program, limits = growth_program(spec.grammar, ROADS), context.limits
    bound = program.bind(spec.params)
    street_map = StreetMap(program, bound, limits, spec.site, spec.max_segments)
    stopped, was_blocked = _grow_districts(program, bound, street_map, context)
    network = grown = street_map.network()
    spec.check_size(grown)
    if detour := street_map.settings.loops if spec.detour is None else spec.detour:
        close_loops(street_map, detour, spec.longest_link, limits)
        network = street_map.network()
    del street_map  # Its tables are large, and the lots need the room.
    blocks = blocks_of(network, spec.site) if spec.with_blocks or spec.lot_area else np.empty(0, object)
    lots = lots_of(blocks, network, spec.lot_area, limits) if spec.lot_area and len(blocks) else NO_LOTS
    warnings = [*deepcopy(program.warnings), *(_if_no_room(network) if was_blocked else ())]
    return Town(spec.site, grown, network, streets_of(network), blocks, lots, stopped, warnings)


def _grow_districts(
    program: GrowthProgram, bound: BoundProgram, street_map: StreetMap, context: Context
) -> tuple[Stopped, bool]:
    """From the start, and afresh in each district that it could not reach. Why it ended, and whether a road failed."""
    run = partial(grow, program, bound, street_map, most_segments=context.limits.max_roads)
    first = run(context)
    is_cut_short, is_bounded = first.cut_short, len(first.sizes) - 1 == bound.iterations
    if not is_cut_short and len(first.sizes) > 1 and (first.blocked or street_map.site.density is not UNIFORM):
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
