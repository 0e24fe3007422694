"""The places that a placement rule chooses for, as arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from bocage.geometry.vectors import Flags, Floats, Whole

FAR = 1e6
"""Metres to what the map has none of, such as water. It is finite, so that a rule can do sums with it."""


class Words(NamedTuple):
    """Text for each candidate: `names[codes]`."""

    codes: ArrayLike
    names: Sequence[str]


Readings = Mapping[str, ArrayLike | Words | str]
"""By name, a value for each candidate, or one for them all."""


@dataclass(frozen=True)
class Candidates:
    """Those that have reached some part of a rule."""

    readings: Readings
    noise: Callable[[Floats, Floats], Floats]
    rows: Whole
    arguments: tuple[Floats, ...] = ()
    """Of the helper rule in hand, with a value for each of `rows`."""

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, is_kept: Flags) -> Self:
        return replace(self, rows=self.rows[is_kept], arguments=tuple(values[is_kept] for values in self.arguments))

    def numbers(self, name: str) -> Floats:
        return self._of_rows(self.readings[name]).astype(float, copy=False)

    def passes(self, name: str, test: Callable[[str], bool]) -> Flags:
        """Tests each different text once."""
        words = self.readings[name]
        if not isinstance(words, Words):
            return np.full(len(self), test(str(words)))
        return np.array([*map(test, words.names)], bool)[self._of_rows(words.codes)]

    def _of_rows(self, values: object) -> Whole:
        array = np.asarray(values)
        return array[self.rows] if array.ndim else np.full(len(self), array)
