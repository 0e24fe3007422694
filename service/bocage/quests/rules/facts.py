"""Facts: a few words that are true of a player's game, such as `dead wolf_7`."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, NamedTuple

from bocage.core.diagnostics import Place
from bocage.language.expressions import Formula, Parameters
from bocage.language.values import Value, show, tags_of

EFFECTS = {"grant": True, "revoke": False}
"""The actions that change a fact, and what each leaves it as."""

_FACTS = "the facts"
"""Their key among the parameters. No `let` can have this name."""


class FactPattern(NamedTuple):
    """The arguments of a `has`, as far as the grammar tells: each is text, the index of a rule, or unknown."""

    words: tuple[str | int | None, ...]
    at: Place

    @property
    def subject(self) -> int | None:
        """The rule whose pick is the only word that varies."""
        varying = [word for word in self.words if not isinstance(word, str)]
        return varying[0] if len(varying) == 1 else None


class FactLog(dict[str, bool]):
    """Stands in for the facts, and notes each that is asked about."""

    def __init__(self, facts: Container[str]) -> None:
        self._facts = facts

    def __contains__(self, fact: Any) -> bool:
        return self.setdefault(fact, fact in self._facts)

    def take(self) -> tuple[tuple[str, bool], ...]:
        """What has been asked since the last time, with the answers."""
        asked = tuple(self.items())
        self.clear()
        return asked


def fact_of(values: Iterable[Value]) -> str:
    """A pick counts by its `id` tag, or else by its text."""
    return " ".join(word for value in values for word in show(tags_of(value).values.get("id", value)).split())


def with_facts(parameters: Parameters, facts: Container[str]) -> Parameters:
    extended: dict[str, Any] = {**parameters, _FACTS: facts}
    return extended


def has(words: Sequence[Formula]) -> Formula:
    def is_true(registers: Any, parameters: Any) -> bool:
        return fact_of([word(registers, parameters) for word in words]) in parameters[_FACTS]

    return is_true
