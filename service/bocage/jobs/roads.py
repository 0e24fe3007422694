"""Road networks, from a growth grammar."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import orjson

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.growth.compile.program import Bound, Program
from bocage.growth.driver import grow, growth_program
from bocage.growth.engine import Growth
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json, warning_headers
from bocage.jobs.road_plans import plan_of
from bocage.jobs.schemas.roads import Loops, RoadMetrics, RoadsAnswer, RoadsRequest, Stopped
from bocage.language.library import Library
from bocage.roads.analysis.metrics import measure
from bocage.roads.grow.districts import fresh_starts
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.grow.vocabulary import ROADS, Rules, classes_of, follows_density, rules_of
from bocage.roads.inputs.plan import Plan
from bocage.roads.loops.closing import close_loops
from bocage.roads.network import MADE_BY, Network
from bocage.roads.output import export
from bocage.roads.town import town_of


class Grown(NamedTuple):
    plan: Plan
    before_loops: Network
    network: Network
    stopped: Stopped
    warnings: list[Diagnostic]


def grow_roads(request: RoadsRequest, *, library: Library | None = None, limits: Limits | None = None) -> RoadsAnswer:
    """The answer that `POST /v1/roads` gives as JSON. Raises a `BocageError` where that would give an error."""
    answer: RoadsAnswer = orjson.loads(
        export_roads(request.model_copy(update={"format": "json"}), library=library, limits=limits)
    )
    return answer


def export_roads(request: RoadsRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/roads` gives, in the request's `format`. Give a `seed` to get the same town again."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[RoadsRequest]) -> Encoded:
    return encode(prepared, grown(prepared))


def warm_up() -> None:
    for grammar in ("axiom: road +road +road", "axiom: F(100)+F+F"):
        grow_roads(RoadsRequest(grammar=grammar))


def grown(prepared: PreparedRequest[RoadsRequest]) -> Grown:
    request, limits, program = prepared.request, prepared.limits, growth_program(prepared.grammar, ROADS)
    bound = program.bind(request.params)
    rules, classes = rules_of(program, bound), classes_of(program)
    _require_an_effect(request, program, rules)
    plan = plan_of(request, [one.road_class.name for one in classes], limits)
    street_map = StreetMap(plan, rules, classes, limits)
    growth = _grow_everywhere(prepared, program, bound, plan, street_map)
    export.require_room_for_roads(street_map.size, request.format, limits)
    street_map.end_growth()
    network = before_loops = street_map.network()
    if lot_area := _lot_area(request):
        export.require_room_for_lots(network, plan.site, lot_area, request.format, limits)
    if detour := _detour(request.loops, rules):
        close_loops(street_map, detour, request.loops.max_length, limits)
        network = street_map.network()
    warnings = [*map(Diagnostic.copy, program.warnings), *plan.warnings, *_if_stifled(growth, network)]
    return Grown(plan, before_loops, network, _why_it_stopped(growth, bound.iterations), warnings)


def _require_an_effect(request: RoadsRequest, program: Program, rules: Rules) -> None:
    if request.density and not follows_density(program):
        hint = "Guard its streets, as in `Street : density(0) > 0.1 -> road Street`, or steer them with `seek`."
        raise InvalidField.named("density", f"The grammar never reads it, so it would have no effect. {hint}")
    loops = request.loops
    if loops.enabled is None and loops.max_length != Loops().max_length and not _detour(loops, rules):
        raise InvalidField.named("loops.max_length", "The grammar has `loops: 0`. Give `loops.enabled` too.")


def _grow_everywhere(
    prepared: PreparedRequest[RoadsRequest], program: Program, bound: Bound, plan: Plan, street_map: StreetMap
) -> Growth:
    """From the start, and then afresh in each district that it could not reach. The runs share one budget."""
    context = prepared.context()
    run = partial(grow, program, bound, street_map, most_segments=prepared.limits.max_roads)
    first = run(context)
    if not first.cut_short and len(first.sizes) > 1 and (first.blocked or prepared.request.density):
        is_bounded = _why_it_stopped(first, bound.iterations) == "iterations"
        for number, point in enumerate(fresh_starts(plan, street_map, is_bounded=is_bounded)):
            street_map.start_again(point)
            first.cut_short = run(context.child("district", number)).cut_short
            if first.cut_short:
                break
    return first


def encode(prepared: PreparedRequest[RoadsRequest], roads: Grown) -> Encoded:
    request, limits = prepared.request, prepared.limits
    lot_area = _lot_area(request)
    with_blocks = bool(lot_area) or request.format in export.WITH_BLOCKS
    town = town_of(roads.network, roads.plan.site, limits, lot_area=lot_area, with_blocks=with_blocks)
    if request.format == "json":
        body, headers = to_json({**export.encoded_parts_of(town), **_summary(prepared, roads)}), {}
    else:
        options = {"show_loops": request.show_loops, "with_ground": request.with_ground, "typed": request.typed}
        body = export.export(town, request.format, limits, lonlat=roads.plan.lonlat, **options)
        headers = {"X-Stopped": str(roads.stopped)} | warning_headers(roads.warnings)
    limits.require("max_output_bytes", len(body), "The answer's size")
    return Encoded(body, headers)


def _summary(prepared: PreparedRequest[RoadsRequest], roads: Grown) -> dict[str, object]:
    before = measure(roads.before_loops, prepared.randomness)
    after = before if roads.network is roads.before_loops else measure(roads.network, prepared.randomness)
    return {
        "metrics": RoadMetrics(grown=before, final=after),
        "stopped": roads.stopped,
        "seed": prepared.seed,
        "engine": ENGINE,
        "grammar_sha256": prepared.grammar.sha256,
        "warnings": roads.warnings,
    } | ({"lonlat": roads.plan.lonlat} if prepared.request.units == "degrees" else {})


def _lot_area(request: RoadsRequest) -> float | None:
    return request.lots.area if request.lots and request.lots.enabled else None


def _detour(loops: Loops, rules: Rules) -> float:
    """0 for no loops."""
    if loops.enabled is False:
        return 0
    return loops.detour or rules.loops or (Rules().loops if loops.enabled else 0)


def _why_it_stopped(growth: Growth, iterations: int | None) -> Stopped:
    if growth.cut_short:
        return "max_segments"
    return "iterations" if len(growth.sizes) - 1 == iterations else "finished"


def _if_stifled(growth: Growth, network: Network) -> Iterator[Diagnostic]:
    if growth.blocked and not np.any(network.made_by == MADE_BY.index("grammar")):
        hint = "Move `start`, or make the map larger: its units are metres, and never degrees."
        if np.any(network.made_by == MADE_BY.index("request")):
            hint += " A road cannot run along an `existing` one, so move `start` off it, or turn `start.heading`."
        hint += " On steep ground, raise `grade:` or `terrain.cell_size`."
        yield diagnostic("warning", "no-room", "No road could be laid from the start.", TOP, hint)
