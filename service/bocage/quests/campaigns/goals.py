"""Searches for a campaign that ends with some facts true.

Campaigns are first played at the written odds, since those read as the writer meant. If none of them will do, a
breadth-first search goes through every quest in every state, so a goal that can be reached within the budget is.
Both are slow to give up, so on the way the facts alone are searched, which shows most impossible goals to be so.
"""

from collections.abc import Collection, Hashable, Sequence
from itertools import islice

from bocage.core.diagnostics import listing
from bocage.core.errors import BocageError, NothingFits
from bocage.language.values import tags_of
from bocage.quests.campaigns.planning import is_out_of_reach
from bocage.quests.campaigns.playing import State, Turn, every_quest, play, state_after
from bocage.quests.campaigns.reach import Reach
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.results import id_of, quest_of

_PLAYS, _NUMBERS_A_PLAY = 200, 10_000
_SHORTEST_PLAY = 40
"""A play may run past `count`, since the quests that the goal does not need can be left out."""
_MOST_PLAYED, _MOST_REPLAYS = 2500, 4
_PLAYED_BEFORE_PLANNING = 200
"""Most goals are met before this, and need not pay for it."""


class GoalSearch:
    def __init__(
        self, deriver: Deriver, reach: Reach, goal: Collection[str], most: int, excluded: Collection[str]
    ) -> None:
        self._deriver, self._goal, self._most, self._excluded = deriver, frozenset(goal), most, frozenset(excluded)
        self._cause = f"No campaign to {listing(sorted(goal))} was found; there may still be one."
        self._reach = reach
        self._met_a_repeat = self._has_planned = False

    def run(self, start: State, number: int) -> list[Turn]:
        if self._goal <= start.facts:
            return []
        if found := self._by_playing(start, number):
            return found
        self._require_a_plan(start)
        found = self._breadth_first(start, number, by_ids=False)
        if not found and self._met_a_repeat:
            found = self._breadth_first(start, number, by_ids=True)
        if not found:
            raise self._unreachable()
        return found

    def _require_a_plan(self, start: State) -> None:
        if not self._has_planned and is_out_of_reach(self._deriver, self._reach, start.facts, self._goal, self._most):
            raise self._unreachable()
        self._has_planned = True

    def _unreachable(self) -> BocageError:
        most = f"at most {self._most:,} quests" if self._most > 1 else "one quest"
        message = f"No campaign of {most} ends with {listing(sorted(self._goal))}."
        clash = " These facts may rule one another out: try each alone." * (len(self._goal) > 1)
        hint = f"It may need a higher `count`, or other `facts` to start from.{clash}"
        return NothingFits.at(self._deriver.root.leaf.at, "goal-unreachable", message, hint)

    def _by_playing(self, start: State, number: int) -> list[Turn]:
        played, stories = 0, set[tuple[str, ...]]()
        for attempt in range(_PLAYS):
            turns: list[Turn] = []
            campaign = play(self._deriver, start, number + attempt * _NUMBERS_A_PLAY, self._excluded)
            for turn in islice(campaign, max(self._most, _SHORTEST_PLAY)):
                self._deriver.search_effort.spend(1, self._cause)
                turns.append(turn)
                if self._goal <= turn.state.facts:
                    if len(turns) <= self._most or len(turns := self._needed(start, turns)) <= self._most:
                        return turns
                    break
            stories.add(tuple(turn.quest["id"] for turn in turns))
            if (played := played + len(turns)) > _MOST_PLAYED or attempt - len(stories) >= _MOST_REPLAYS:
                break
            if played > _PLAYED_BEFORE_PLANNING:
                self._require_a_plan(start)
        return []

    def _needed(self, start: State, turns: Sequence[Turn]) -> list[Turn]:
        """Those that the goal rests on: the last to change each fact that is read later, and any that cast someone."""
        slots = self._deriver.variant.slots
        cast = [slot - slots.scoped for slot in slots.kept.values() if slot >= slots.scoped]
        wanted, needed = set(self._goal), []
        for before, turn in reversed(list(zip([start, *(one.state for one in turns)], turns, strict=False))):
            facts = turn.quest["facts"]
            changed = {*facts["grants"], *facts["revokes"]}
            if changed & wanted or any(before.slots[slot] is not turn.state.slots[slot] for slot in cast):
                wanted = (wanted - changed).union(facts["needs"], facts["forbids"])
                needed.append(turn)
        kept, true = [], start.facts
        for turn in reversed(needed):
            true = true.difference(turn.quest["facts"]["revokes"]).union(turn.quest["facts"]["grants"])
            kept.append(turn._replace(state=turn.state._replace(facts=true)))
        return kept

    def _breadth_first(self, start: State, number: int, *, by_ids: bool) -> list[Turn]:
        """Two ways to one state differ only in the ids that they use up, which counts just when `by_ids`."""
        seen = {_essence(start, ())}
        frontier: list[list[Turn]] = [[]]
        for turns in frontier:  # It grows.
            deriver = self._deriver.going_on(*(turns[-1].state if turns else start))
            self._deriver.search_effort.spend(_SHORTEST_PLAY + len(deriver.facts or ()) // 16, self._cause)
            had = {turn.quest["id"] for turn in turns}
            for scope in every_quest(deriver, self._deriver, self._cause):
                state, identity = state_after(deriver, scope), id_of(deriver, scope)
                essence = _essence(state, {*had, identity} if by_ids else ())
                if essence in seen or identity in self._excluded:
                    continue
                if identity in had:
                    self._met_a_repeat = True
                    continue
                seen.add(essence)
                own = number + len(turns)
                longer = [*turns, Turn(quest_of(deriver, scope, own), own, state)]
                if self._goal <= state.facts:
                    return longer
                if len(longer) < self._most:
                    frontier.append(longer)
        return []


def _essence(state: State, ids: Collection[str]) -> Hashable:
    return state, tuple(repr(tags_of(slot).values) for slot in state.slots), frozenset(ids)
