"""Settings for wave function collapse that suit the examples. No one setting suits all, so a few are tried."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import inf

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import DEFAULT_LIMITS
from bocage.levels.files.palette import Tiles
from bocage.levels.learning.model import LARGE_WINDOW, Model
from bocage.levels.learning.sampler import FREE
from bocage.levels.learning.wfc.patterns import EDGES, SIDES, Side
from bocage.levels.learning.wfc.sampler import Contradiction, PatternSampler
from bocage.levels.learning.windows import all_hashes, is_among, scrolling_of

GOOD_ENOUGH = 1
"""The most that `unlikeness` may be."""

_TRIALS, _TRIAL_CELLS = 2, 40_000_000
"""The second is in cells times patterns."""
_LARGER, _LONGEST_TRIAL = 1.5, 48
_APART, _UNIFORM, _CLOSED = 0.5, 0.6, 0.97
_MOST_DISTANCE, _MOST_GROUND_DISTANCE, _MOST_COPYING = 0.3, 0.1, 0.85
_WRAPPING_PENALTY = 0.3


def tuned(model: Model, size: int | None, wrap: bool | None, anchors: Sequence[Side] | None) -> tuple[Model, float]:
    """The first settings whose trial is good enough, or else the best; and their `unlikeness`. None is free to choose.

    Wrapping comes last, since it makes windows that no example has.
    """
    found = anchors_of(model.levels) if anchors is None else anchors
    may_float = anchors is None and found and not scrolling_of(model.levels)
    choices = product(
        (False, True) if wrap is None else (wrap,),
        (3, 2) if size is None else (size,),
        (found, ()) if may_float else (found,),
    )
    candidates = [replace(model, wrap=wraps, pattern_size=side, anchors=sides) for wraps, side, sides in choices]
    tried = []
    for candidate in candidates:
        if (flaw := _trial(candidate) if len(candidates) > 1 else 0) <= GOOD_ENOUGH:
            return candidate, flaw
        tried.append((candidate, flaw))
    return min(tried, key=lambda each: each[1] + _WRAPPING_PENALTY * each[0].wrap)


def anchors_of(levels: Sequence[Tiles]) -> list[Side]:
    """A closed border; the start and long sides of a level that scrolls; and a side of one tile that stands out."""
    tiles = max(int(level.max()) for level in levels) + 1
    shares = {side: _shares([level[EDGES[side]] for level in levels], tiles) for side in SIDES}
    if np.min([*shares.values()], axis=0).max() >= _CLOSED:
        return [*SIDES]
    shut = {"across": ("left", "top", "bottom"), "up": ("left", "right", "bottom"), None: ()}[scrolling_of(levels)]
    whole = _shares(levels, tiles)

    def stands_out(side: Side, opposite: Side) -> bool:
        others = [whole, *[shares[opposite]] * int(shares[opposite].max() >= _UNIFORM)]
        return bool(shares[side].max() >= _UNIFORM and max(_distance(shares[side], each) for each in others) >= _APART)

    return [side for at, side in enumerate(SIDES) if side in shut or stands_out(side, SIDES[at ^ 1])]


def unlikeness(model: Model, levels: Sequence[Tiles]) -> float:
    """Over 1, the levels have a very different mix of tiles, or are nearly blank, or are mostly copied."""
    wanted, found = model.tile_counts / model.tile_counts.sum(), _shares(levels, len(model.tile_counts))
    blankness = (1 - wanted[0]) / 2 / max(1 - found[0], 1e-9)
    middles = np.s_[LARGE_WINDOW // 2 : -(LARGE_WINDOW // 2)]
    is_busy = np.concatenate([level[middles, middles].ravel() != 0 for level in levels])
    squares = np.unique(all_hashes(levels, LARGE_WINDOW, LARGE_WINDOW)[is_busy])
    copies = is_among(squares, model.large_windows).sum() / max(len(squares), 1)
    return float(max(_distance(wanted, found) / _MOST_DISTANCE, blankness, copies / _MOST_COPYING))


def ground_unlikeness(model: Model, level: Tiles) -> float:
    """The bottom row of a side-scroller is a small part of its tiles, and a large part of how it plays."""
    if scrolling_of(model.examples.levels) != "across" or (model.weights is None and "bottom" not in model.anchors):
        return 0
    wanted = _shares([example[-1] for example in model.levels], len(model.tile_counts))
    return _distance(wanted, _shares([level[-1]], len(wanted))) / _MOST_GROUND_DISTANCE


def _trial(model: Model) -> float:
    """On levels somewhat larger than the examples, where patterns that lead nowhere show."""
    try:
        sampler = PatternSampler(
            model.patterns, np.full(_trial_shape(model), FREE, np.int16), model.anchors, 2, DEFAULT_LIMITS
        )
        return unlikeness(model, [sampler.levels(sampler.spawn(ArrayRng(0, trial)))[0] for trial in range(_TRIALS)])
    except Contradiction:
        return inf


def _trial_shape(model: Model) -> tuple[int, int]:
    longest = max(min(_LONGEST_TRIAL, int((_TRIAL_CELLS / len(model.patterns.tiles)) ** 0.5)), model.pattern_size)
    height, width = (min(int(side * _LARGER), longest) for side in model.usual_shape)
    across, along = min(*model.usual_shape, longest), 2 * longest
    return {"across": (across, along), "up": (along, across), None: (height, width)}[model.patterns.scrolling]


def _shares(levels: Sequence[Tiles], tiles: int) -> NDArray[np.float64]:
    cells = np.concatenate([level.ravel() for level in levels])
    return np.bincount(cells, minlength=tiles) / len(cells)


def _distance(ones: NDArray[np.float64], others: NDArray[np.float64]) -> float:
    """The total variation distance: the share of cells that would have to change."""
    return float(np.abs(ones - others).sum() / 2)
