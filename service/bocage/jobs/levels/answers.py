"""The JSON of `evaluate`, `solve` and `playtest`, for one level or for each of a file's."""

from collections.abc import Iterator
from typing import Any

from bocage.core.context import Context
from bocage.core.errors import BocageError
from bocage.core.version import ENGINE
from bocage.jobs.levels.convert import agent_of, entries_of, level_of, spec_of
from bocage.jobs.preparing import Encoded, PreparedRequest, to_json
from bocage.jobs.schemas.levels.evaluate import EvaluateRequest
from bocage.jobs.schemas.levels.playtest import PlaytestRequest
from bocage.jobs.schemas.levels.solve import SolveRequest
from bocage.levels.analysis import Playtest, evaluate, playtest, solve, solver_for
from bocage.levels.problem import Solution
from bocage.levels.scoring.playtester import curve_of

Prepared = PreparedRequest[EvaluateRequest | SolveRequest | PlaytestRequest]


def respond(prepared: Prepared) -> Encoded:
    is_lines = prepared.request.format == "jsonl"
    return Encoded(b"".join(to_json(answer) + b"\n" * is_lines for answer in answers(prepared, only_one=not is_lines)))


def answers(prepared: Prepared, *, only_one: bool = True) -> Iterator[Any]:
    entries = entries_of(prepared, only_one=only_one)
    for number, entry in entries.items():
        try:
            with entry.located():
                answer = _answer(prepared, entry.dna)
        except BocageError as refusal:
            if len(entries) > 1:
                refusal.add_note(f"level {number:,}")
                refusal.extra["level"] = number
            raise
        yield answer | {"title": entry.title} if entry.title else answer


def _answer(prepared: Prepared, dna: str) -> dict[str, Any]:
    request, spec, limits = prepared.request, spec_of(prepared.request), prepared.limits
    if isinstance(request, PlaytestRequest):
        return _played(playtest(spec, dna, agent_of(request), prepared.context()), prepared.seed)
    if isinstance(request, SolveRequest):
        solver = solver_for(spec, dna, Context.root(request.seed, limits=limits))
        return _solved(solve(solver, dna, request.max_nodes, limits))
    level, warnings = evaluate(spec, dna, limits)
    return {**level_of(level), "targets": level.targets, "engine": ENGINE, "warnings": warnings}


def _solved(solution: Solution) -> dict[str, Any]:
    return {
        "status": solution.status,
        "moves": solution.moves,
        "length": None if solution.moves is None else len(solution.moves),
        "optimal": solution.status == "solved" and solution.optimal,
        "nodes": solution.nodes,
        "engine": ENGINE,
        "warnings": [],
        **solution.extra,
    }


def _played(played: Playtest, seed: int) -> dict[str, Any]:
    playtester, _, result = played
    return {
        "agent": playtester.agent.name,
        "episodes": len(result.won),
        **playtester.figures(result),
        "curve": curve_of(result),
        "replay": result.replay._asdict(),
        "heatmap": result.visits.tolist(),
        "failures": result.failures.tolist(),
        **result.extra,
    } | {"seed": seed, "engine": ENGINE, "warnings": [*played.warnings()]}
