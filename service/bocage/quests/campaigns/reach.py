"""Which facts and alternatives a campaign may come to, told from the grammar alone.

It is the delete relaxation of planning: a fact, once granted, is taken to stay. What it rules out is out for certain.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from bocage.core.errors import InvalidGrammar
from bocage.language.values import phrase
from bocage.quests.derive.deriver import Deriver
from bocage.quests.rules.aliases import kept_below, leaves
from bocage.quests.rules.facts import FactPattern, fact_of
from bocage.quests.rules.program import ActOp, CallOp, Clause, CompiledAlternative, ComputeOp

Words = frozenset[str] | None
"""What one argument of a fact can be. None is anything."""

_MOST_SPELLED, _MOST_WORDS = 200, 24


class Reach:
    def __init__(self, deriver: Deriver, starts: list[int], *, recast: frozenset[str] = frozenset()) -> None:
        """`recast` names the rules whose picks the request brings, which may be anything."""
        self._variant, self._budget, self._facts = deriver.variant, deriver.budget, deriver.facts or frozenset()
        self._recast = {rule.index for rule in self._variant.rules if rule.name in recast}
        self._words: dict[int, Words] = {}
        self._grants: set[tuple[Words, ...]] = set()
        self.shut: list[Clause] = []
        """The clauses whose guards need a fact that no campaign makes true."""
        reached, unvisited = set(), list(starts)
        while unvisited or self._open_more(unvisited):
            if unvisited and (index := unvisited.pop()) not in reached:
                reached.add(index)
                self.shut += self._variant.rules[index].clauses
                unvisited += self._variant.rules[index].depends_on()

    def may_be_true(self, fact: str) -> bool:
        words = fact.split()
        self._budget.spend(len(self._grants) * len(words))
        return fact in self._facts or len(words) > _MOST_WORDS or any(spells(one, words) for one in self._grants)

    def some_granted(self) -> list[str]:
        """For a hint: facts that are granted in so many words."""
        grants = sorted([sorted(words or ()) for words in grant] for grant in self._grants)[:_MOST_SPELLED]
        return [fact_of(words) for grant in grants for words in islice(product(*grant), _MOST_WORDS)]

    def may_hold(self, pattern: FactPattern) -> bool:
        choices = [self._of_rule(word) if isinstance(word, int) else word and [word] for word in pattern.words]
        if not all(choices):
            return True
        spelled = list(islice(product(*(choice or () for choice in choices)), _MOST_SPELLED))
        return len(spelled) == _MOST_SPELLED or any(self.may_be_true(fact_of(words)) for words in spelled)

    def spelled(self, pattern: FactPattern) -> str:
        rules = self._variant.rules
        return " ".join(f"{{{rules[one].name}}}" if isinstance(one, int) else one or "…" for one in pattern.words)

    def _open_more(self, unvisited: list[int]) -> bool:
        waiting, self.shut = self.shut, []
        for clause in waiting:
            if all(any(map(self.may_hold, either)) for either in clause.facts_needed):
                for alternative in clause.alternatives:
                    self._grants.update(self._granted(alternative))
                    unvisited += (call.rule for call in alternative.calls())
            else:
                self.shut.append(clause)
        return len(self.shut) < len(waiting)

    def _granted(self, alternative: CompiledAlternative) -> Iterator[tuple[Words, ...]]:
        for operation in alternative.operations:
            if isinstance(operation, ActOp) and operation.action == "grant":
                yield tuple(self.words_in(alternative, register) for _, register in operation.arguments)

    def words_in(self, alternative: CompiledAlternative, register: int) -> Words:
        position = register - self._variant.rules[alternative.rule].arity
        operation = alternative.operations[position] if position >= 0 else None
        if isinstance(operation, CallOp):
            return self._of_rule(operation.rule)
        if isinstance(operation, ComputeOp) and not operation.reads.registers:
            with suppress(InvalidGrammar):
                return frozenset([fact_of([operation.formula((), self._variant.parameters)])])
        return None

    def _of_rule(self, index: int) -> Words:
        if index not in self._words:
            picks = list(leaves(self._variant.rules, index))
            known = all(
                leaf.constant is not None or ("id" in tags.values and not _passes_up(leaf)) for leaf, tags in picks
            )
            known = known and not (self._recast and self._recast & {index, *kept_below(self._variant.rules, [index])})
            self._words[index] = frozenset(fact_of([phrase(one.label, tags)]) for one, tags in picks) if known else None
        return self._words[index]


def _passes_up(alternative: CompiledAlternative) -> bool:
    """Whether its text is one inner pick's, whose own `id` would win."""
    last = alternative.operations[-1]
    return not (isinstance(last, ComputeOp) and last.makes_text)


def spells(grant: tuple[Words, ...], words: list[str]) -> bool:
    ends = {0}
    for choices in grant:
        spans = ((start, end) for start in ends for end in range(start, len(words) + 1))
        ends = {end for start, end in spans if choices is None or " ".join(words[start:end]) in choices}
    return len(words) in ends
