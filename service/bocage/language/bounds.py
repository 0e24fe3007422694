"""The limits that reading a grammar obeys."""

from typing import NamedTuple, Self

from bocage.core.diagnostics import Place
from bocage.core.errors import InvalidGrammar
from bocage.core.limits import Limits


class Bounds(NamedTuple):
    """They are part of a compiled grammar's key, so that no cache lets a grammar past a lower limit."""

    max_rules: int = Limits().max_rules
    max_nesting: int = Limits().max_nesting

    @classmethod
    def of(cls, limits: Limits) -> Self:
        return cls(limits.max_rules, limits.max_nesting)

    def require_rules(self, count: int) -> None:
        if count > self.max_rules:
            raise Limits(max_rules=self.max_rules).refusal("max_rules", f"The grammar has {count:,} rules or more.")

    def too_deep(self, at: Place, message: str, hint: str) -> InvalidGrammar:
        """It is one of the grammar's mistakes, so that the pass goes on to the others, and it names its limit too."""
        limit = Limits(max_nesting=self.max_nesting).refusal("max_nesting", hint)
        mistake = InvalidGrammar.at(at, "too-deep", message, limit.detail)
        mistake.extra = limit.extra
        return mistake


DEFAULT_BOUNDS = Bounds()
