"""A fort under fire. An episode is a volley, and a step is a shot."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.kernel_random import PythonRng
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing, Points
from bocage.levels.arenas.arena import MOST_FRAMES, Arena, Counts, Episode, PlayResult
from bocage.levels.forts.bodies import BEAT, Snapshot
from bocage.levels.forts.measures import height, span
from bocage.levels.forts.shots import SHOTS, CannonShot, Flight
from bocage.levels.genomes import Genomes
from bocage.levels.pictures.forts import FortView
from bocage.levels.pictures.heat import heat_patches, with_key
from bocage.levels.pictures.sprites import box
from bocage.levels.problems.siege import Siege, affordable, moves_of, shots_of
from bocage.levels.solvers.siege import Attempt, ShotSimulator, at_random

_COLUMNS, _LEAST_ROWS = 64, 28
_RANDOM_EPISODES = 200
_COST_OF_A_PIECE = 12_000
_FILM_WIDTH = 640
_FRAMES_OF_A_BURST, _FRAMES_AT_THE_END = 4, 10

_Frame = tuple[Snapshot, list[Flight]]


class SiegeArena(Arena):
    """Its heat maps count the shots that flew through each square, and the episodes that a target there outlived."""

    def __init__(self, problem: Siege, genes: Genomes, max_steps: int | None, limits: Limits) -> None:
        self.problem, self.siege, self.shots = problem, problem.siege(genes), min(max_steps or SHOTS, SHOTS)
        self.max_steps = self.shots
        self._limits, fort = limits, self.siege.fort
        self.cost_of_shot = _COST_OF_A_PIECE * len(fort)
        self.cost_of_random_episode = self.cost_of_shot * self.shots
        self.usual_random_episodes = affordable(_RANDOM_EPISODES, len(fort))
        self._side = max(span(fort)[1] + 3 - self.siege.cannon, height(fort)) / _COLUMNS
        self._shape = min(max(ceil((height(fort) + 2) / self._side), _LEAST_ROWS), _COLUMNS + 1), _COLUMNS

    def play_at_random(self, key: int, episodes: int) -> PlayResult:
        if self.problem.given_shots:
            raise InvalidField.named("options.shots", "`random` has no use for them. They are for `gunner`.")
        self.require_simulations(episodes * self.shots)
        visits, volleys = self.no_counts(), islice(at_random(self.siege, PythonRng(key), self.shots), episodes)
        return self.result([self.simulator(visits).last_of(volley, self.shots) for volley in volleys], visits)

    def require_simulations(self, most: int) -> None:
        self._limits.require("max_simulations", most, "The number of shots that the episodes may take")

    def no_counts(self) -> Counts:
        return np.zeros(self._shape, np.int64)

    def simulator(self, visits: Counts) -> ShotSimulator:
        """One that counts its flights in `visits`."""
        return ShotSimulator(self.siege, lambda flight: self._count(visits, flight.places))

    def result(self, attempts: Sequence[Attempt], visits: Counts) -> PlayResult:
        """The replay is of the attempt that left the fewest targets, in the fewest shots."""
        failures = self.no_counts()
        for target in (self.siege.fort[at] for attempt in attempts for at in attempt.targets_left):
            reach = np.array([target.w + self._side, target.h + self._side]) / 2
            spots = np.linspace(-1, 1, 7)
            self._count(failures, (target.x, target.y) + reach * np.dstack(np.meshgrid(spots, spots)).reshape(-1, 2))
        best = min(attempts, key=lambda attempt: (len(attempt.targets_left), len(attempt.shots)))
        trail = [[self.siege.cannon, 0], *(outcome.flight.places[-1] for outcome in self.siege.volley(best.shots))]
        return PlayResult(
            won=np.array([not attempt.targets_left for attempt in attempts]),
            steps=np.array([len(attempt.shots) for attempt in attempts]),
            replay=Episode(not best.targets_left, moves_of(best.shots), np.round(trail, 3).tolist()),
            visits=visits,
            failures=failures,
            extra={"bounds": self._bounds()},
        )

    def draw_heat(self, counts: Counts) -> Drawing:
        left, top, *_ = self._bounds()
        view, scale = FortView(self.siege, sky=top), (self._side, -self._side)
        heat = heat_patches(counts, box(0.06, 0.06, 0.94, 0.94), lambda cells: view.pixels(cells * scale + (left, top)))
        return with_key(view.frame(self.siege.start, under=heat), counts)

    def draw_replay(self, replay: Episode) -> Iterator[Drawing]:
        frames = self._film(shots_of(replay.moves))
        view, knocked_at = FortView(self.siege, frames[-1][1], _FILM_WIDTH), dict[int, int]()
        for now, (snapshot, flights) in enumerate(frames[:: ceil(len(frames) / MOST_FRAMES)]):
            ages = {target: now - knocked_at.setdefault(target, now) for target in sorted(snapshot.out)}
            bursts = [view.burst(snapshot.poses[at, :2], age) for at, age in ages.items() if age < _FRAMES_OF_A_BURST]
            caption = f"Shot {len(flights)}. Targets left: {len(self.siege.targets - snapshot.out)}"
            yield view.frame(snapshot, flights, over=[*bursts, view.caption(caption)])

    def _film(self, shots: list[CannonShot]) -> list[_Frame]:
        frames: list[_Frame] = []
        snapshot, flights = self.siege.start, list[Flight]()
        for shot in shots:
            fall: list[Snapshot] = []
            flight, after, _ = self.siege.fire(snapshot, shot, fall.append)
            for step in range(0, len(flight.places), BEAT):
                frames.append((snapshot._replace(ball=tuple(flight.places[step])), [*flights, flight.until(step + 1)]))
            snapshot, flights = after, [*flights, flight]
            frames += [(moment, flights) for moment in fall]
        return frames + [(snapshot, flights)] * _FRAMES_AT_THE_END

    def _bounds(self) -> list[float]:
        """The left, top, right and bottom of the heat map."""
        (rows, columns), left = self._shape, self.siege.cannon
        return [round(edge, 3) for edge in (left, rows * self._side, left + columns * self._side, 0.0)]

    def _count(self, counts: Counts, places: Points) -> None:
        """Adds one to each square that has any of the places in it."""
        columns, levels = np.floor((places - (self.siege.cannon, 0)) / self._side).astype(np.intp).T
        inside = (columns >= 0) & (columns < counts.shape[1]) & (levels >= 0) & (levels < len(counts))
        counts[len(counts) - 1 - levels[inside], columns[inside]] += 1
