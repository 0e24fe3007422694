"""Refuses a large batch as soon as its first results show that it cannot fit."""

from itertools import pairwise

from bocage.core.context import Budget

BLOCK = 64
"""Results in one sample."""

_SAMPLES = 12
_WORK_MARGIN = 2
"""Later results take less work than the first, as the search remembers."""


class Forecast:
    """The rest is taken to be like the least of the latest samples, so a batch that would fit is not refused."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._sizes: list[int] = []
        self._work_left: list[int] = []

    def note(self, size: int, results_left: int) -> None:
        """After each block, with the answer's size so far."""
        self._sizes.append(size)
        self._work_left.append(self._budget.work_left)
        if len(self._sizes) <= _SAMPLES:
            return
        blocks, limits = results_left // BLOCK, self._budget.limits
        if (whole := size + blocks * _least_step(self._sizes)) > limits.max_output_bytes:
            raise limits.refusal("max_output_bytes", f"The answer would have over {whole:,} bytes; ask for fewer.")
        if blocks * _least_step(self._work_left) > _WORK_MARGIN * self._budget.work_left:
            raise limits.refusal("max_work", "The request would take too many steps; ask for fewer results at once.")
        self._sizes, self._work_left = self._sizes[-1:], self._work_left[-1:]


def _least_step(totals: list[int]) -> int:
    return min(abs(after - before) for before, after in pairwise(totals))
