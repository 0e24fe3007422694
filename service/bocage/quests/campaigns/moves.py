"""What one quest can do to the facts, told from the grammar alone: the actions of a STRIPS planning problem.

It leaves out whatever it cannot follow, and only so that more seems possible. Every quest is one of the moves.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from bocage.core.errors import InvalidGrammar
from bocage.language.expressions import Formula, holds
from bocage.language.values import phrase
from bocage.quests.campaigns.reach import Reach, Words
from bocage.quests.derive.deriver import Deriver
from bocage.quests.rules.facts import EFFECTS, fact_of, with_facts
from bocage.quests.rules.graphs import cycles, reachable
from bocage.quests.rules.program import ActOp, CallOp, CompiledAlternative, CompiledRule

_MOST_STEPS, _DEEPEST = 40_000, 50


class TooHard(Exception):
    """There is too much to go through, so nothing is known."""


class Effect(NamedTuple):
    """A `grant` or a `revoke`, with all that each of its words may be."""

    words: tuple[Words, ...]
    is_grant: bool


class Move(NamedTuple):
    read: frozenset[tuple[str, bool]] = frozenset()
    """What must be true and false before it."""
    effects: frozenset[Effect] = frozenset()
    picks: frozenset[CompiledAlternative] = frozenset()
    """Those of the kept rules that are followed."""


class _Undecided(Exception):
    """A guard has asked about a fact that the move does not yet rest on."""


class _Assumed(dict[str, bool]):
    def __contains__(self, fact: Any) -> bool:
        if (is_true := self.get(fact)) is None:
            raise _Undecided(fact)
        return is_true


class Moves:
    def __init__(self, deriver: Deriver, reach: Reach) -> None:
        """Raises `TooHard`."""
        self._rules = rules = deriver.variant.rules
        self._parameters, self._budget, self._reach = deriver.variant.parameters, deriver.budget, reach
        self._steps_left = _MOST_STEPS

        calls = {rule.index: {call.rule for call in rule.calls()} for rule in rules}
        recursive = (index for group in cycles(calls) for index in group)
        untold = reachable([*recursive, *(rule.index for rule in rules if rule.keep or rule.pushed)], calls.__getitem__)
        self.at_any_time = {
            self._effect(one, act, Move()) for index in untold for one, act in _acts(rules[index].alternatives())
        }
        """The effects inside kept and recursive rules, of which it is not told how often a quest has them."""

        callers: dict[int, list[int]] = {}
        for caller, own in calls.items():
            for called in own:
                callers.setdefault(called, []).append(caller)
        acting = (rule.index for rule in rules if rule.index not in untold and any(_acts(rule.alternatives())))
        self._followed = reachable(acting, lambda index: callers.get(index, ()))
        """The rules that lead to an effect."""
        consulted = () if any(rule.scope for rule in rules) else (rules[index].consults for index in self._followed)
        self._switches = {index for read in consulted for index in read if _is_one_word_a_quest(rules[index])}
        """The kept rules whose picks choose among those."""
        self.all = self._through(deriver.root.leaf, {Move()}, 0)

    def _through(self, alternative: CompiledAlternative, moves: set[Move], depth: int) -> set[Move]:
        for operation in alternative.operations:
            self._spend(len(moves))
            if isinstance(operation, CallOp) and (operation.rule in self._followed or operation.rule in self._switches):
                moves = self._expand(self._rules[operation.rule], moves, depth + 1)
            elif isinstance(operation, ActOp) and operation.action in EFFECTS:
                moves = {
                    one._replace(effects=one.effects | {self._effect(alternative, operation, one)}) for one in moves
                }
        return moves

    def _expand(self, rule: CompiledRule, moves: set[Move], depth: int) -> set[Move]:
        if depth > _DEEPEST:
            raise TooHard
        after = {move for move in moves if rule.keep and self._pick(move, rule.index) is not None}
        moves = moves - after
        for index in rule.consults if moves else ():
            moves = self._expand(self._rules[index], moves, depth + 1) if index in self._switches else moves
        for clause in rule.clauses:
            open_ones = self._where(rule, clause.guard, True, moves) if not clause.otherwise else moves
            for other in rule.clauses if clause.otherwise else ():
                open_ones = open_ones if other.otherwise else self._where(rule, other.guard, False, open_ones)
            for one in clause.alternatives if open_ones else ():
                self._spend(len(open_ones))
                if rule.keep:
                    after |= {move._replace(picks=move.picks | {one}) for move in open_ones}
                else:
                    after |= self._through(one, open_ones, depth)
        return after

    def _where(self, rule: CompiledRule, guard: Formula | None, wanted: bool, moves: set[Move]) -> set[Move]:
        """The moves, split by the facts that a guard asks about, in which it may come out as wanted."""
        if guard is None:
            return moves if wanted else set()
        found, undecided = set(), list(moves)
        while undecided:
            self._spend(1)
            move = undecided.pop()
            picks = ((rule.arity + at, self._pick(move, index)) for at, index in enumerate(rule.consults))
            registers: Any = {register: pick for register, pick in picks if pick is not None}
            try:
                if holds(guard(registers, with_facts(self._parameters, _Assumed(move.read)))) == wanted:
                    found.add(move)
            except _Undecided as asked:
                undecided += (move._replace(read=move.read | {(asked.args[0], true)}) for true in (True, False))
            except (KeyError, InvalidGrammar):  # It reads an argument, or a pick that is not followed.
                found.add(move)
        return found

    def _effect(self, alternative: CompiledAlternative, act: ActOp, move: Move) -> Effect:
        def words(register: int) -> Words:
            position = register - self._rules[alternative.rule].arity
            drawn = alternative.operations[position] if position >= 0 else None
            pick = self._pick(move, drawn.rule) if isinstance(drawn, CallOp) else None
            return self._reach.words_in(alternative, register) if pick is None else frozenset([fact_of([pick])])

        return Effect(tuple(words(register) for _, register in act.arguments), EFFECTS[act.action])

    @staticmethod
    def _pick(move: Move, index: int) -> str | None:
        return next((phrase(one.label, one.tags) for one in move.picks if one.rule == index), None)

    def _spend(self, steps: int) -> None:
        """None of the request's own work, so that a campaign that is found is found within the same limits."""
        self._budget.spend(0)
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooHard


def _acts(alternatives: Iterable[CompiledAlternative]) -> Iterator[tuple[CompiledAlternative, ActOp]]:
    steps = ((one, operation) for one in alternatives for operation in one.operations)
    return ((one, act) for one, act in steps if isinstance(act, ActOp) and act.action in EFFECTS)


def _is_one_word_a_quest(rule: CompiledRule) -> bool:
    return rule.keep == "scope" and not rule.pushed and all(one.constant is not None for one in rule.alternatives())
