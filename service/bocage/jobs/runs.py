"""Carries out one request's share of a run, for `evolve` and for `search`."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import orjson

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.version import ENGINE
from bocage.jobs.compiled import text_program
from bocage.jobs.orders import Encoded, Order, to_json
from bocage.jobs.run_setup import Stock, stock_of
from bocage.jobs.schemas.levels import Level
from bocage.jobs.schemas.runs import Archive, Moment, RunAnswer, RunRequest
from bocage.levels.evolution import state as states
from bocage.levels.evolution.run import Run
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes

Asked = TypeVar("Asked", bound=RunRequest)

_MAY_CHANGE = {"generations", "max_evaluations", "scores", "format", "state", "limits"}
_HELD_APART = {"seed", "grammar", "library", "grammar_sha256"}
_HISTORY_BITS = 7
"""A search's history has every step up to 2 to this power, and then ever fewer."""
_FEW_EVALUATIONS = 200


class Plan(NamedTuple):
    """A new run, and how far this request may take it: by generations, or by evaluations."""

    run: Run
    generations: int | None = None
    evaluations: int | None = None


def answer_to(order: Order[Asked], plan_of: Callable[[Order[Asked], Stock], Plan]) -> RunAnswer:
    request, fingerprint = order.request, _fingerprint(order)
    state = None if request.state is None else states.decode(request.state, order.limits)
    if state:
        _require_the_same_request(state, fingerprint, request.seed)
        order = replace(order, seed=state.seed)
    with stock_of(order) as stock:
        plan = plan_of(order, stock)
        run, history = plan.run, _History(plan.run, order.report)
        waiting = states.resume(run, state) if state else None
        if run.by_caller:
            if waiting is not None:
                history.note(run.tell(run.judge(waiting, _scores(request, len(waiting)))))
            return _answer(order, run, history.moments, "scoring", fingerprint, run.ask())
        stopped = _carry_on(plan, history, stops_early=request.stop_early and not run.has_scores)
        answer = _answer(order, run, history.moments, stopped, fingerprint, None)
        if stopped == "budget" and run.objective.played and run.evaluations < _FEW_EVALUATIONS:
            answer["warnings"].append(_few_evaluations(run.evaluations))
        return answer


def encoded(answer: RunAnswer) -> Encoded:
    """A state's seed stands in place of one that was drawn for this request."""
    return Encoded(to_json(answer), {"X-Seed": str(answer["seed"])})


class _History:
    def __init__(self, run: Run, report: Callable[[Moment], None] | None) -> None:
        self.moments: list[Moment] = []
        self._run, self._report = run, report

    def note(self, population: Scored) -> None:
        run = self._run
        generation = run.generation if run.judged else run.generation - 1
        self.moments.append({"generation": generation, "evaluations": run.evaluations, **run.figures(population)})
        if self._report:
            self._report(self.moments[-1])


def _carry_on(plan: Plan, history: _History, *, stops_early: bool) -> Literal["found", "budget"]:
    run = plan.run
    last_generation = 2**62 if plan.generations is None else max(run.generation - 1, 0) + plan.generations
    last_evaluation = 2**62 if plan.evaluations is None else run.evaluations + plan.evaluations

    def is_found() -> bool:
        return stops_early and not run.judged and run.hall.is_complete

    def is_over() -> bool:
        return is_found() or run.generation > last_generation or run.evaluations >= last_evaluation

    while not is_over():
        number = run.generation
        population = run.advance(last_evaluation - run.evaluations)
        if plan.evaluations is None or is_over() or not number % (1 << max(number.bit_length() - _HISTORY_BITS, 0)):
            history.note(population)
    return "found" if stops_early and run.hall.is_complete else "budget"


def _fingerprint(order: Order[RunRequest]) -> str:
    """Fields at their defaults are left out, so that a release that adds one still knows the states of this one."""
    fields = order.request.model_dump(exclude=_MAY_CHANGE | _HELD_APART, exclude_defaults=True, warnings=False)
    named = [type(order.request).__name__, order.files.sha256 if order.files else "", _spelled(fields)]
    return sha256(orjson.dumps(named, option=orjson.OPT_SORT_KEYS)).hexdigest()[:32]


