"""What `check` tells a designer of a text grammar: how many results, where the variety is, and what can be paired."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from math import log2
from typing import Any, NotRequired, Self

from typing_extensions import TypedDict

from bocage.core.errors import LimitExceeded
from bocage.language.report import Report
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.binding.variant import Variant
from bocage.quests.campaigns.reach import Reach
from bocage.quests.compile.lint import used_rules
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.results import quest_of
from bocage.quests.expand.expander import Expander, Guide
from bocage.quests.rules.aliases import leaves
from bocage.quests.rules.graphs import reachable
from bocage.quests.rules.program import CompiledAlternative, CompiledRule, Pairing
from bocage.quests.rules.sizes import can_finish

_SAMPLES = 200
_MOST_SAMPLED_STEPS = 20_000
_MOST_PAIRS_LISTED = 10_000
_MOST_FITS_LISTED = 100_000


class UnreachableAlternative(TypedDict):
    """An alternative that no result has, under these parameters."""

    rule: str
    text: str
    line: int
    column: int
    reason: str


class Variety(TypedDict):
    """The bits of surprise that a rule's choices add to a result, on average, and their share of all."""

    rule: str
    bits: float
    share: float


class PairingAnalysis(TypedDict):
    """The pairs of picks that a pairing allows. `pairs` has the first 10,000 of the `allowed`.

    `fits` has a row for each of the `leaders`, with the positions of its `followers`, until 100,000 are listed.
    """

    leader: str
    follower: str
    line: int
    allowed: int
    pairs: list[list[str]]
    leaders: list[str]
    followers: list[str]
    fits: list[list[int]]


class TextAnalysis(TypedDict):
    """`results` is a decimal string. It is null when the grammar is `endless`, or too hard to count."""

    results: str | None
    exact: bool
    endless: bool
    unreachable_rules: list[str]
    unreachable_alternatives: list[UnreachableAlternative]
    variety: list[Variety]
    pairings: list[PairingAnalysis]
    ungranted_facts: NotRequired[list[str]]


def analyse(deriver: Deriver, report: Report) -> TextAnalysis:
    """Raises if the grammar has no result, or if one of a sample of them runs into a mistake."""
    variant = deriver.variant
    variety = _variety(deriver)
    reasons: dict[CompiledAlternative, str] = {}
    pairings = [_pairs(deriver, pairing, reasons, report) for pairing in variant.program.pairings]
    ungranted = _ungranted_facts(deriver, reasons, report) if variant.program.reads_facts else None
    reached = _reached(deriver, reasons)
    results, exact, endless = _count(deriver, reached, report)
    own = [rule for rule in variant.rules if not rule.at.within and not rule.implied]
    analysis = TextAnalysis(
        results=results,
        exact=exact,
        endless=endless,
        unreachable_rules=[rule.name for rule in own if rule.index not in reached],
        unreachable_alternatives=[
            UnreachableAlternative(
                rule=rule.name, text=one.label, line=one.at.line, column=one.at.column, reason=reasons[one]
            )
            for rule in own
            for one in rule.alternatives()
            if rule.index in reached and one in reasons
        ],
        variety=variety,
        pairings=pairings,
    )
    if ungranted is not None:
        analysis["ungranted_facts"] = ungranted
    return analysis


def _ungranted_facts(deriver: Deriver, reasons: dict[CompiledAlternative, str], report: Report) -> list[str]:
    """Those that are read, and that no campaign makes true. Adds to `reasons` the alternatives that need one."""
    variant = deriver.variant
    reach = Reach(deriver, [*(call.rule for call in deriver.root.leaf.calls()), *variant.program.fields])
    for clause in reach.shut:
        needed = next(either for either in clause.facts_needed if not any(map(reach.may_hold, either)))
        reason = f"No campaign reaches it: it needs `{'` or `'.join(map(reach.spelled, needed))}`."
        reasons |= dict.fromkeys(clause.alternatives, reason)
    never = [pattern for rule in variant.rules for pattern in rule.controls.facts if not reach.may_hold(pattern)]
    for pattern in never:
        message = f"Nothing that a campaign can reach grants `{reach.spelled(pattern)}`."
        report.warn(
            pattern.at, "never-granted", message, "Add a `grant`. If the game sets it, check with it in `facts`."
        )
    return sorted(set(map(reach.spelled, never)))


def _count(deriver: Deriver, reached: set[int], report: Report) -> tuple[str | None, bool, bool]:
    try:
        total = deriver.counter.total(deriver.root)
    except LimitExceeded as refusal:
        at = deriver.root.leaf.at
        report.warn(
            at, "not-counted", "The results are too hard to count.", f"Only `weighted` will work. {refusal.detail}"
        )
        return None, False, False
    if total is None:
        return None, True, True
    rules = deriver.variant.rules
    in_quest = used_rules(rules, (call.rule for call in deriver.root.leaf.calls())) & reached
    bounded = any(rules[index].distinct for index in in_quest) or deriver.counter.longest > deriver.max_steps
    return f"{Decimal(total):f}", not bounded, False  # `str` refuses a number of over 4,300 digits.


