"""The baseline: what chance alone achieves."""

from bocage.levels.agents.agent import Agent
from bocage.levels.arenas.arena import Arena, PlayResult
from bocage.levels.problem import Options


class RandomAgent(Agent[Arena, Options]):
    name = "random"
    description = "Plays any move, with equal odds. It is the baseline for the others."
    plays = Arena
    settings_model = Options

    def usual_episodes(self, arena: Arena) -> int:
        return arena.usual_random_episodes

    def cost(self, arena: Arena, episodes: int) -> int:
        return arena.cost_of_random_episode * episodes

    def play(self, arena: Arena, key: int, episodes: int) -> PlayResult:
        return arena.play_at_random(key, episodes)
