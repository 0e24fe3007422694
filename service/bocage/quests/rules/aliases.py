"""An alternative that is just another rule's name stands for that rule's alternatives.

Where a pick is constrained (paired, distinct or pinned), the choice is made once, among the last alternatives. The
descent stops at a kept rule, whose one pick is the only thing that it stands for, and does not go on out of a scope
rule, whose picks belong to another scope.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from bocage.language.values import Tags
from bocage.quests.rules.graphs import reachable
from bocage.quests.rules.program import CompiledAlternative, CompiledRule

_MOST_PATHS = 200_000


def is_constrained(rule: CompiledRule) -> bool:
    return rule.leads or bool(rule.follows) or rule.distinct is not None


def inner_rule(rules: Sequence[CompiledRule], alternative: CompiledAlternative) -> CompiledRule | None:
    """The rule that this alternative stands for."""
    if alternative.alias is None or rules[alternative.rule].scope or rules[alternative.alias].pushed:
        return None
    return rules[alternative.alias]


def _inner_rules(rules: Sequence[CompiledRule], index: int) -> Iterator[int]:
    return (inner.index for one in rules[index].alternatives() if (inner := inner_rule(rules, one)))


def kept_below(rules: Sequence[CompiledRule], tops: Iterable[int]) -> set[int]:
    """The kept rules that any of these stand for, however far down."""
    below = reachable((inner for top in tops for inner in _inner_rules(rules, top)), partial(_inner_rules, rules))
    return {index for index in below if rules[index].keep}


def levels(rules: Sequence[CompiledRule], top: int) -> set[int]:
    """A rule, all that it stands for, and the kept rules at which that stops."""
    return reachable([top], lambda index: _inner_rules(rules, index) if index == top or not rules[index].keep else ())


def drawn_first(rules: Sequence[CompiledRule], top: int, descends: bool) -> list[int]:
    """The kept rules whose picks decide what a rule offers, by name, so that the order of the file does not matter."""
    needed: set[int] = set()
    for index in levels(rules, top) if descends else [top]:
        if index != top and rules[index].keep:
            needed.add(index)
        else:
            needed.update(rules[index].depends_on())
    return sorted(needed, key=lambda index: rules[index].name)


def leaves(rules: Sequence[CompiledRule], top: int) -> Iterator[tuple[CompiledAlternative, Tags]]:
    """Every last alternative that a rule may come to, whatever the guards say, with its tags from all the levels."""
    unvisited: list[tuple[CompiledAlternative, Tags, frozenset[int]]] = []

    def descend(rule: CompiledRule, above: Tags | None, path: frozenset[int]) -> None:
        for one in reversed(list(rule.alternatives())):
            unvisited.append((one, above.over(one.tags) if above else one.tags, path))

    descend(rules[top], None, frozenset([top]))
    for _ in range(_MOST_PATHS):
        if not unvisited:
            return
        alternative, tags, path = unvisited.pop()
        inner = inner_rule(rules, alternative)
        if inner and inner.index not in path:
            descend(inner, tags, path | {inner.index})
        else:
            yield alternative, tags
