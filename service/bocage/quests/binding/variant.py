"""A program under one request's parameters, pins and rules. It builds each pool when it is first needed."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from math import lcm
from typing import Any

from bocage.core.collector import no_collections
from bocage.core.context import Budget
from bocage.core.errors import InvalidGrammar
from bocage.core.trampoline import Recursion, run
from bocage.language.expressions import Parameters
from bocage.language.values import NO_TAGS, Tags, tags_of
from bocage.quests.binding.narrowing import PairingFilter
from bocage.quests.binding.offers import FactsRead, Offer, offer_of
from bocage.quests.binding.overrides import Pin
from bocage.quests.binding.plans import DrawPlan, plan_for
from bocage.quests.binding.pools import AliasStep, Option, Pool
from bocage.quests.binding.slots import Slots
from bocage.quests.rules.aliases import inner_rule, is_constrained, kept_below
from bocage.quests.rules.graphs import reachable
from bocage.quests.rules.program import NO_RULE, CallOp, CompiledAlternative, CompiledRule, Need, Program

_MOST_POOLED = 2_000_000
_BYTES_A_RULE, _BYTES_POOLED, _OPTION_IN_POOLED = 400, 16, 25

_Key = tuple[Any, ...]
_Way = tuple[CompiledAlternative, tuple[AliasStep, ...], Fraction, FactsRead]


class Variant:
    def __init__(
        self, program: Program, parameters: Parameters, rules: list[CompiledRule], pins: Mapping[int, Pin]
    ) -> None:
        self.program = program
        self.parameters = parameters
        self.rules = rules
        self.pins = pins
        self.slots = Slots(rules, pins)
        self.plans: list[DrawPlan | None] = [None] * len(rules)
        self.plain: list[Pool | None] = [None] * len(rules)
        """The pool of each rule that has been found to need no bookkeeping at all."""
        self.surveys: dict[Any, Any] = {}
        self.has_parts = any(rule.scope for rule in rules)
        self.results_asked = 0
        self.runners: list[Any] = []
        """The kernel's `BatchRunner`, once there is one, while no request has it."""
        self.runner_bytes = 0
        self._pools: dict[_Key, Pool] = {}
        self._by_offer: dict[_Key, Pool] = {}
        self._narrowers: dict[_Key, PairingFilter] = {}
        self._merged: dict[tuple[Tags, Tags], Tags] = {}
        self._roots: dict[tuple[int, ...], Option] = {}
        self._pooled = 0
        self.facts: Container[str] = ()
        self.without_facts: Variant | None = None
        """For one that `under` has made, the variant that it shares all else with."""

        stands_for: dict[int, list[int]] = {}
        for alternative in (one for rule in rules for one in rule.alternatives() if one.alias is not None):
            stands_for.setdefault(alternative.alias or 0, []).append(alternative.rule)
        tagged = (rule.index for rule in rules if any(one.tags.values for one in rule.alternatives()))
        self.listed = reachable(tagged, lambda index: stands_for.get(index, ()))
        """The rules that are listed in `picks`."""
        self.listed |= {rule.index for rule in rules if rule.keep or rule.follows} | set(pins)
        self._recorded = self.listed | set(program.identity)
        constrained = [rule.index for rule in rules if is_constrained(rule) or rule.index in pins]
        self.stood_for = kept_below(rules, constrained)
        """The kept rules that a constrained rule stands for."""
        self._descending = {*constrained, *self.stood_for}

    @property
    def footprint(self) -> int:
        """Roughly, its bytes."""
        pooled = (self._pooled + len(self._merged) * _OPTION_IN_POOLED) * _BYTES_POOLED
        return len(self.rules) * _BYTES_A_RULE + pooled + self.runner_bytes

    def under(self, facts: Container[str]) -> "Variant":
        """The same, with these facts true. Only the pools that facts bear on are its own."""
        if not self.program.reads_facts:
            return self
        own = copy(self)
        own.without_facts, own.facts = self.without_facts or self, facts
        own._pools, own._by_offer, own._narrowers, own._pooled = {}, {}, {}, 0
        return own

    def plan(self, index: int) -> DrawPlan:
        plan = self.plans[index]
        if plan is None:
            descends = index in self._descending
            plan = self.plans[index] = plan_for(self.rules[index], self.rules, self.slots, descends=descends)
        return plan

    def root(self, *starts: int) -> Option:
        """The option that expands these rules in turn."""
        if starts not in self._roots:
            calls = tuple(CallOp(index, self.rules[index].at) for index in starts)
            self._roots[starts] = Option(CompiledAlternative(NO_RULE, calls[0].at, "", NO_TAGS, calls), ())
        return self._roots[starts]

    def pool(self, plan: DrawPlan, arguments: Sequence[Any], slots: Sequence[Any], budget: Budget) -> Pool:
        """What a rule offers, given its arguments and the picks so far. `distinct` may block some of it."""
        if self.without_facts and not plan.reads_facts:
            return self.without_facts.pool(plan, arguments, slots, budget)
        known: list[Any] = [plan]
        for position, need in plan.arguments_read:
            known.append(_essence(arguments[position], need))
        for slot, need in plan.shapers:
            known.append(slots[slot].tags if need is Need.TAGS else _essence(slots[slot], need))
        shaping = len(known)
        for slot in plan.leaders:
            known.append(slots[slot].tags)
        key = tuple(known)
        return self._pools.get(key) or self._new_pool(key, key[:shaping], arguments, slots, budget)

    def may_offer(self, rule: CompiledRule) -> Iterable[CompiledAlternative]:
        """The alternatives that the parameters alone do not rule out."""
        if not rule.controls.varies:
            try:
                return [alternative for alternative, _, _ in offer_of(rule, (), self.parameters, ())]
            except InvalidGrammar:
                pass  # It is raised again if the rule is ever reached.
        return rule.alternatives()

    def merged(self, outer: Tags, inner: Tags) -> Tags:
        """`outer.over(inner)`, as the same object each time, since tags are compared by identity."""
        if not inner.values:
            return outer
        if (outer, inner) not in self._merged:
            self._merged[outer, inner] = outer.over(inner)
        return self._merged[outer, inner]

    def _new_pool(
        self, key: _Key, shaping: _Key, arguments: Sequence[Any], slots: Sequence[Any], budget: Budget
    ) -> Pool:
        budget.spend(0)
        if self._pooled > _MOST_POOLED:
            self._pools, self._by_offer, self._narrowers, self._merged, self._pooled = {}, {}, {}, {}, 0
        plan: DrawPlan = key[0]
        narrower = self._narrowers.get(shaping)
        if narrower is None:
            with no_collections():
                pool = self.unnarrowed(plan, arguments, slots, budget)
            if plan.leaders:
                narrower = self._narrowers[shaping] = PairingFilter(pool, self.slots.kept, self.parameters)
                self._pooled += pool.size * _OPTION_IN_POOLED
            elif len(key) == 1 and not plan.rule.arity and self._is_plain(plan, pool):
                self.plain[plan.rule.index] = pool
        if narrower:
            pool = narrower.narrowed(slots)
        self._pools[key] = pool
        texts = sum(len(part[0]) for part in key if type(part) is tuple and part and isinstance(part[0], str))
        self._pooled += 4 * _OPTION_IN_POOLED + pool.size + texts // _BYTES_POOLED
        return pool

    def _is_plain(self, plan: DrawPlan, pool: Pool) -> bool:
        untracked = plan.stack is None and not plan.descends and not plan.reads_facts
        return untracked and pool.size > 0 and not any(option.ending for option in pool.options)

    def unnarrowed(self, plan: DrawPlan, arguments: Sequence[Any], slots: Sequence[Any], budget: Budget) -> Pool:
        """What a rule would offer if it followed no leader."""
        offered = self._offered_with(plan.rule, arguments, slots)
        # Most arguments only choose a clause, so that many of them share a few pools. An inner rule may differ, though.
        if plan.descends or not plan.rule.controls.registers:
            return self._pool_of(self._ways(plan, offered, slots, budget))
        if (key := (plan, *offered)) not in self._by_offer:
            self._by_offer[key] = self._pool_of(self._ways(plan, offered, slots, budget))
        return self._by_offer[key]

    def _offered_with(self, rule: CompiledRule, arguments: Sequence[Any], slots: Sequence[Any]) -> Offer:
        registers = [*arguments, *(slots[self.slots.kept[index]] for index in rule.consults)]
        return offer_of(rule, registers, self.parameters, self.facts)

    def _ways(self, plan: DrawPlan, offer: Offer, slots: Sequence[Any], budget: Budget) -> list[_Way]:
        """Each last alternative that an offer stands for, with the way down to it and its share of the odds."""
        room = budget.limits.max_alternatives

        def ways_down(rule: CompiledRule, offered: Offer, path: frozenset[int]) -> Recursion[list[_Way]]:
            nonlocal room
            odds = _odds(offered)
            ways: list[_Way] = []
            for alternative, weight, read in offered:
                inner = inner_rule(self.rules, alternative) if plan.descends else None
                if inner is None or inner.index in path:
                    ways.append((alternative, (AliasStep(rule, alternative.tags),), odds[weight], read))
                elif inner.keep:
                    tags = alternative.tags.over(slots[self.slots.kept[inner.index]].tags)
                    ways.append((alternative, (AliasStep(rule, tags),), odds[weight], read))
                else:
                    inner_ways = yield ways_down(inner, self._offered_with(inner, (), slots), path | {inner.index})
                    for leaf, below, share, inner_read in inner_ways:
                        top = AliasStep(rule, alternative.tags.over(below[0].tags))
                        ways.append((leaf, (top, *below), odds[weight] * share, read + inner_read))
                        room -= 1 + len(below) // 16
                    if room < 0:
                        cause = f"`{plan.rule.name}` stands for too many alternatives."
                        raise budget.limits.refusal("max_alternatives", cause, plan.rule.at)
                    budget.spend(0)
            return ways

        return run(ways_down(plan.rule, offer, frozenset([plan.rule.index])))

    def _pool_of(self, ways: list[_Way]) -> Pool:
        shares = {id(share): share for _, _, share, _ in ways}  # Most are one object, and a fraction is slow to hash.
        scale = lcm(*{share.denominator for share in shares.values()})
        weights = {key: share.numerator * scale // share.denominator for key, share in shares.items()}
        allowed = [way for way in ways if all(map(self._meets_pin, way[1]))] if self.pins else ways
        pool = Pool([self._option(way, weights[id(way[2])]) for way in allowed])
        self._pooled += pool.size * _OPTION_IN_POOLED
        return pool

    def _meets_pin(self, level: AliasStep) -> bool:
        return level.rule.index not in self.pins or self.pins[level.rule.index].matches(level.tags)

    def _option(self, way: _Way, weight: int) -> Option:
        leaf, down, _, facts_read = way
        option = Option(leaf, down, weight)
        option.facts_read = facts_read
        for level in down:
            index = level.rule.index
            option.marks += (self.slots.distinct[index],) if level.rule.distinct else ()
            option.meets += (self.slots.pin[index],) if index in self.pins else ()
            option.picks += (level,) if index in self._recorded else ()
        option.finish_building()
        return option


def _odds(offered: Offer) -> dict[float, Fraction]:
    """The exact share that each weight has. Fractions are slow, and most rules have only one weight."""
    counts = Counter(weight for _, weight, _ in offered)
    exact = {weight: Fraction(weight) for weight in counts}
    total = sum(share * counts[weight] for weight, share in exact.items())
    return {weight: share / total for weight, share in exact.items()}


def _essence(value: Any, need: Need) -> Any:
    """As much of a value as a guard or a weight can tell."""
    if need is Need.TAGS:
        return tags_of(value)
    return (str(value), tags_of(value)) if isinstance(value, str) else value
