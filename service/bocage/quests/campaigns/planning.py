"""Shows that a goal is out of reach, by a breadth-first search over the facts alone, with no quest drawn.

There are far fewer sets of facts than states, since the cast and the ids play no part. Sets of facts are bit masks.
"""

from collections.abc import Iterable, Set
from functools import reduce
from operator import or_
from typing import NamedTuple

from bocage.quests.campaigns.moves import Effect, Move, Moves, TooHard
from bocage.quests.campaigns.reach import Reach, spells
from bocage.quests.derive.deriver import Deriver
from bocage.quests.rules.facts import fact_of

_MOST_TRIES, _TRIES_A_STATE, _MOST_SPELLINGS = 4_000_000, 8, 50_000


class _Action(NamedTuple):
    read: int
    needs: int
    """Those of `read` that must be true."""
    grants: int
    revokes: int


def is_out_of_reach(deriver: Deriver, reach: Reach, start: Set[str], goal: Set[str], most: int) -> bool:
    """True is certain: no campaign of at most so many quests ends with the goal. False tells nothing."""
    try:
        moves = Moves(deriver, reach)
        facts = sorted({*goal, *(fact for move in moves.all for fact, _ in move.read)})
        bits = {fact: 1 << position for position, fact in enumerate(facts)}
        effects = moves.at_any_time.union(*(move.effects for move in moves.all))
        touched = _touched(effects, bits)
    except TooHard:
        return False

    # A fact that may or may not change is never in a guard's way, and counts for the goal once it may be granted.
    loose = _union(touched[one] for one in effects if one in moves.at_any_time or _fact(one) is None)
    for move in moves.all:
        loose |= _changed(move, touched, True) & _changed(move, touched, False)
    actions = {
        _Action(
            _union(bits[fact] for fact, _ in move.read) & ~loose,
            _union(bits[fact] for fact, is_true in move.read if is_true) & ~loose,
            _changed(move, touched, True),
            _changed(move, touched, False) & ~loose,
        )
        for move in moves.all
    }
    true = _union(bits[fact] for fact in facts if fact in start)
    true |= _union(touched[one] for one in moves.at_any_time if one.is_grant)
    return _never_reached(actions, true, _union(bits[fact] for fact in goal), most, deriver)


def _never_reached(actions: set[_Action], start: int, goal: int, most: int, deriver: Deriver) -> bool:
    seen, latest, tries = {start}, {start}, 0
    for _ in range(most):
        following: set[int] = set()
        for read, needs, grants, revokes in actions:
            deriver.budget.spend(0)
            after = [true & ~revokes | grants for true in latest if true & read == needs]
            tries += _TRIES_A_STATE * (1 + len(after)) + len(latest)
            if tries > _MOST_TRIES or any(true & goal == goal for true in after):
                return False
            following.update(after)
        if not (latest := following - seen):
            break
        seen |= latest
    return True


def _touched(effects: set[Effect], bits: dict[str, int]) -> dict[Effect, int]:
    """The facts that each effect may change."""
    touched = {one: bits.get(fact, 0) for one in effects if (fact := _fact(one)) is not None}
    vague = effects - touched.keys()
    if sum(len(one.words) for one in vague) * sum(len(fact.split()) ** 2 for fact in bits) > _MOST_SPELLINGS:
        raise TooHard
    return touched | {
        one: _union(bit for fact, bit in bits.items() if spells(one.words, fact.split())) for one in vague
    }


def _fact(effect: Effect) -> str | None:
    """The one that it changes, if that is known."""
    known = [word for choices in effect.words if choices and len(choices) == 1 for word in choices]
    return fact_of(known) if len(known) == len(effect.words) else None


def _changed(move: Move, touched: dict[Effect, int], to: bool) -> int:
    return _union(touched[one] for one in move.effects if one.is_grant == to)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
