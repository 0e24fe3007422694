"""The budget for finding one result."""

from bocage.core.context import Budget
from bocage.core.diagnostics import Place
from bocage.core.errors import BocageError, SearchExhausted

_WORK_A_STEP = 10


class SearchBudget:
    """Counts steps of search against a limit, which starts afresh with each result that is given."""

    def __init__(self, budget: Budget, limit: str, cause: str, at: Place) -> None:
        self._budget = budget
        self._limit = limit
        self._cause = cause
        self._at = at
        self._left = 0
        self.renew()

    def renew(self) -> None:
        self._left = getattr(self._budget.limits, self._limit)

    def spend(self, steps: int = 1, cause: str | None = None) -> None:
        self._left -= steps
        if self._left < 0:
            raise self._exhausted(cause)
        self._budget.spend_once(steps * _WORK_A_STEP)

    def foresee(self, steps: int) -> None:
        """Refuses now if these steps, which are certain to be spent, are more than are left."""
        if steps > self._left:
            raise self._exhausted()

    def _exhausted(self, cause: str | None = None) -> BocageError:
        return self._budget.limits.refusal(self._limit, cause or self._cause, self._at, SearchExhausted)
