"""What can be found out about one level: how it measures up, how it is won, and how an agent fares on it."""

from collections.abc import Iterator
from typing import NamedTuple

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.chart import draw_charts
from bocage.formats.drawing import Drawing
from bocage.levels.agents.table import agents_for
from bocage.levels.arenas.arena import Arena, PlayResult
from bocage.levels.pictures.heat import captioned
from bocage.levels.problem import Problem, Solution
from bocage.levels.problems import PROBLEMS
from bocage.levels.scoring.objective import Objective, ScoredLevel
from bocage.levels.scoring.playtester import AgentSpec, Playtester, curve_of, playtest_key
from bocage.levels.scoring.spec import LevelSpec


def evaluate(spec: LevelSpec, dna: str, limits: Limits) -> tuple[ScoredLevel, list[Diagnostic]]:
    objective = Objective(spec, spec.problem_for(limits, dna), limits)
    objective.difficulty.name_idle_agent()
    [level] = objective.describe(objective.problem.genome.read([dna]))
    warnings, others = [*objective.unknown_metrics(level)], {target.quantity.text for target in objective.prerequisites}
    if objective.played and (missed := [miss["target"] for miss in level.missed if miss["target"] in others]):
        message = f"No agent has played the level, since it misses {listing(missed)}."
        warnings.append(diagnostic("warning", "not-played", message, TOP, "Remove a target with `null`."))
    return level, warnings


def solver_for(spec: LevelSpec, dna: str, context: Context) -> Problem:
    problem = spec.problem_for(context.limits, dna, key=context.randomness.below(2**64, b"solve"))
    if spec.targets or spec.maximize is not None or spec.playtest:
        Objective(spec, problem, context.limits)  # A solver has no use for those, but a slip in them is still refused.
    return problem


def solve(solver: Problem, dna: str, max_nodes: int | None, limits: Limits, field: str = "problem") -> Solution:
    """`field` is what to blame if the problem has no solver."""
    if not solver.has_solver():
        solvable = listing((name for name, kind in PROBLEMS.items() if kind.has_solver()), most=30)
        raise InvalidField.named(field, f"`{solver.name}` has no solver. These have one: {solvable}.")
    max_nodes = max_nodes or min(solver.usual_nodes, limits.max_nodes)
    limits.require("max_nodes", max_nodes, "`max_nodes`")
    return solver.solve(solver.genome.read([dna])[0], max_nodes)


class Playtest(NamedTuple):
    playtester: Playtester
    arena: Arena
    result: PlayResult

    def warnings(self) -> Iterator[Diagnostic]:
        """Why the figures may not mean what they seem to."""
        result, steps = self.result, f"`max_steps` is {self.arena.max_steps:,}"
        if unfinished := result.extra.get("fairness", {}).get("unfinished"):
            message = f"{unfinished:.0%} of the games were cut short, since {steps}."
            yield diagnostic("warning", "cut-short", message, TOP, "Raise `max_steps`.")
        elif not result.won.any():
            more = "`positions`" if "positions_needed" in result.figures else f"`episodes` or more steps: {steps}"
            hint = f"Unless the level cannot be won, give the agent more {more}."
            yield diagnostic("warning", "never-won", "No episode was won.", TOP, hint)

    def drawing(self, picture: str | None = None) -> Drawing:
        """The `heatmap`, the `failures` or the `curve`, which is a learner's default."""
        if picture == "failures":
            return captioned(self.arena.draw_heat(self.result.failures), "Lost episodes")
        if picture == "heatmap" or not (picture or self.playtester.agent.learns):
            return captioned(self.arena.draw_heat(self.result.visits), "Visits")
        curve, ranges = curve_of(self.result), {"success rate": (0, 1), "mean steps": (0,)}
        charts = [{name: [point[name.replace(" ", "_")] for point in curve]} for name in ranges]
        return draw_charts([point["episode"] for point in curve], "episode", charts, ranges)


def playtest(spec: LevelSpec, dna: str, agent: AgentSpec, context: Context) -> Playtest:
    problem, key = spec.problem_for(context.limits, dna), playtest_key(context.randomness)
    playtester = Playtester(problem, agent, context.limits)
    arena = playtester.arena_of(problem.genome.read([dna])[0])
    result = playtester.play(arena, key)
    # Figures that are all 0 tell nothing about a level, so another agent takes over from one that nobody chose.
    is_chosen, fallback = agent.agent or agent.settings or agent.episodes, playtester.agent.fallback
    if not is_chosen and fallback in agents_for(problem.name) and not playtester.figures(result)["success_rate"]:
        playtester = Playtester(problem, agent._replace(agent=fallback), context.limits)
        result = playtester.play(arena, key)
    return Playtest(playtester, arena, result)
