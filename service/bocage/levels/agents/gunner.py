"""Besieges a fort as `solve` does, several times over, to say how much searching a win takes."""

from math import inf
from statistics import median
from typing import Annotated, ClassVar

from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import PythonRng
from bocage.levels.agents.agent import Agent
from bocage.levels.arenas.arena import PlayResult
from bocage.levels.arenas.siege import SiegeArena
from bocage.levels.problem import Options
from bocage.levels.problems.siege import affordable

_EPISODES, _SIMULATIONS = 3, 400


class GunnerSettings(Options):
    simulations: Annotated[int, Field(ge=1)] | None = None
    """Shots that `gunner` may simulate in each episode: 400 by default, and fewer for a large fort."""


class Gunner(Agent[SiegeArena, GunnerSettings]):
    name = "gunner"
    description = "Evolves single shots, and then volleys of three. An episode is one such search, up to its first win."
    plays = SiegeArena
    settings_model = GunnerSettings
    figures: ClassVar = {
        "simulations_needed": "The median number of shots that an episode simulated, if most episodes were won.",
        "targets_left": "The mean number of targets that an episode's best volley left.",
    }
    warm_up_settings = ({"simulations": 1},)

    def usual_episodes(self, arena: SiegeArena) -> int:
        return 1 if arena.problem.given_shots else _EPISODES

    def cost(self, arena: SiegeArena, episodes: int) -> int:
        return arena.cost_of_shot * self._budget(arena) * episodes // 2

    def play(self, arena: SiegeArena, key: int, episodes: int) -> PlayResult:
        budget, random, visits = self._budget(arena), PythonRng(key), arena.no_counts()
        arena.require_simulations(budget * episodes)
        attempts = [arena.problem.attack(arena.simulator(visits), random, budget, arena.shots) for _ in range(episodes)]
        needed = median(inf if attempt.targets_left else attempt.simulations for attempt in attempts)
        figures = {
            "simulations_needed": None if needed == inf else needed,
            "targets_left": sum(len(attempt.targets_left) for attempt in attempts) / episodes,
        }
        return arena.result(attempts, visits)._replace(figures=figures)

    def _budget(self, arena: SiegeArena) -> int:
        if arena.problem.given_shots and self.settings.simulations:
            raise InvalidField.named("simulations", "`options.shots` are fired in place of a search. Leave one out.")
        if arena.problem.given_shots:
            return arena.shots
        return self.settings.simulations or affordable(_SIMULATIONS, len(arena.siege.fort))
