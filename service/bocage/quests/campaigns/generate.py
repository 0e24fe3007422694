"""A campaign: quests in a row, their order, and the facts and the cast that they leave."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic, did_you_mean, excerpt
from bocage.core.errors import InvalidField
from bocage.core.streams import MAX_SEED
from bocage.quests.campaigns.cast import Cast, CastMember, cast_of, slots_of
from bocage.quests.campaigns.goals import GoalSearch
from bocage.quests.campaigns.playing import State, Turn, link, play
from bocage.quests.campaigns.reach import Reach
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.results import Quest
from bocage.quests.loading import TextSpec, deriver_for


@dataclass(frozen=True)
class CampaignSpec(TextSpec):
    count: int = 1
    offset: int = 0
    exclude: Collection[str] = ()
    cast: Mapping[str, Sequence[CastMember]] = field(default_factory=dict)
    goal: Sequence[str] = ()


class Campaign(NamedTuple):
    quests: list[Quest]
    next_offset: int | None
    """None when the story has ended before `count`."""
    facts: list[str]
    cast: Cast
    warnings: list[Diagnostic]


def generate_campaign(spec: CampaignSpec, context: Context) -> Campaign:
    with deriver_for(replace(spec, facts=spec.facts or frozenset()), context) as deriver:
        start = State(deriver.facts or frozenset(), slots_of(deriver, spec.cast))
        turns = _to_the_goal(spec, deriver, start) if spec.goal else _in_a_row(spec, deriver, start)
        end = turns[-1].state if turns else start
        cast = cast_of(deriver, end.slots)
    link(quests := [turn.quest for turn in turns])
    following = turns[-1].number + 1 if turns else spec.offset
    has_ended = following > MAX_SEED or (len(turns) < spec.count and not spec.goal)
    return Campaign(quests, None if has_ended else following, sorted(end.facts), cast, deriver.variant.program.warnings)


def _in_a_row(spec: CampaignSpec, deriver: Deriver, start: State) -> list[Turn]:
    if not (spec.facts or spec.cast):  # For a player who has not begun, having no quest is a mistake.
        deriver.going_on(*start).require_a_result()
    turns: list[Turn] = []
    size = 0
    for turn in islice(play(deriver, start, spec.offset, spec.exclude), spec.count):
        if turns:  # Only the last state is wanted, and each has all the facts.
            turns[-1] = turns[-1]._replace(state=start)
        turns.append(turn)
        deriver.budget.spend(len(turns) // 64)  # What `link` will take.
        deriver.budget.limits.require("max_output_bytes", size := size + len(turn.quest["text"]), "The answer's size")
    return turns


def _to_the_goal(spec: CampaignSpec, deriver: Deriver, start: State) -> list[Turn]:
    reach = Reach(deriver, [call.rule for call in deriver.root.leaf.calls()], recast=frozenset(spec.cast))
    for position, fact in enumerate(spec.goal):
        if not reach.may_be_true(fact):
            hint = did_you_mean(fact, reach.some_granted())
            message = f"Nothing that a campaign can reach grants `{excerpt(fact)}`. {hint}"
            raise InvalidField.named(f"goal.{position}", message.rstrip())
    return GoalSearch(deriver, reach, spec.goal, spec.count, spec.exclude).run(start, spec.offset)
