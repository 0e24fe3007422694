"""A bound on the bytes that all requests together hold in the front process."""

from typing import Self

from bocage.core.errors import QueueFull
from bocage.core.limits import Limits

FREE_BYTES = 64 << 10
"""What any request may hold uncounted, so that small ones go on while large ones are refused."""


class ByteQuota:
    def __init__(self, limits: Limits, name: str, cause: str) -> None:
        self.held = 0
        self._limits, self._name, self._cause = limits, name, cause

    def change(self, before: int, after: int) -> None:
        """A request that is alone is never refused: no later try would go better."""
        others = self.held - before
        if after > before and others and others + after > getattr(self._limits, self._name):
            raise self._limits.refusal(self._name, self._cause, kind=QueueFull)
        self.held = others + after


class QuotaShare:
    """One request's part of an allowance, which it has until the end of a `with`."""

    def __init__(self, allowance: ByteQuota) -> None:
        self._allowance = allowance
        self._size = 0

    def grow_to(self, size: int) -> None:
        if size > FREE_BYTES:
            self._allowance.change(self._size, size)
            self._size = size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._allowance.change(self._size, 0)
