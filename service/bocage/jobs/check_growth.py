"""The part of `check` that is for growth grammars."""

from bocage.core.diagnostics import TOP
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.growth.check.trials import EmptyWorld, analyse
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.driver import growth_program, iterations_remedy
from bocage.growth.kernels.world import World
from bocage.growth.vocabulary import Vocabulary
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.schemas.check import CheckAnswer, CheckRequest
from bocage.language.report import Report
from bocage.language.syntax import Kind
from bocage.quests.rules.program import DEFAULT_MAX_STEPS
from bocage.roads.grow.street_map import StreetMap
from bocage.roads.grow.vocabulary import ROADS
from bocage.trees.grow.space import Space
from bocage.trees.grow.vocabulary import TREES
from bocage.trees.grow.volumes import NO_VOLUMES


def _open_space(program: GrowthProgram, bound: BoundProgram, limits: Limits) -> World:
    return Space(NO_VOLUMES, NO_VOLUMES, limits)


_KINDS: dict[Kind, tuple[Vocabulary, EmptyWorld]] = {"tree": (TREES, _open_space), "roads": (ROADS, StreetMap)}
"""Each kind's vocabulary, and an empty world in which to try a grammar of that kind."""


def check_growth(prepared: PreparedRequest[CheckRequest], answer: CheckAnswer, report: Report) -> None:
    request = prepared.request
    of_text: dict[str, object] = {"start": None, "pin": {}, "rules": {}, "max_steps": DEFAULT_MAX_STEPS}
    of_text |= dict.fromkeys(("facts", "locale", "translation"))
    if given := next((name for name, default in of_text.items() if getattr(request, name) != default), None):
        raise InvalidField.named(given, f"It is for text grammars, and this is read as a {answer['kind']} grammar.")
    vocabulary, empty_world = _KINDS[answer["kind"]]
    program = growth_program(prepared.grammar, vocabulary)
    answer["notation"] = program.notation
    report.supersede(program.warnings)
    bound = program.bind(request.params, request.iterations)

    answer["analysis"], refusal = analyse(program, bound, empty_world, prepared.limits)
    if refusal:
        at = program.numbers["iterations"].at if "iterations" in program.numbers else TOP
        hint = "Lower `iterations`." if bound.iterations else "Set `iterations:`, or end the rules with guards."
        remedy = iterations_remedy(refusal) if bound.iterations is None else None
        report.warn(at, "too-large", refusal.detail, hint, remedy)
