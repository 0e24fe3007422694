"""A kart that keeps its future open.

It knows nothing of racing lines, and learns nothing. At each step it plays out random futures from every option, and
drives by the mean of the options, weighted by how well their futures score.
"""

import math
from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import Word, fraction, word
from bocage.core.kernels import helper, inlined, kernel
from bocage.geometry.vectors import Floats
from bocage.levels.agents.agent import Agent
from bocage.levels.arenas.arena import PlayResult
from bocage.levels.arenas.track import FIGURES, TrackArena
from bocage.levels.problem import Options
from bocage.levels.tracks.kart import TICK, Kart, LapLog, Race, goes_on, is_boxed_in, moved, on_the_line, to_thousandths

_STEERS, _PEDALS = (-1.0, -1.0, 0.0, 0.0, 1.0, 1.0), (-1.0, 1.0, -1.0, 1.0, -1.0, 1.0)
_OPTIONS = len(_STEERS)
_HELD = 2
"""Steps for which an option, and each random choice after it, is held."""
_MOST_THROTTLE = 0.2
"""Futures mostly brake. Those that speed up at random nearly all crash, and so tell nothing."""
_SHORTEST_HORIZON, _LONGEST_HORIZON, _SHARE_OF_A_STOP = 8, 40, 0.8
_USUAL_EPISODES, _USUAL_WORK = 20, 60_000_000
_USUAL_LAP = 1.5
"""In par times."""


class EntropicSettings(Options):
    scoring: Literal["zeroed", "distance", "count"] = "zeroed"
    """How an option is scored by its futures."""
    crash_penalty: Annotated[float, Field(ge=0, le=1e9)] = 0
    """What a future that crashes at top speed takes off its option's score, in square metres. Slower costs less."""
    futures: Annotated[int, Field(ge=1, le=1000)] = 24
    """Random futures for each option, at each step."""
    horizon: Annotated[int, Field(ge=1, le=200)] | None = None
    """Steps in each future. By default, nearly enough to stop from top speed."""


class _Policy(NamedTuple):
    counts: bool
    zeroes: bool
    crash_penalty: float
    futures: int
    horizon: int
    scores: Floats
    """For each option."""
    squares: NDArray[np.int64]
    """The different square metres in which one option's futures have ended."""


class Entropic(Agent[TrackArena, EntropicSettings]):
    name = "entropic"
    description = "Drives a track by playing out random futures, and steering to where they go furthest."
    plays = TrackArena
    settings_model = EntropicSettings
    figures = FIGURES

    def usual_episodes(self, arena: TrackArena) -> int:
        """Fewer where a lap may take long."""
        return min(max(_USUAL_WORK // self.cost(arena, 1), 3), _USUAL_EPISODES)

    def cost(self, arena: TrackArena, episodes: int) -> int:
        steps = math.ceil(_USUAL_LAP * arena.par_time / TICK)
        return episodes * min(steps, arena.max_steps) * self._work_of_a_step(arena)

    def play(self, arena: TrackArena, key: int, episodes: int) -> PlayResult:
        settings = self.settings
        if settings.scoring == "count" and settings.crash_penalty:
            message = "It is taken off distances, and `count` has none. Use `zeroed`, or leave it out."
            raise InvalidField.named("crash_penalty", message)
        policy = _Policy(
            counts=settings.scoring == "count",
            zeroes=settings.scoring == "zeroed",
            crash_penalty=float(settings.crash_penalty),
            futures=settings.futures,
            horizon=self._horizon(arena),
            scores=np.empty(_OPTIONS),
            squares=np.empty(settings.futures, np.int64),
        )
        return arena.result(
            lambda episode, log: _drive(arena.race, policy, np.uint64(key), episode, log),
            episodes,
            self._work_of_a_step(arena),
        )

    def _horizon(self, arena: TrackArena) -> int:
        physics = arena.race.physics
        usual = math.ceil(_SHARE_OF_A_STOP * physics.top_speed / physics.braking / TICK)
        return self.settings.horizon or min(max(usual, _SHORTEST_HORIZON), _LONGEST_HORIZON)

    def _work_of_a_step(self, arena: TrackArena) -> int:
        return _OPTIONS * self.settings.futures * self._horizon(arena)


@kernel
def _drive(race: Race, policy: _Policy, key: Word, episode: int, log: LapLog) -> tuple[int, Kart]:
    kart, stream, step = on_the_line(race), word(key, episode), 0
    while True:
        # Every option meets the same random choices, so that luck does not tell them apart.
        for option in range(_OPTIONS):
            policy.scores[option] = _score(race, policy, kart, option, word(stream, step))
        steer, pedal = _weighted_mean(policy)
        kart = moved(race, kart, steer, pedal)
        if not goes_on(race, kart, steer, pedal, log, step):
            return step + 1, kart
        step += 1


@helper
def _score(race: Race, policy: _Policy, kart: Kart, option: int, key: Word) -> float:
    """A future that crashes, or ends with no way on, is no future: it has no distance, and is not counted."""
    start = _held(race, kart, _STEERS[option], _PEDALS[option], min(_HELD, policy.horizon))
    total, different = 0.0, 0
    for future in range(policy.futures):
        end = _played_out(race, start, policy.horizon - _HELD, word(key, future))
        if end.crashed:
            total -= policy.crash_penalty * (end.speed / race.physics.top_speed) ** 2
        elif is_boxed_in(race, end):
            continue
        elif policy.counts:
            square = (math.floor(end.place.real) << 20) + math.floor(end.place.imag)
            different += _is_new(policy.squares, different, square)
        else:
            total += max(end.progress - kart.progress, 0.0) ** 2
    return math.log(max(different, 1)) if policy.counts else total


@inlined
def _played_out(race: Race, kart: Kart, steps: int, key: Word) -> Kart:
    for step in range(0, steps, _HELD):
        if kart.crashed:
            break
        steer, pedal = 2 * fraction(word(key, step)) - 1, (1 + _MOST_THROTTLE) * fraction(word(key, step + 1)) - 1
        kart = _held(race, kart, steer, pedal, min(_HELD, steps - step))
    return kart


@inlined
def _held(race: Race, kart: Kart, steer: float, pedal: float, steps: int) -> Kart:
    for _ in range(steps):
        if not kart.crashed:
            kart = moved(race, kart, steer, pedal)
    return kart


@inlined
def _is_new(squares: NDArray[np.int64], known: int, square: int) -> bool:
    """Puts it after the known ones, where it also ends the search."""
    squares[known], at = square, 0
    while squares[at] != square:
        at += 1
    return at == known


@helper
def _weighted_mean(policy: _Policy) -> tuple[float, float]:
    """A score below 0 has no weight. Where none has any, there is nothing to choose by, and the kart brakes."""
    lowest = policy.scores[0]
    for option in range(_OPTIONS):
        lowest = min(lowest, policy.scores[option])
    steer = pedal = total = 0.0
    for option in range(_OPTIONS):
        weight = max(policy.scores[option] - (lowest if policy.zeroes else 0.0), 0.0)
        steer, pedal, total = steer + weight * _STEERS[option], pedal + weight * _PEDALS[option], total + weight
    return (to_thousandths(steer / total), to_thousandths(pedal / total)) if total else (0.0, -1.0)
