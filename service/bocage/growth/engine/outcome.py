"""What became of a grammar."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bocage.core.errors import LimitExceeded
from bocage.growth.tables import String


class Size(NamedTuple):
    modules: int
    segments: int


@dataclass
class Growth:
    """What became of a grammar. What it built is in its world."""

    sizes: list[Size] = field(default_factory=list)
    """Of each generation up to the last in which a rule applied, from the axiom's on."""
    string: String | None = None
    failed: int = 0
    blocked: int = 0
    cut_short: bool = False
    """Whether the world ended it."""

    def with_advice(self, refusal: LimitExceeded, most_segments: int, *, last_fits: bool) -> LimitExceeded:
        """The same refusal, with the number of iterations that would fit."""
        sizes = self.sizes if last_fits else self.sizes[:-1]
        fitting = next((number for number, size in enumerate(sizes) if size.segments > most_segments), len(sizes)) - 1
        if fitting < 0:
            return refusal
        advice = f"{fitting:,} iteration{'s' * (fitting != 1)} would fit."
        return LimitExceeded(f"{refusal.detail} {advice}", **refusal.extra, iterations_that_fit=fitting)
