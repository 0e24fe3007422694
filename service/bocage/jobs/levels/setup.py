"""The problem, the objective and the agent that a request about levels names."""

from collections.abc import Iterator

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, listing
from bocage.core.limits import Limits
from bocage.core.streams import Randomness
from bocage.jobs.schemas.agents import AgentFields, Examination
from bocage.jobs.schemas.levels import Level, LevelRequest, ProblemRequest
from bocage.levels.problem import Problem, Range, Setup
from bocage.levels.problems import make_problem
from bocage.levels.scoring.difficulty import Examiner
from bocage.levels.scoring.objective import Objective
from bocage.levels.scoring.trials import Brief


def problem_of(
    request: ProblemRequest, limits: Limits, sample: str | None = None, field: str = "dna", key: int = 0
) -> Problem:
    """`sample` is DNA or a template, which sets the size, and `field` is where it stands in the request."""
    return make_problem(
        request.problem, Setup(request.options, request.legend, limits, sample, field, request.preset, key)
    )


def objective_of(
    request: LevelRequest, limits: Limits, sample: str | None = None, field: str = "dna", key: int = 0
) -> Objective:
    problem = problem_of(request, limits, sample, field, key)
    targets = {text: Range(wanted.min, wanted.max) if wanted else None for text, wanted in request.targets.items()}
    playtest = request.playtest or Examination()
    brief = brief_of(playtest, Randomness(playtest.seed, ""), "playtest.")
    examiner = Examiner(problem, brief, limits, is_asked_for=playtest != Examination())
    return Objective(problem, targets, request.maximize, request.preset, examiner)


def unknown_metrics(problem: Problem, level: Level) -> Iterator[Diagnostic]:
    metrics = level["metrics"]
    unknown = [name for name in problem.metrics if name in problem.estimated and name not in metrics]
    if unknown and metrics.get("legal", 1):
        message = f"The search ran out of states, so it is not known whether a target on {listing(unknown)} is met."
        yield diagnostic("warning", "not-known", message, TOP, "Raise `options.search_nodes`.")


def brief_of(fields: AgentFields, randomness: Randomness, within: str = "") -> Brief:
    key = randomness.below(2**64, b"playtest")
    return Brief(key, fields.agent, fields.episodes, fields.max_steps, fields.given_settings(), within)
