"""What an expansion leaves behind: its scopes, with their picks and steps, and its tree."""

from dataclasses import dataclass, field
from typing import Any

from bocage.quests.binding.pools import Option
from bocage.quests.rules.program import ActOp, CompiledRule


class Scope:
    """What a quest, or one of its parts, is made of."""

    __slots__ = ("node", "outer", "own_slots", "parts", "picks", "rule", "steps", "steps_paid_for", "text")

    def __init__(self, rule: CompiledRule | None = None, outer: "Scope | None" = None) -> None:
        self.rule = rule
        self.outer = outer
        self.text = ""
        self.picks: dict[int, list[str]] = {}
        self.steps: list[tuple[ActOp, list[Any]]] = []
        """Each action, its inner scopes' too, with the registers that hold its arguments."""
        self.steps_paid_for = False
        self.parts: list[Scope] = []
        self.own_slots: list[Any] = []
        """Its own slots, while an inner scope has them and once it has ended."""
        self.node: Expansion | None = None


@dataclass(slots=True)
class Expansion:
    """One expansion, in the derivation."""

    option: Option
    text: str = ""
    children: list["Expansion | tuple[CompiledRule, str]"] = field(default_factory=list)
    """Expansions, and the rules whose earlier text was repeated."""
