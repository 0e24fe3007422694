"""Refuses a large batch as soon as its first results show that it cannot fit."""

from itertools import pairwise
from math import sqrt

from bocage.core.context import Budget

BLOCK = 64
"""Results in one sample."""

_SAMPLES = 12
_WORK_MARGIN = 2
"""Later results take less work than the first, as the search remembers."""
_STANDARD_ERRORS = 10
_UNSEEN = 24
"""So many results that cost nothing may be missing from a sample by chance, about once in e^24 times."""


class Forecast:
    """It takes the least that the rest could come to, so a batch that would fit is not refused."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._sizes: list[int] = []
        self._work_left: list[int] = []
        self._remembered = budget.work_remembered
        self._steady: list[int] = []
        """The work of each block since the last one in which anything was worked out to be remembered."""

    def note(self, size: int, results_left: int) -> None:
        """After each block, with the answer's size so far."""
        budget = self._budget
        if self._work_left and budget.work_remembered == self._remembered:
            self._steady.append(self._work_left[-1] - budget.work_left)
        else:
            self._steady, self._remembered = [], budget.work_remembered
        self._sizes.append(size)
        self._work_left.append(budget.work_left)
        if len(self._sizes) <= _SAMPLES:
            return
        blocks, limits = results_left // BLOCK, budget.limits
        if (whole := size + blocks * _least_step(self._sizes)) > limits.max_output_bytes:
            raise limits.refusal("max_output_bytes", f"The answer would have over {whole:,} bytes; ask for fewer.")
        is_far_too_much = blocks * _least_step(self._work_left) > _WORK_MARGIN * budget.work_left
        if is_far_too_much or _least_sum(self._steady, blocks) > budget.work_left:
            raise limits.refusal("max_work", "The request would take too many steps; ask for fewer results at once.")
        self._sizes, self._work_left = self._sizes[-1:], self._work_left[-1:]


def _least_step(totals: list[int]) -> int:
    return min(abs(after - before) for before, after in pairwise(totals))


def _least_sum(samples: list[int], more: int) -> float:
    """A lower confidence bound on the sum of so many more. With nothing to remember, results are independent draws."""
    if (count := len(samples)) < _SAMPLES or not more:
        return 0
    mean = sum(samples) / count
    variance = sum((sample - mean) ** 2 for sample in samples) / (count - 1)
    error = sqrt(variance * (1 / count + 1 / more))
    return more * (mean * (1 - _UNSEEN / (count * BLOCK)) - _STANDARD_ERRORS * error)
