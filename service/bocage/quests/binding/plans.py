"""What must be drawn before a rule, and which of those picks decide what it offers."""

from collections.abc import Sequence
from dataclasses import dataclass

from bocage.language.values import NO_TAGS
from bocage.quests.binding.pools import Option
from bocage.quests.binding.slots import Slots
from bocage.quests.rules.aliases import drawn_first, levels
from bocage.quests.rules.program import CallOp, CompiledAlternative, CompiledRule, Need


@dataclass(slots=True, eq=False)
class DrawPlan:
    """What expanding one rule involves."""

    rule: CompiledRule
    kept: int | None
    stack: int | None
    descends: bool
    """Whether its choice is made among the last alternatives that it stands for."""
    blocks: bool
    """Whether `distinct` can rule out some of its options."""
    needs: tuple[int, ...]
    """The slots of the kept rules that are drawn first."""
    leaders: tuple[int, ...]
    """Those of them that only narrow the pool."""
    shapers: tuple[tuple[int, Need], ...]
    """Those of them that shape the pool before it is narrowed."""
    arguments_read: tuple[tuple[int, Need], ...]
    reads_facts: bool
    entry: Option
    """Draws what is needed, and then the rule."""


def plan_for(rule: CompiledRule, rules: Sequence[CompiledRule], slots: Slots, *, descends: bool) -> DrawPlan:
    first = drawn_first(rules, rule.index, descends)
    inner = [rules[index] for index in levels(rules, rule.index)] if descends else [rule]
    own = [level for level in inner if level is rule or not level.keep]
    leaders = {pairing.leader for level in own for pairing in level.follows}
    shapers = {
        *(index for level in own for index in level.consults),
        *(level.index for level in inner if level.keep and level is not rule),
    }
    peeks = [CallOp(index, rule.at, tags_only=True) for index in first]
    entry = CompiledAlternative(
        rule.index, rule.at, "", NO_TAGS, (*peeks, CallOp(rule.index, rule.at, tuple(range(rule.arity))))
    )
    kept = slots.kept
    return DrawPlan(
        rule,
        kept.get(rule.index),
        slots.stack.get(rule.index),
        descends,
        blocks=any(level.distinct for level in own),
        needs=tuple(kept[index] for index in first),
        leaders=tuple(kept[index] for index in first if index in leaders),
        shapers=tuple((kept[one], slots.consulted.get(kept[one], Need.TAGS)) for one in first if one in shapers),
        arguments_read=tuple(read for read in rule.controls.registers.items() if read[0] < rule.arity),
        reads_facts=any(level.controls.facts for level in own),
        entry=Option(entry, ()),
    )
