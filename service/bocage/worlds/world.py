"""A world: its plan, and what is made from that when it is first needed."""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from bocage.core.cache import CACHE
from bocage.core.context import Context
from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.core.streams import MAX_SEED
from bocage.geometry.sampling import BoundingBox
from bocage.worlds.chunks.settlements import Settlement, settlement_of
from bocage.worlds.plan.planning import Locality, Plan
from bocage.worlds.plan.surface import Surface, overlapping
from bocage.worlds.story.telling import Story

Made = TypeVar("Made")

_BYTES_A_BUILDING, _BYTES_A_SETTLEMENT = 6000, 200_000
_PART = re.compile(r"(settlement/\d+)/(building|quest)/(0|[1-9]\d{0,8})")


def cached(key: Hashable, make: Callable[[], Made], size: Callable[[Made], int]) -> Made:
    made: Made | None = CACHE.get(key)
    if made is None:
        CACHE.put(key, made := make(), size(made))
    return made


@dataclass(frozen=True, eq=False)
class World:
    plan: Plan
    key: Hashable
    """All that the plan depends on."""
    reroll: Mapping[str, int]
    context: Context

    @cached_property
    def story(self) -> Story:
        return Story(self.plan, self.reroll, self.context.child("story"))

    def settlement(self, place: Locality) -> Settlement:
        salt, start = self.reroll.get(place.id, 0), f"{place.id}/building/"
        salts = {int(id.removeprefix(start)): n for id, n in sorted(self.reroll.items()) if id.startswith(start) and n}

        def make() -> Settlement:
            own = self.context.child(place.id, salt)
            return settlement_of(self.plan, place, self.story.people_of(place), salts, self.context, own)

        key = self.key, place.id, salt, *salts.items()
        return cached(key, make, lambda made: _BYTES_A_SETTLEMENT + len(made.middles) * _BYTES_A_BUILDING)

    def settlements_in(self, box: BoundingBox) -> list[tuple[Locality, Settlement]]:
        def is_there(place: Locality) -> bool:
            return bool(np.hypot(*(np.clip(place.at[:2], box[:2], box[2:]) - place.at[:2])) < place.wanted.radius)

        return [(place, self.settlement(place)) for place in self.plan.settlements if is_there(place)]

    def surface_in(self, box: BoundingBox) -> Surface:
        """It is right within the box."""
        bounds = [self.plan.ground_bounds[overlapping(self.plan.boxes, box)]]
        bounds += (one.ground_bounds[overlapping(one.boxes, box)] for _, one in self.settlements_in(box))
        return Surface(self.plan.land.ground, np.concatenate(bounds))

    def dungeon_seed(self, site: Locality) -> int:
        return self.context.child(site.id, self.reroll.get(site.id, 0)).randomness.below(MAX_SEED + 1, b"dungeon")

    def require_rerolled(self) -> None:
        """Every id in `reroll` must be a thing's."""
        places = {place.id: place for place in (*self.plan.settlements, *self.plan.sites)}
        for id in self.reroll.keys() - places.keys():
            found = _PART.fullmatch(id)
            place = places.get(found[1]) if found else None
            if found and place and found[2] == "building":
                there, count = int(found[3]), len(self.settlement(place).middles)
                cause = "" if there < count else f"`{place.id}` has {count:,} buildings, numbered from 0."
            elif found and place:
                slots = [person.quest_id for person, _ in self.story.quests_of(place)]
                cause = "" if id in slots else f"`{place.id}` has {len(slots)} quests."
            else:
                counts = f"It has {len(self.plan.settlements):,} settlements and {len(self.plan.sites):,} sites."
                examples = "An id is as `settlement/0`, `site/0`, `settlement/0/building/7` or `settlement/0/quest/1`."
                cause = "" if re.fullmatch("[0-9a-f]{16}", id) and id in self._first_quests else f"{counts} {examples}"
            if cause:
                raise InvalidField.named(f"reroll.{excerpt(id)}", f"The world has no such thing. {cause}")

    @cached_property
    def _first_quests(self) -> set[str]:
        """Their ids, before any is drawn again."""
        of_places = {id: salt for id, salt in self.reroll.items() if id.count("/") == 1}
        story = Story(self.plan, of_places, self.context.child("story"))
        return {quest["id"] for place in self.plan.settlements for _, quest in story.quests_of(place)}
