"""The fewest steps in which each rule can finish."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush

from bocage.quests.rules.graphs import cycles
from bocage.quests.rules.program import CallOp, CompiledAlternative, CompiledRule

NEVER = 1 << 200
"""More steps than any number: what a rule takes that cannot finish."""

_VAST = 1 << 100


def fewest_steps(
    rules: Sequence[CompiledRule],
    offered: Callable[[CompiledRule], Iterable[CompiledAlternative]] = CompiledRule.alternatives,
    fixed: Callable[[CallOp], int | None] = lambda call: None,
    each: int = 1,
) -> list[int]:
    """Knuth's generalisation of Dijkstra's algorithm (1977).

    An expansion costs `each`, and `fixed` gives the whole cost of a call that has its own.
    """
    steps: dict[CompiledAlternative, int] = {}
    unknown: dict[CompiledAlternative, int] = {}
    waiting: defaultdict[int, list[CompiledAlternative]] = defaultdict(list)
    ready: list[tuple[int, int]] = []
    for alternative in (one for rule in rules for one in offered(rule)):
        steps[alternative], unknown[alternative] = each, 0
        for call in alternative.calls():
            if (cost := fixed(call)) is None:
                unknown[alternative] += 1
                waiting[call.rule].append(alternative)
            else:
                steps[alternative] += cost
        if not unknown[alternative]:
            heappush(ready, (steps[alternative], alternative.rule))

    fewest = [NEVER] * len(rules)
    while ready:
        cost, index = heappop(ready)
        if fewest[index] == NEVER and cost < NEVER:
            fewest[index] = min(cost, _VAST)
            for alternative in waiting[index]:
                steps[alternative] += fewest[index]
                unknown[alternative] -= 1
                if not unknown[alternative]:
                    heappush(ready, (steps[alternative], alternative.rule))
    return fewest


def can_finish(
    rules: Sequence[CompiledRule],
    offered: Callable[[CompiledRule], Iterable[CompiledAlternative]] = CompiledRule.alternatives,
) -> list[bool]:
    """Whether each rule has a way out. A name on Tracery's stack may hold text, and a tag needs no text at all."""
    fewest = fewest_steps(rules, offered, lambda call: 0 if call.tags_only or rules[call.rule].pushed else None)
    return [steps < NEVER for steps in fewest]


def endless_loops(
    rules: Sequence[CompiledRule],
    offered: Callable[[CompiledRule], Iterable[CompiledAlternative]] = CompiledRule.alternatives,
) -> list[list[CompiledRule]]:
    """The groups of rules that only ever lead back to one another. Rules that merely use them are not to blame."""
    finishes = can_finish(rules, offered)
    stuck = {rule.index: {call.rule for one in offered(rule) for call in one.calls()} for rule in rules}
    stuck = {index: called for index, called in stuck.items() if not finishes[index]}
    blamed = []
    for group in cycles(stuck):
        inside = set(group)
        if all(any(call.rule in inside for call in one.calls()) for index in group for one in offered(rules[index])):
            blamed.append([rules[index] for index in group])
    return blamed
