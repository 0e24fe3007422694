"""Takes the grid's kinks out of roads, wherever that breaks no grade and wets no road."""

import numpy as np
import shapely

from bocage.geometry.polygons import enters
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.roads.country.router import Countryside

_ROUNDS = 12
_LEAST_BEND = np.cos(np.radians(14))


class Smoother:
    def __init__(self, country: Countryside, cell: float) -> None:
        self._country, self._cell = country, cell
        self._banks = shapely.buffer(country.water, country.width / 2, quad_segs=2)
        shapely.prepare(country.allowed)

    def smoothed(self, lines: list[Floats]) -> list[Floats]:
        """The ends of lines and of bridges stay. So does any point whose move would make two roads cross."""
        origins, line = np.concatenate(lines), np.repeat(np.arange(len(lines)), [*map(len, lines)])
        points, is_held = self._relaxed(origins, line), np.zeros(len(origins), bool)
        while (is_crossing := _crossing(points, line) & ~is_held).any():
            points[is_crossing], is_held = origins[is_crossing], is_held | is_crossing
        for _ in range(2):
            if not _crossing(*(rounded := self._rounded(points, line))).any():
                points, line = rounded
        return np.split(points, np.flatnonzero(np.diff(line)) + 1)

    def _relaxed(self, points: Floats, line: Whole) -> Floats:
        """Every other point in turn moves toward the middle of its neighbours."""
        points, origins, inner = points.copy(), points, _inner(line)
        for turn in range(2 * _ROUNDS):
            at = inner[inner % 2 == turn % 2]
            before, after = points[at - 1], points[at + 1]
            moved = points[at] + ((before + after) / 2 - points[at]) * (0.7 if turn < _ROUNDS else 0.3)
            is_near = np.hypot(*(moved - origins[at]).T) < self._cell * 0.6
            is_good = is_near & self.is_sound(np.stack([before, moved, after], axis=1))
            points[at[is_good]] = moved[is_good]
        return points

    def _rounded(self, points: Floats, line: Whole) -> tuple[Floats, Whole]:
        """Chaikin's corner cutting. Each cut is judged with the road as far as the middle of each side."""
        for parity in range(2):
            at = _inner(line)
            before, here, after = points[at - 1], points[at], points[at + 1]
            back, on = before - here, after - here
            lengths = np.hypot(*back.T), np.hypot(*on.T)
            is_bent = -(back * on).sum(axis=1) < _LEAST_BEND * lengths[0] * lengths[1]
            cut = (np.minimum(*lengths) / 3)[:, None]
            path = np.stack(
                [before, here + back * cut / lengths[0][:, None], here + on * cut / lengths[1][:, None], after], 1
            )
            is_cut = is_bent & (at % 2 == parity) & (cut[:, 0] > self._country.width / 2) & self.is_sound(path)
            points = points.copy()
            points[at[is_cut]] = path[is_cut, 2]
            points, line = (
                np.insert(points, at[is_cut], path[is_cut, 1], 0),
                np.insert(line, at[is_cut], line[at[is_cut]]),
            )
        return points, line

    def is_sound(self, paths: Floats) -> Flags:
        """Of (n, points, 2). A bridge is never sound, so it is left as it is."""
        runs, rises = np.linalg.norm(np.diff(paths, axis=1), axis=2), np.diff(self._country.heights_at(paths), axis=1)
        lines = np.asarray(shapely.linestrings(paths))
        is_sound = (np.abs(rises) <= self._country.grade * runs).all(axis=1) & shapely.covers(
            self._country.allowed, lines
        )
        return np.asarray(is_sound & ~enters(lines, self._banks))


def _inner(line: Whole) -> Whole:
    return np.flatnonzero((line[:-2] == line[1:-1]) & (line[1:-1] == line[2:])) + 1


def _crossing(points: Floats, line: Whole) -> Flags:
    """By point, whether an edge from it crosses another."""
    starts = np.flatnonzero(line[:-1] == line[1:])
    edges = np.asarray(shapely.linestrings(np.stack([points[starts], points[starts + 1]], axis=1)))
    crossed = starts[shapely.STRtree(edges).query(edges, "crosses")[0]]
    return np.isin(np.arange(len(points)), [crossed, crossed + 1])
