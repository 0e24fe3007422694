"""One lap of a track, from a standing start."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import Word, fraction, word
from bocage.core.kernels import kernel
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing, Points
from bocage.levels.arenas.arena import MOST_FRAMES, Arena, Counts, Episode, PlayResult
from bocage.levels.genomes import Genomes
from bocage.levels.pictures.heat import heat_patches, with_key
from bocage.levels.pictures.sprites import box
from bocage.levels.pictures.tracks import TrackView
from bocage.levels.problems.track import Track
from bocage.levels.tracks.circuit import MOST_STATIONS, SPACING, road_of
from bocage.levels.tracks.kart import TICK, Kart, LapLog, Race, goes_on, moved, on_the_line, to_thousandths

Driver = Callable[[int, LapLog], tuple[int, Kart]]
"""Drives the episode of that number, and fills in the log. Gives its steps, and the kart at its end."""

FIGURES = {
    "lap_time": "The mean of the finished laps, in seconds, from a standing start.",
    "best_lap_time": "The quickest of them.",
    "mean_speed": "Metres gained along the centre line in a second, over all episodes.",
    "progress": "The mean share of a lap that an episode covered.",
    "crash_rate": "The share of episodes in which the kart left the road or spun.",
}

_SHORTEST, _LONGEST = 10, SPACING * MOST_STATIONS
_CELL, _MOST_CELLS_ALONG = 2, 200
_COST_OF_AN_EPISODE = 2000
"""Of keeping its record, whatever its length."""
_FRAME_SIDE = 560
_DECIMALS = 3
_FEWEST_STEPS, _SLOWEST_LAP = 3000, 3
"""The second is in par times."""


class TrackArena(Arena):
    cost_of_random_episode = _COST_OF_AN_EPISODE

    def __init__(self, problem: Track, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        road, length = road_of(genes, problem.rounding)
        if not _SHORTEST <= length <= _LONGEST:
            message = f"The lap is {length:,.1f} metres. A kart drives laps of {_SHORTEST} to {_LONGEST:,.0f}."
            raise InvalidField.named("dna", message)
        self.race, self._limits = Race(road, length, problem.physics), limits
        self.par_time = float(problem.measure(genes[None], ["par_time"])["par_time"][0])
        self.max_steps = max_steps or max(_FEWEST_STEPS, math.ceil(_SLOWEST_LAP * self.par_time / TICK))
        limits.require("max_play_memory", self.max_steps, "The number of steps in an episode")
        places, margin = np.column_stack([road.x, road.y]), road.half_width.max() + _CELL
        low, high = np.floor(places.min(axis=0) - margin), places.max(axis=0) + margin
        self._corner, self._cell = low, max(_CELL, math.ceil((high - low).max() / _MOST_CELLS_ALONG))
        self._cells = np.ceil((high - low) / self._cell).astype(int)

    def play_at_random(self, key: int, episodes: int) -> PlayResult:
        result = self.result(lambda episode, log: _drive(self.race, np.uint64(key), episode, log), episodes, 1)
        return result._replace(figures={})

    def result(self, drive: Driver, episodes: int, work_of_a_step: int) -> PlayResult:
        """The replay is the quickest lap, or else the episode that got furthest."""
        log, work_left = LapLog(*np.empty((len(LapLog._fields), self.max_steps))), self._limits.max_play_work
        steps, (gained, seconds) = np.empty(episodes, np.int64), np.empty((2, episodes))
        won, crashed = np.empty((2, episodes), np.bool_)
        visits, failures = np.zeros((2, *self._cells[::-1]), np.int64)
        best = 0
        for episode in range(episodes):
            # One step more than the work allows is enough to tell that it has run out.
            room = min(self.max_steps, work_left // work_of_a_step + 1)
            count, kart = drive(episode, LapLog(*(column[:room] for column in log)))
            if (work_left := work_left - count * work_of_a_step - _COST_OF_AN_EPISODE) < 0:
                raise self._limits.refusal("max_play_work", f"The work ran out in episode {episode + 1:,}.")
            steps[episode], crashed[episode] = count, kart.crashed
            won[episode] = not kart.crashed and kart.progress >= self.race.length
            gained[episode] = min(max(kart.progress, 0), self.race.length)
            seconds[episode] = self._seconds(log, count) if won[episode] else count * TICK
            rows, columns = self._cells_at(log.x[:count], log.y[:count])
            np.add.at(visits, (rows, columns), 1)
            failures[rows[-1], columns[-1]] += not won[episode]
            merits = [(won[each], gained[each], -seconds[each]) for each in (episode, best)]
            if not episode or merits[0] > merits[1]:
                best, replay = episode, self._replay(log, count, bool(won[episode]))
        figures = {
            "lap_time": seconds[won].mean() if won.any() else None,
            "best_lap_time": seconds[won].min() if won.any() else None,
            "mean_speed": gained.sum() / seconds.sum(),
            "progress": gained.mean() / self.race.length,
            "crash_rate": crashed.mean(),
        }
        plain = {name: None if value is None else round(float(value), _DECIMALS) for name, value in figures.items()}
        bounds = [*self._corner.tolist(), *(self._corner + self._cells * self._cell).tolist()]
        return PlayResult(won, steps, replay, visits, failures, plain, {"bounds": bounds})

    def draw_heat(self, counts: Counts) -> Drawing:
        view = TrackView(self.race.road, is_faded=True)
        marks = heat_patches(counts, box(0, 0, 1, 1), lambda cells: view.pixels(self._corner + cells * self._cell))
        return with_key(view.with_marks(marks, ""), counts)

    def draw_replay(self, replay: Episode) -> Iterator[Drawing]:
        view, trail = TrackView(self.race.road, _FRAME_SIDE), np.array(replay.trail)
        last = len(trail) - 1
        for step in [*range(0, last, math.ceil(last / (MOST_FRAMES - 1))), last]:
            speed = math.dist(trail[step], trail[max(step - 1, 0)]) / TICK
            yield view.with_marks(view.kart(trail[: step + 1]), f"{step * TICK:.1f} s, {speed:.0f} m/s")

    def _seconds(self, log: LapLog, steps: int) -> float:
        """The line is crossed part of the way through the last step."""
        before = log.progress[steps - 2] if steps > 1 else 0
        return float(steps - 1 + (self.race.length - before) / (log.progress[steps - 1] - before)) * TICK

    def _cells_at(self, x: Points, y: Points) -> tuple[Counts, Counts]:
        columns, rows = (
            np.minimum(np.maximum((along - edge) // self._cell, 0), cells - 1).astype(np.int64)
            for along, edge, cells in zip((x, y), self._corner, self._cells, strict=True)
        )
        return rows, columns

    def _replay(self, log: LapLog, steps: int, won: bool) -> Episode:
        road = self.race.road
        trail = np.column_stack([np.append(road.x[0], log.x[:steps]), np.append(road.y[0], log.y[:steps])])
        moves = np.column_stack([log.steer[:steps], log.pedal[:steps]])
        return Episode(won, moves.tolist(), trail.round(_DECIMALS).tolist())


@kernel
def _drive(race: Race, key: Word, episode: int, log: LapLog) -> tuple[int, Kart]:
    """Any steering, and the throttle twice as often as the brake, or else the kart would hardly leave the line."""
    kart, stream, step = on_the_line(race), word(key, episode), 0
    while True:
        steer = to_thousandths(2 * fraction(word(stream, 2 * step)) - 1)
        pedal = to_thousandths(1.5 * fraction(word(stream, 2 * step + 1)) - 0.5)
        kart = moved(race, kart, steer, pedal)
        if not goes_on(race, kart, steer, pedal, log, step):
            return step + 1, kart
        step += 1
