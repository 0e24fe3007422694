"""A grammar's mistakes, and what a designer may want to know of it."""

from copy import deepcopy

from bocage.core.diagnostics import TOP, diagnostic
from bocage.core.errors import InvalidField, InvalidGrammar, LimitExceeded, NothingFits
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.quests import quest_fields
from bocage.jobs.schemas.check import CheckAnswer, CheckRequest
from bocage.language.files import declared_kind, kind_of, parameters_of
from bocage.language.library import Library
from bocage.language.report import Report
from bocage.placement.rules import world_grammar
from bocage.quests.analysis import analyse
from bocage.quests.loading import TextSpec, deriver_for, text_program


def check_grammar(
    request: CheckRequest, *, library: Library | None = None, limits: Limits | None = None
) -> CheckAnswer:
    """The answer of `POST /v1/grammars/check`. A mistake in the grammar is part of the answer, and raises nothing."""
    return _check(prepare(request, library, limits))


def respond(prepared: PreparedRequest[CheckRequest]) -> Encoded:
    return Encoded(to_json(_check(prepared)))


def _check(prepared: PreparedRequest[CheckRequest]) -> CheckAnswer:
    files = prepared.grammar
    prepared.limits.require("max_steps", prepared.request.max_steps, "`max_steps`")
    answer = CheckAnswer(
        valid=False,
        kind=kind_of(files.text),
        kind_guessed=declared_kind(files.text) is None,
        notation=None,
        diagnostics=[],
        warnings=[],
        params=parameters_of(files, prepared.request.params),
        analysis=None,
        engine=ENGINE,
        grammar_sha256=files.sha256,
    )
    if prepared.request.source:
        answer["source"] = files.text
    report = Report()
    try:
        checks = {"quest": _check_text, "dungeon": _check_text, "world": _check_world}
        checks.get(answer["kind"], _check_growth)(prepared, answer, report)
    except InvalidField as refusal:  # It is a field that does not suit this grammar, in a request that is readable.
        report.error(TOP, refusal.slug, refusal.detail, "Change the request, or the grammar.")
    except (InvalidGrammar, NothingFits, LimitExceeded) as refusal:
        report.supersede(
            refusal.diagnostics or [diagnostic("error", refusal.slug, refusal.detail, TOP, "Make it smaller.")]
        )
    answer["valid"], answer["diagnostics"] = not report.failed, deepcopy(report.diagnostics)
    answer["warnings"] = [found for found in answer["diagnostics"] if found["severity"] == "warning"]
    return answer


def _check_growth(prepared: PreparedRequest[CheckRequest], answer: CheckAnswer, report: Report) -> None:
    from bocage.jobs.check_growth import check_growth  # Checking a text grammar never loads numba.

    check_growth(prepared, answer, report)


def _check_world(prepared: PreparedRequest[CheckRequest], answer: CheckAnswer, report: Report) -> None:
    from bocage.worlds.generate import check  # It loads every generator.

    with report.recovering():
        grammar = world_grammar(prepared.grammar, prepared.request.params)
        report.supersede(check(prepared.grammar, grammar, prepared.context()))
    try:
        _check_text(prepared, answer, report)
    except InvalidGrammar as mistakes:  # Placement rules alone make a world.
        report.supersede(found for found in mistakes.diagnostics if found["code"] != "no-rules")


def _check_text(prepared: PreparedRequest[CheckRequest], answer: CheckAnswer, report: Report) -> None:
    if prepared.request.iterations is not None:
        raise InvalidField.named("iterations", "It is for growth grammars, and this is read as a text grammar.")
    program = text_program(prepared.grammar)
    answer["notation"] = program.notation
    report.supersede(program.warnings)
    with deriver_for(TextSpec(**quest_fields(prepared)), prepared.context(), checking=True) as deriver:
        if deriver.translator:
            from bocage.quests.localisation import translation_diagnostics  # It imports Babel.

            report.supersede(translation_diagnostics(deriver))
            if report.failed:
                return
        answer["analysis"] = analyse(deriver, report)
        if answer["kind"] == "dungeon":
            from bocage.dungeons.analysis import analyse_missions  # It needs networkx, which is slow to import.

            answer["missions"] = analyse_missions(deriver, report)
