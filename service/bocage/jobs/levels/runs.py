"""`evolve` and `search`: from the request to a spec, and from the run's result to the answer."""

from dataclasses import fields, replace
from hashlib import sha256
from typing import Any

import orjson

from bocage.core.diagnostics import TOP, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.version import ENGINE
from bocage.jobs.levels.convert import entries_of, level_of, spec_of
from bocage.jobs.preparing import Encoded, PreparedRequest, to_json
from bocage.jobs.quests import text_fields
from bocage.jobs.schemas.levels.runs import Archive, EvolveRequest, RunAnswer, RunRequest, SearchRequest
from bocage.levels.evolution.spec import AxisSpec, EvolveSpec, SearchSpec
from bocage.levels.evolution.state import RunState, decode, encode
from bocage.levels.files.editor_maps import format_of
from bocage.levels.generate import RunResult, generate
from bocage.levels.learning.model import decode as decode_model
from bocage.quests.loading import TextSpec, text_program

_MAY_CHANGE = {"generations", "max_evaluations", "scores", "format", "state", "limits"}
_HELD_APART = {"seed", "grammar", "library", "grammar_sha256"}


def respond(prepared: PreparedRequest[RunRequest]) -> Encoded:
    answer = answer_to(prepared)
    uncached = {"Cache-Control": "no-store"} if answer["stopped"] == "deadline" else {}
    return Encoded(to_json(answer), {"X-Seed": str(answer["seed"])} | uncached)


def answer_to(prepared: PreparedRequest[RunRequest]) -> RunAnswer:
    """A state's seed stands in place of one that was drawn for this request."""
    fingerprint = _fingerprint(prepared)
    if earlier := _state_of(prepared, fingerprint):
        prepared = replace(prepared, seed=earlier.seed)
    result = generate(_spec(prepared, earlier), prepared.context(), prepared.report, prepared.should_stop)
    state = encode(result.state.model_copy(update={"request": fingerprint, "seed": prepared.seed}))
    warnings = [warning.copy() for warning in text_program(prepared.files).warnings] if prepared.files else []
    if len(state) > prepared.limits.max_body_bytes:
        message = f"The `state` has {len(state):,} bytes, which is too many to post back."
        warnings.append(diagnostic("warning", "state-too-large", message, TOP, "Lower `population`, or the size."))
    levels = [*map(level_of, result.levels)]
    answer: RunAnswer = {
        "best": levels[0],
        "levels": levels,
        "history": result.history,
        "evaluations": result.state.evaluations,
        "stopped": result.stopped,
        "state": state,
        "seed": prepared.seed,
        "engine": ENGINE,
        "warnings": warnings + result.warnings,
    }
    if result.candidates is not None:
        answer["candidates"] = result.candidates
    if result.axes:
        answer["archive"] = _archive(result)
    if prepared.files:
        answer["grammar_sha256"] = prepared.files.sha256
    return answer


def _spec(prepared: PreparedRequest[RunRequest], state: RunState | None) -> EvolveSpec | SearchSpec:
    """Most fields are alike in the request and the spec."""
    request = prepared.request
    grammar = TextSpec(**text_fields(prepared)) if prepared.files else None
    changed: dict[str, Any] = vars(spec_of(request)) | {"state": state, "grammar": grammar}
    if request.model is not None:
        changed["model"] = decode_model(request.model, prepared.limits)
    elif isinstance(request, SearchRequest) and format_of(request.dna or ""):
        [entry] = entries_of(PreparedRequest(request, prepared.limits, prepared.seed, None)).values()
        changed |= {"dna": entry.dna, "level": None}
    if isinstance(request, EvolveRequest):
        changed["axes"] = [AxisSpec(axis.metric, axis.min, axis.max, axis.bins) for axis in request.axes or ()]
        changed["population"] = request.population if request.model_fields_set & {"population", "elites"} else None
    kind, given = EvolveSpec if isinstance(request, EvolveRequest) else SearchSpec, vars(request) | changed
    return kind(**{field.name: given[field.name] for field in fields(kind)})


def _archive(result: RunResult) -> Archive:
    return {
        "axes": [{"metric": axis.text, "min": low, "max": high, "bins": bins} for axis, low, high, bins in result.axes],
        "elites": [{"cell": [*cell]} | level_of(level) for cell, level in result.elites.items()],
    }


def _state_of(prepared: PreparedRequest[RunRequest], fingerprint: str) -> RunState | None:
    if prepared.request.state is None:
        return None
    state = decode(prepared.request.state, prepared.limits)
    if state.request != fingerprint:
        may_change = "Only `generations`, `max_evaluations`, `scores` and `format` may change."
        raise InvalidField.named("state", f"It comes from another request. {may_change}")
    if prepared.request.seed not in (None, state.seed):
        raise InvalidField.named("state", f"It comes from a run whose `seed` is {state.seed}.")
    return state


def _fingerprint(prepared: PreparedRequest[RunRequest]) -> str:
    """Fields at their defaults are left out, so that a release that adds one still knows the states of this one."""
    given = prepared.request.model_dump(exclude=_MAY_CHANGE | _HELD_APART, exclude_defaults=True, warnings=False)
    if "model" in given:
        given["model"] = given["model"].strip()  # A file ends in a line break.
    if given.get("stop_early"):
        del given["stop_early"]  # It was the default of every algorithm.
    named = [type(prepared.request).__name__, prepared.files.sha256 if prepared.files else "", _spelled(given)]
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
