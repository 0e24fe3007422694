"""The cells of an archive of elites."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.levels.genomes import Genomes
from bocage.levels.problem import Metrics
from bocage.levels.scoring.objective import Objective
from bocage.levels.scoring.quantities import Quantity

_FARTHEST = 1e100


class BinnedAxis(NamedTuple):
    """An axis, cut into bins. What lies beyond an end falls in the bin at that end."""

    quantity: Quantity
    low: float
    high: float
    bins: int


def usual_range(quantity: Quantity, objective: Objective, samples: Genomes) -> tuple[float, float]:
    """The problem's own range for a metric, or else that of some random levels, with room on both sides."""
    for axis in objective.problem.axes:
        if axis.metric == quantity.text and axis.low < axis.high:
            return axis.low, axis.high
    values = np.nan_to_num(quantity.values(samples, objective.judge(samples, quantity.needs).metrics))
    low, high = np.clip([values.min(), values.max()], -_FARTHEST, _FARTHEST).tolist()
    room = high - low or abs(high) or 1
    return max(low - room, 0) if low >= 0 else low - room, high + room


def niches_of(axes: Sequence[BinnedAxis], genomes: Genomes, metrics: Metrics) -> NDArray[np.int64]:
    niches = np.zeros(len(genomes), np.int64)
    for quantity, low, high, bins in axes:
        values = np.clip(np.nan_to_num(quantity.values(genomes, metrics), nan=low), low, high)
        niches = niches * bins + np.minimum(((values - low) / (high - low) * bins).astype(np.int64), bins - 1)
    return niches
