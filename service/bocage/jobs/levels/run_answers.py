"""What a run gives back. Its levels are measured again, in earnest."""

import numpy as np

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.version import ENGINE
from bocage.jobs.levels.setup import unknown_metrics
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.schemas.levels import Level
from bocage.jobs.schemas.runs import Archive, Moment, RunAnswer, RunRequest, Stopped
from bocage.levels.evolution import state as states
from bocage.levels.evolution.run import Run
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes
from bocage.quests.loading import text_program

_FEW_EVALUATIONS = 200


def run_answer(
    prepared: PreparedRequest[RunRequest],
    run: Run,
    history: list[Moment],
    stopped: Stopped,
    fingerprint: str,
    candidates: Genomes | None,
) -> RunAnswer:
    state = states.encode(states.captured(run, fingerprint, prepared.seed, candidates))
    hall = run.hall.levels or _unscored(run, candidates)
    is_short = stopped == "budget" and bool(run.objective.played) and run.evaluations < _FEW_EVALUATIONS
    run.objective.name_idle_agent()
    was_hurried = False

    def is_hurried() -> bool:
        nonlocal was_hurried
        was_hurried = was_hurried or bool(prepared.should_stop and prepared.should_stop())
        return was_hurried

    if examiner := run.objective.examiner:
        examiner.is_hurried = examiner.is_hurried if run.by_caller else is_hurried
        # A verdict or a cell that rests on a figure must keep to the plays that gave it.
        is_bound = run.scales or len(run.objective.prerequisites) < len(run.objective.targets)
        if run.objective.played and not is_bound and not examiner.is_hurried():
            examiner.draw_again()
    levels = sorted(_described(run, hall), key=_merit)[::-1]
    answer: RunAnswer = {
        "best": levels[0],
        "levels": levels,
        "history": history,
        "evaluations": run.evaluations,
        "stopped": stopped,
        "state": state,
        "seed": prepared.seed,
        "engine": ENGINE,
        "warnings": _warnings(prepared, state),
    }
    if candidates is not None:
        answer["candidates"] = [*map(run.objective.problem.genome.write, run.breeder.rows(candidates))]
    if run.scales:
        answer["archive"] = _archive(run)
    if prepared.files:
        answer["grammar_sha256"] = prepared.files.sha256
    if was_hurried:
        answer["stopped"] = "deadline"
    answer["warnings"] += unknown_metrics(run.objective.problem, levels[0])
    if is_short:
        answer["warnings"].append(_few_evaluations(run.evaluations))
    return answer


def _merit(level: Level) -> tuple[float, float]:
    return level["fitness"], -np.inf if level["score"] is None else level["score"]


def _unscored(run: Run, candidates: Genomes | None) -> Scored:
    """Before the caller has scored anything, the best levels are the best candidates by the targets alone."""
    assert candidates is not None
    run.hall.offer(run.judge(candidates, np.full(len(candidates), -np.inf)), run.confirmed)
    assert run.hall.levels
    return run.hall.levels


def _described(run: Run, levels: Scored) -> list[Level]:
    described: list[Level] = run.objective.describe(run.breeder.rows(levels.genomes), "fresh")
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


def _warnings(prepared: PreparedRequest[RunRequest], state: str) -> list[Diagnostic]:
    warnings = [warning.copy() for warning in text_program(prepared.files).warnings] if prepared.files else []
    if len(state) > prepared.limits.max_body_bytes:
        message = f"The `state` has {len(state):,} bytes, which is too many to post back."
        warnings.append(diagnostic("warning", "state-too-large", message, TOP, "Lower `population`, or the size."))
    return warnings


def _few_evaluations(evaluations: int) -> Diagnostic:
    message = f"Only {evaluations:,} levels have been scored, since an agent takes long to play each."
    return diagnostic("warning", "few-evaluations", message, TOP, "Go on from `state`, or lower `playtest.episodes`.")
