"""A campaign's state, and the quests that can come next in it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bocage.core.errors import NothingFits
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.modes import MODES
from bocage.quests.derive.results import Quest, changes_of, id_of, quest_of
from bocage.quests.expand.derivation import Scope

_DRAWS = 40
"""After this many draws that only repeat earlier quests, the rest are gone through in order."""
_FACTS_A_STEP = 64


class State(NamedTuple):
    facts: frozenset[str]
    slots: tuple[Any, ...]
    """Those of the rules that are kept or distinct across scopes, and so across the campaign."""


class Turn(NamedTuple):
    """A quest, with the number that it was drawn by and the state that it leaves."""

    quest: Quest
    number: int
    state: State


def play(first: Deriver, state: State, number: int, excluded: Collection[str]) -> Iterator[Turn]:
    """Quests at their written odds, with no id twice, until none is left."""
    had = set(excluded)
    while turn := _next_turn(first.going_on(*state), number, had):
        yield turn
        had.add(turn.quest["id"])
        state, number = turn.state, turn.number + 1


def _next_turn(deriver: Deriver, first: int, had: Collection[str]) -> Turn | None:
    for number, scope in _candidates(deriver, first, f"No quest was found besides the {len(had):,} so far."):
        if id_of(deriver, scope) not in had:
            return Turn(quest_of(deriver, scope, number), number, state_after(deriver, scope))
    return None


def _candidates(deriver: Deriver, first: int, cause: str) -> Iterator[tuple[int, Scope]]:
    with suppress(NothingFits):
        yield from ((number, deriver.weighted(number)) for number in range(first, first + _DRAWS))
        yield from ((first + _DRAWS, scope) for scope in every_quest(deriver, deriver, cause))


def every_quest(deriver: Deriver, payer: Deriver, cause: str) -> Iterator[Scope]:
    """All that can be drawn in a state, the smallest first. Each spends some of the payer's search."""
    with suppress(NothingFits):
        for _, scope, _ in MODES["ordered"](deriver, 0):
            payer.search_effort.spend(1 + deriver.expander.steps // 4, cause)
            if scope:
                yield scope


def state_after(deriver: Deriver, scope: Scope) -> State:
    """Call it straight after the derivation."""
    slots = deriver.variant.slots
    lasting = {*slots.kept.values(), *slots.distinct.values()}
    left = [deriver.expander.slots[slot] if slot in lasting else None for slot in range(slots.scoped, slots.size)]
    facts = deriver.facts or frozenset()
    if changes := changes_of(scope):
        deriver.budget.spend(len(facts) // _FACTS_A_STEP)
        facts = facts.difference(changes).union(fact for fact, is_true in changes.items() if is_true)
    return State(facts, tuple(left))


def link(quests: Sequence[Quest]) -> None:
    """Gives each quest its `after`. Two are ordered when one changes a fact that the other reads or changes."""
    changer: dict[str, int] = {}
    readers: dict[str, list[int]] = {}
    ancestors: list[int] = []  # A bit for each quest.
    for position, quest in enumerate(quests):
        facts = quest["facts"]
        read, changed = [*facts["needs"], *facts["forbids"]], [*facts["grants"], *facts["revokes"]]
        earlier = {changer[fact] for fact in (*read, *changed) if fact in changer}
        earlier.update(reader for fact in changed for reader in readers.pop(fact, ()))
        direct, reached = [], 0
        for other in sorted(earlier, reverse=True):
            if not reached >> other & 1:
                direct.append(other)
                reached |= ancestors[other] | 1 << other
        ancestors.append(reached)
        quest["after"] = [quests[other]["id"] for other in reversed(direct)]
        changer |= dict.fromkeys(changed, position)
        for fact in read:
            readers.setdefault(fact, []).append(position)
