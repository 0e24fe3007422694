"""What every generator is given besides its spec: its randomness, the limits, and the work that is left."""

from collections.abc import Callable
from typing import NamedTuple

from bocage.core.limits import DEFAULT_LIMITS, Limits
from bocage.core.streams import Randomness


class Budget:
    """The work that one job has left.

    `watch` is called now and then as the job runs, and may raise to call it off. It is how a caller brings in a
    clock without the generator knowing of one.
    """

    def __init__(self, limits: Limits, watch: Callable[[], None] | None = None) -> None:
        self.limits = limits
        self.work_left = limits.max_work
        self.work_remembered = 0
        """How much of the work so far is of a kind that later results may not need again."""
        self.growth_work_left = min(limits.max_growth_work, 2**62)
        """The kernels count this down themselves, in 64 bits."""
        self._watch = watch

    def spend(self, work: int) -> None:
        self.work_left -= work
        if self.work_left < 0:
            raise self.limits.refusal("max_work", "The request takes too many steps; ask for fewer results at once.")
        if self._watch:
            self._watch()

    def spend_once(self, work: int) -> None:
        """For work whose outcome is remembered."""
        self.work_remembered += work
        self.spend(work)


class Context(NamedTuple):
    randomness: Randomness
    budget: Budget

    @classmethod
    def root(cls, seed: int, key: str = "", limits: Limits = DEFAULT_LIMITS) -> "Context":
        """It gives what a request with this seed and key gives."""
        return cls(Randomness(seed, key), Budget(limits))

    @property
    def limits(self) -> Limits:
        return self.budget.limits

    def child(self, *path: str | int) -> "Context":
        """For a part that can be made alone: its streams depend only on the path to it, and it spends this budget."""
        return Context(self.randomness.child(*path), self.budget)
