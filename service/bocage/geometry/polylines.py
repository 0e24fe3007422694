"""Lines through points, (n, 2) or with further values after x and y, which are carried along."""

import numpy as np

from bocage.geometry.vectors import Flags, Floats


def distances_along(line: Floats) -> Floats:
    """On the map, from its first point."""
    return np.concatenate([[0], np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum()])


def resampled(line: Floats, spacing: float) -> Floats:
    """With its ends, and with points evenly between them, no further apart than `spacing`."""
    along = distances_along(line)
    wanted = np.linspace(0, along[-1], max(int(np.ceil(along[-1] / spacing)), 1) + 1)
    return np.column_stack([np.interp(wanted, along, values) for values in line.T])


def smoothed(line: Floats, rounds: int) -> Floats:
    """Its ends stay."""
    line = line.copy()
    for _ in range(rounds):
        line[1:-1] = (line[:-2] + 2 * line[1:-1] + line[2:]) / 4
    return line


def left_of(line: Floats) -> Floats:
    """(n, 2): the unit vector to the left at each point."""
    east, north = np.gradient(line[:, :2], axis=0).T
    return np.asarray(np.column_stack([-north, east]) / np.maximum(np.hypot(east, north), 1e-12)[:, None])


def pairs_of(lines: list[Floats], values: int) -> Floats:
    """(segments, 2, values): the straight stretches of them all."""
    return np.concatenate([np.empty((0, 2, values)), *(np.stack([one[:-1], one[1:]], axis=1) for one in lines)])


def runs_of(line: Floats, is_kept: Flags) -> list[Floats]:
    """The stretches of a line whose edges are kept."""
    ends = np.flatnonzero(np.diff(is_kept, prepend=False, append=False)).reshape(-1, 2)
    return [line[start : end + 1] for start, end in ends]
