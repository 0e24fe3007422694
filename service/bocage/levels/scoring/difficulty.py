"""Agents' figures as metrics. Playing is costly, so a figure is measured only once it has been named."""

from collections.abc import Callable, Collection
from contextlib import suppress
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.core.streams import Randomness
from bocage.levels.agents.table import AGENTS, Kind, agent_named, agents_for
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Metrics, Problem
from bocage.levels.scoring.playtester import SHARED_FIGURES, AgentSpec, Playtester, playtest_key

_WITHIN = "playtest."
_MOST_REMEMBERED = 100_000
_SAMPLES = 8
_FRESH_SEEDS = 3
_COST_OF_SETTING_UP = 10_000


class DifficultyScorer:
    """Every level is played with the same key, so its figures depend on its DNA alone, and `playtest` repeats them.

    Breeding finds the levels on which that key is lucky. `fresh` figures are means over keys that are drawn from the
    level's own DNA, which none of its ancestors was played with.
    """

    def __init__(self, problem: Problem, spec: AgentSpec | None, seed: int, limits: Limits) -> None:
        self.should_stop: Callable[[], bool] = lambda: False
        """Once it is true, one fresh key does. It may raise, to call the plays off."""
        self._fresh = range(_FRESH_SEEDS)
        self.named: dict[str, tuple[str, str]] = {}
        """The agent and the figure behind each name."""
        self._problem, self._spec, self._limits, self._key = problem, spec, limits, playtest_key(Randomness(seed))
        self._playtesters: dict[str, Playtester] = {}
        self._remembered: dict[tuple[str, bytes, int | None], dict[str, float | None]] = {}
        if spec:
            Playtester(problem, spec, limits, _WITHIN)  # A slip in them is refused even where no figure is named.

    def names(self) -> list[str]:
        """The figures that the problem's agents give."""
        agents = agents_for(self._problem.name).values()
        return list(dict.fromkeys(name for agent in agents for name in (*SHARED_FIGURES, *agent.figures)))

    def register(self, name: str, field: str) -> bool:
        """Whether a name is `agent.figure`, or a figure of the request's own agent. If so, it is measured from now."""
        owner, _, figure = name.rpartition(".")
        if owner not in AGENTS if owner else figure not in self.names():
            return False
        own = self._own_agent()
        agent = agent_named(owner, self._problem.name, field) if owner else own
        if figure not in (figures := [*SHARED_FIGURES, *agent.figures]):
            message = f"`{agent.name}` has no figure `{excerpt(figure)}`. Its figures are {listing(figures)}."
            raise InvalidField.named(field, message)
        spec = self._spec if self._spec and agent is own else AgentSpec(agent.name)
        self._playtesters[agent.name] = Playtester(self._problem, spec, self._limits, _WITHIN)
        self.named[name] = agent.name, figure
        return True

    def draw_again(self) -> None:
        """Of many levels, the one that did best with some keys was lucky with those too."""
        self._fresh = range(self._fresh.stop, self._fresh.stop + _FRESH_SEEDS)

    def name_idle_agent(self) -> None:
        """An agent that was asked for, and none of whose figures is named, gives them all."""
        if self._spec and (own := self._own_agent()).name not in self._playtesters:
            for figure in (*SHARED_FIGURES, *own.figures):
                self.register(f"{own.name}.{figure}" if figure in self._problem.metrics else figure, "playtest")

    def measure(self, genomes: Genomes, wanted: Collection[str], worthy: NDArray[np.bool_], fresh: bool) -> Metrics:
        """Only the worthy levels are played. The others have NaN, as has a figure with no value."""
        metrics = {name: np.full(len(genomes), np.nan) for name in wanted}
        for level in worthy.nonzero()[0].tolist():
            for name, values in metrics.items():
                agent, figure = self.named[name]
                plays = self._replays(agent, genomes[level]) if fresh else [self._figures(agent, genomes[level])]
                known = [value for figures in plays if (value := figures.get(figure)) is not None]
                if 2 * len(known) > len(plays):
                    values[level] = round(sum(known) / len(known), 6)
        return metrics

    def cost(self) -> int:
        """Of playing one level, going by a few new ones."""
        if not self._playtesters:
            return 0
        samples = self._problem.spawn(ArrayRng(0), _SAMPLES)
        return sum(_COST_OF_SETTING_UP + _usual_cost(playtester, samples) for playtester in self._playtesters.values())

    def _own_agent(self) -> Kind:
        return agent_named(self._spec.agent if self._spec else None, self._problem.name, f"{_WITHIN}agent")

    def _replays(self, agent: str, genes: Genomes) -> list[dict[str, float | None]]:
        plays: list[dict[str, float | None]] = []
        for replay in self._fresh:
            if (agent, _digest(genes), replay) not in self._remembered and self.should_stop() and plays:
                break
            plays.append(self._figures(agent, genes, replay))
        return plays

    def _figures(self, agent: str, genes: Genomes, replay: int | None = None) -> dict[str, float | None]:
        identity = agent, _digest(genes), replay
        if identity not in self._remembered:
            if len(self._remembered) == _MOST_REMEMBERED:
                self._remembered.clear()
            key = self._key
            if replay is not None:
                seed = f"{self._key} {replay} {self._problem.genome.write(genes)}".encode()
                key = int.from_bytes(blake2b(seed, digest_size=8).digest())
            self._remembered[identity] = _played(self._playtesters[agent], genes, key)
        return self._remembered[identity]


def _digest(genes: Genomes) -> bytes:
    return blake2b(genes.tobytes(), digest_size=16).digest()


def _played(playtester: Playtester, genes: Genomes, key: int) -> dict[str, float | None]:
    try:
        arena = playtester.arena_of(genes)
    except InvalidField:  # Breeding may make a level that cannot be played, such as one with no start.
        return {}
    return playtester.figures(playtester.play(arena, key))


def _usual_cost(playtester: Playtester, samples: Genomes) -> int:
    for genes in samples:
        with suppress(InvalidField):
            return playtester.cost(playtester.arena_of(genes))
    return 0