def _spelled(value: Any) -> Any:
    """A number is the same whether it came as 9, as 9.0, or as text in a query string."""
    if isinstance(value, dict):
        return {ascii(name): _spelled(member) for name, member in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_spelled, value)]
    if isinstance(value, str):
        return ascii(value)[1:-1]
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).lower()


def _require_the_same_request(state: states.State, fingerprint: str, seed: int | None) -> None:
    if state.request != fingerprint:
        message = (
            "It comes from another request. Only `generations`, `max_evaluations`, `scores` and `format` may change."
        )
        raise InvalidField.named("state", message)
    if seed not in (None, state.seed):
        raise InvalidField.named("state", f"It comes from a run whose `seed` is {state.seed}.")


def _scores(request: RunRequest, wanted: int) -> Any:
    scores = request.scores or []
    if len(scores) != wanted:
        raise InvalidField.named("scores", f"There are {len(scores):,}, for {wanted:,} candidates. Give one for each.")
    return np.array(scores, np.float64)


def _answer(
    order: Order[RunRequest],
    run: Run,
    history: list[Moment],
    stopped: Literal["found", "budget", "scoring"],
    fingerprint: str,
    candidates: Genomes | None,
) -> RunAnswer:
    state = states.encode(states.captured(run, fingerprint, order.seed, candidates))
    levels = _described(run, run.hall.levels or _unscored(run, candidates))[::-1]
    answer: RunAnswer = {
        "best": levels[0],
        "levels": levels,
        "history": history,
        "evaluations": run.evaluations,
        "stopped": stopped,
        "state": state,
        "seed": order.seed,
        "engine": ENGINE,
        "warnings": _warnings(order, state),
    }
    if candidates is not None:
        answer["candidates"] = [*map(run.objective.problem.genome.write, run.breeder.rows(candidates))]
    if run.scales:
        answer["archive"] = _archive(run)
    if order.files:
        answer["grammar_sha256"] = order.files.sha256
    return answer


def _unscored(run: Run, candidates: Genomes | None) -> Scored:
    """Before the caller has scored anything, the best levels are the best candidates by the targets alone."""
    assert candidates is not None
    run.hall.offer(run.judge(candidates, np.full(len(candidates), -np.inf)))
    assert run.hall.levels
    return run.hall.levels


def _described(run: Run, levels: Scored) -> list[Level]:
    described: list[Level] = run.objective.describe(run.breeder.rows(levels.genomes))
    if run.by_caller:
        for level, score in zip(described, levels.score.tolist(), strict=True):
            level["score"] = None if np.isinf(score) else score
    return described


def _archive(run: Run) -> Archive:
    archive: Archive = {
        "axes": [
            {"metric": one.quantity.text, "min": one.low, "max": one.high, "bins": one.bins} for one in run.scales
        ],
        "elites": [],
    }
    if run.standing:
        elites = run.standing.members.at(np.argsort(run.standing.members.niche))
        for level, niche in zip(_described(run, elites), elites.niche.tolist(), strict=True):
            archive["elites"].append({"cell": [*divmod(niche, run.scales[1].bins)], **level})
    return archive


def _warnings(order: Order[RunRequest], state: str) -> list[Diagnostic]:
    warnings = [warning.copy() for warning in text_program(order.files).warnings] if order.files else []
    if len(state) > order.limits.max_body_bytes:
        message = f"The `state` has {len(state):,} bytes, which is too many to post back."
        warnings.append(diagnostic("warning", "state-too-large", message, TOP, "Lower `population`, or the size."))
    return warnings


def _few_evaluations(evaluations: int) -> Diagnostic:
    message = f"Only {evaluations:,} levels have been scored, since an agent takes long to play each."
    return diagnostic("warning", "few-evaluations", message, TOP, "Go on from `state`, or lower `playtest.episodes`.")
