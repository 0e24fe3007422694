"""Carries out one request's share of a run, for `evolve` and for `search`."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

import numpy as np
import orjson

from bocage.core.errors import InvalidField
from bocage.jobs.levels.run_answers import run_answer
from bocage.jobs.levels.run_setup import Stock, stock_of
from bocage.jobs.preparing import Encoded, PreparedRequest, to_json
from bocage.jobs.schemas.runs import Moment, RunAnswer, RunRequest, Stopped
from bocage.levels.evolution import state as states
from bocage.levels.evolution.run import Run
from bocage.levels.evolution.scored import Scored

Asked = TypeVar("Asked", bound=RunRequest)

_MAY_CHANGE = {"generations", "max_evaluations", "scores", "format", "state", "limits"}
_HELD_APART = {"seed", "grammar", "library", "grammar_sha256"}
_HISTORY_BITS = 7
"""A search's history has every step up to 2 to this power, and then ever fewer."""


class Plan(NamedTuple):
    """A new run, and how far this request may take it: by generations, or by evaluations."""

    run: Run
    generations: int | None = None
    evaluations: int | None = None


def answer_to(prepared: PreparedRequest[Asked], plan_of: Callable[[PreparedRequest[Asked], Stock], Plan]) -> RunAnswer:
    request, fingerprint = prepared.request, _fingerprint(prepared)
    state = None if request.state is None else states.decode(request.state, prepared.limits)
    if state:
        _require_the_same_request(state, fingerprint, request.seed)
        prepared = replace(prepared, seed=state.seed)
    with stock_of(prepared) as stock:
        plan = plan_of(prepared, stock._replace(members=len(state.members.dna)) if state else stock)
        run, history = plan.run, _History(plan.run, prepared.report)
        waiting = states.resume(run, state) if state else None
        if run.by_caller:
            if waiting is not None:
                history.note(run.tell(run.judge(waiting, _scores(request, len(waiting)))))
            return run_answer(prepared, run, history.moments, "scoring", fingerprint, run.ask())
        stops_early = request.stops_early and not run.has_scores
        stopped = _carry_on(plan, history, prepared.should_stop or (lambda: False), stops_early=stops_early)
        return run_answer(prepared, run, history.moments, stopped, fingerprint, None)


def encoded(answer: RunAnswer) -> Encoded:
    """A state's seed stands in place of one that was drawn for this request."""
    uncached = {"Cache-Control": "no-store"} if answer["stopped"] == "deadline" else {}
    return Encoded(to_json(answer), {"X-Seed": str(answer["seed"])} | uncached)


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


def _carry_on(plan: Plan, history: _History, should_stop: Callable[[], bool], *, stops_early: bool) -> Stopped:
    run = plan.run
    last_generation = 2**62 if plan.generations is None else max(run.generation - 1, 0) + plan.generations
    last_evaluation = 2**62 if plan.evaluations is None else run.evaluations + plan.evaluations

    def is_found() -> bool:
        return stops_early and not run.judged and run.hall.is_complete

    def is_over() -> bool:
        return is_found() or run.generation > last_generation or run.evaluations >= last_evaluation

    while not is_over():
        number = run.generation
        population = run.advance(last_evaluation - run.evaluations, should_stop)
        is_late = not is_over() and should_stop()
        is_listed = plan.evaluations is None or not number % (1 << max(number.bit_length() - _HISTORY_BITS, 0))
        if is_listed or is_late or is_over():
            history.note(population)
        if is_late:
            return "deadline"
    return "found" if stops_early and run.hall.is_complete else "budget"


def _fingerprint(prepared: PreparedRequest[RunRequest]) -> str:
    """Fields at their defaults are left out, so that a release that adds one still knows the states of this one."""
    fields = prepared.request.model_dump(exclude=_MAY_CHANGE | _HELD_APART, exclude_defaults=True, warnings=False)
    if fields.get("stop_early"):
        del fields["stop_early"]  # It was the default of every algorithm.
    named = [type(prepared.request).__name__, prepared.files.sha256 if prepared.files else "", _spelled(fields)]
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