class _Surprise:
    """Follows another guide, and adds up the entropy of each choice under the rule that makes it."""

    def __init__(self) -> None:
        self.bits: dict[int, float] = {}

    def following(self, guide: Guide) -> Self:
        """Starts afresh, as an attempt that ran into a dead end is no result."""
        self.bits, self._guide = defaultdict(float), guide
        return self

    def option(self, pool: Pool, blocked: list[int], arguments: Sequence[Any], at: Expander) -> Option:
        chosen = self._guide.option(pool, blocked, arguments, at)
        self.bits[chosen.levels[0].rule.index] += pool.entropy(blocked)
        return chosen

    def number(self, low: int, count: int, at: Expander) -> int:
        self.bits[at.frames[-1][0].leaf.rule] += log2(count)
        return self._guide.number(low, count, at)

    def entry(self, count: int, at: Expander) -> int:
        self.bits[at.frames[-1][0].leaf.rule] += log2(count)
        return self._guide.entry(count, at)


def _variety(deriver: Deriver) -> list[Variety]:
    """Estimated from a fixed sample of weighted results, which works for an endless grammar too."""
    bits: dict[int, float] = defaultdict(float)
    samples = steps = 0
    surprise = _Surprise()
    while samples < _SAMPLES and steps < _MOST_SAMPLED_STEPS:
        scope = deriver.watched(samples, surprise.following)
        for index, own in surprise.bits.items():
            bits[index] += own
        steps += deriver.expander.steps
        quest_of(deriver, scope, samples)
        deriver.renew_effort()
        samples += 1
    total, rules = sum(bits.values()), deriver.variant.rules
    ranked = sorted((item for item in bits.items() if item[1] > 0), key=lambda item: (-round(item[1], 6), item[0]))
    return [
        Variety(rule=rules[index].name, bits=round(own / samples, 3), share=round(own / total, 4))
        for index, own in ranked
    ]


def _pairs(
    deriver: Deriver, pairing: Pairing, reasons: dict[CompiledAlternative, str], report: Report
) -> PairingAnalysis:
    variant = deriver.variant
    leader, follower = variant.rules[pairing.leader], variant.rules[pairing.follower]
    leaders, followers = list(leaves(variant.rules, leader.index)), list(leaves(variant.rules, follower.index))
    pairs: list[list[str]] = []
    fits: list[list[int]] = []
    allowed, fitted = 0, set[CompiledAlternative]()
    for ours, tags in leaders:
        deriver.budget.spend(len(followers))
        row = [at for at, (_, theirs) in enumerate(followers) if pairing.fits(tags, theirs, variant.parameters)]
        fitting = [followers[at][0] for at in row]
        fits += [row] if allowed < _MOST_FITS_LISTED else []
        allowed += len(fitting)
        fitted.update(fitting)
        pairs += [[ours.label, theirs.label] for theirs in fitting[: _MOST_PAIRS_LISTED - len(pairs)]]
        if not fitting:
            message = f"No `{follower.name}` fits `{ours.label}`, so no result with a `{follower.name}` has it."
            report.warn(ours.at, "fits-nothing", message, f"Add one that fits; see line {pairing.at.line}.")
    for theirs in dict.fromkeys(one for one, _ in followers if one not in fitted):
        if theirs.rule == follower.index:  # One further down may be drawn by another way.
            reasons[theirs] = f"No `{leader.name}` fits it."
        message = f"No `{leader.name}` fits `{theirs.label}`, so it is never the `{follower.name}`."
        report.warn(theirs.at, "fits-nothing", message, f"Change its tags, or the pairing on line {pairing.at.line}.")
    return PairingAnalysis(
        leader=leader.name,
        follower=follower.name,
        line=pairing.at.line,
        allowed=allowed,
        pairs=pairs,
        leaders=[one.label for one, _ in leaders],
        followers=[one.label for one, _ in followers],
        fits=fits,
    )


def _reached(deriver: Deriver, reasons: dict[CompiledAlternative, str]) -> set[int]:
    """The rules that some result may use. Adds to `reasons` the alternatives that none can."""
    variant = deriver.variant
    finishes = can_finish(variant.rules, variant.may_offer)

    def uses(index: int) -> list[int]:
        rule = variant.rules[index]
        _rule_out(variant, rule, finishes, reasons)
        called = [call.rule for one in rule.alternatives() if one not in reasons for call in one.calls()]
        return [*called, *rule.depends_on()]

    return reachable([*(call.rule for call in deriver.root.leaf.calls()), *variant.program.fields], uses)


def _rule_out(
    variant: Variant, rule: CompiledRule, finishes: list[bool], reasons: dict[CompiledAlternative, str]
) -> None:
    offered = set(variant.may_offer(rule))
    for one in rule.alternatives():
        stuck = [
            call.rule
            for call in one.calls()
            if not (finishes[call.rule] or call.tags_only or variant.rules[call.rule].pushed)
        ]
        if one not in offered or one.weight == 0:
            reasons[one] = "Its guard does not hold, or its weight is 0."
        elif stuck:
            reasons[one] = f"`{variant.rules[stuck[0]].name}` cannot be completed."
