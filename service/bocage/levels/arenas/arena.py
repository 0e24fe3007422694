"""What an arena is: one level, ready to be played, and the result of playing it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.genomes import Genomes
from bocage.levels.pictures.heat import Counts as Counts
from bocage.levels.problem import Problem

MOST_FRAMES = 150
"""A longer replay passes over steps, to keep its animation small."""


class Episode(NamedTuple):
    """One episode."""

    won: bool
    moves: str | list[Any]
    """Written as `solve` and `demonstrations` write them."""
    trail: list[list[float]]
    """The x and y of each place on the way, from the start, where a level has places."""


class PlayResult(NamedTuple):
    """What an agent's episodes came to."""

    won: NDArray[np.bool_]
    steps: NDArray[np.int64]
    """For each episode, as `won` is."""
    replay: Episode
    visits: Counts
    failures: Counts
    """Where the episodes that were lost came to their end."""
    figures: Mapping[str, float | None] = {}
    """A number for each of the agent's own `figures`."""
    extra: Mapping[str, Any] = {}
    """What else the agent adds to the answer, as plain data."""


class Arena(ABC):
    """Raises `InvalidField` for a level that cannot be played at all, such as one with no start."""

    max_steps: int
    """The length of an episode. Where a request gives none, it suits the level."""
    cost_of_random_episode: int
    """In the units of a problem's `cost`."""
    usual_random_episodes: int = 200

    @abstractmethod
    def __init__(self, problem: Problem, genes: Genomes, max_steps: int | None, limits: Limits) -> None: ...

    @abstractmethod
    def play_at_random(self, key: int, episodes: int) -> PlayResult: ...

    @abstractmethod
    def draw_heat(self, counts: Counts) -> Drawing: ...

    @abstractmethod
    def draw_replay(self, replay: Episode) -> Iterator[Drawing]:
        """At most `MOST_FRAMES` frames of one size, each shown for a tenth of a second."""
