"""Tries layouts of a mission until one has a place for every room and every thing."""

from collections import Counter
from itertools import accumulate, count
from math import inf, isqrt

from bocage.core.context import Context
from bocage.core.errors import NothingFits
from bocage.core.kernel_random import ArrayRng
from bocage.dungeons.furnish.things import place_things
from bocage.dungeons.layout.arranging import Arranger, Choices, FloorPlan, Size, Stuck
from bocage.dungeons.mission.dna import read_dna
from bocage.dungeons.mission.graph import Mission, mission_of
from bocage.dungeons.proof.states import StateSpace
from bocage.dungeons.rooms.choosing import Templates, choose_footprints
from bocage.dungeons.rooms.footprint import Integers

_ENOUGH = (0.315, 0.31, *[0.3] * 22)
"""The compactness that ends the search, at each attempt."""
_LONG_CORRIDOR, _A_TILE_TOO_LONG = 12, 10
_MOST_FAILURES = 8
_ROOMS_FOR_ONE_PLAN = 280
"""Large plans differ less from one another, so fewer are compared: four at half this size, and so on."""
_DENSEST = 0.72
_SHRINKING = (1, 1, 0.85, 0.7, 0.6, 0.5, 0.4, 0.3, 0.3, 0.2)
"""Of the rooms' areas, in each attempt to keep within a size."""


def build(
    mission: Mission, templates: Templates, max_size: Size | None, context: Context
) -> tuple[FloorPlan, Integers]:
    """The plan, and the places of the things. It can fail only for want of room in `max_size`."""
    builder = _Builder(mission, templates, context)
    while True:
        plan = builder.within(max_size) if max_size else builder.freely()
        places, crowded = place_things(mission, plan, builder.rng.for_kernel())
        if not crowded:
            return plan, places
        builder.crowded.update(crowded)


def compile_fallback() -> None:
    """Few missions need the loose layout or the count of a proof, so the first that did would wait for the kernels."""
    context = Context.root(0)
    mission = mission_of(read_dna("room(a) room(b)"), context.limits)
    choices = choose_footprints(mission, {}, context.randomness.words(b"rooms"), 1, {})
    Arranger(mission, context.limits).spread_out(choices, ArrayRng(0))
    StateSpace(mission, context.limits).nodes_to_visit(0, 1)


class _Builder:
    def __init__(self, mission: Mission, templates: Templates, context: Context) -> None:
        self.rng = ArrayRng(context.randomness.below(2**64, b"layout"))
        self.crowded: Counter[int] = Counter()
        self._mission, self._templates, self._context = mission, templates, context
        self._arranger = Arranger(mission, context.limits)

    def freely(self) -> FloorPlan:
        """The first plan that is compact enough, by a standard that falls with each attempt; or else the best."""
        choices, best, most_compact, failures = self._choices(1), None, -inf, 0
        for attempt, enough in enumerate(_ENOUGH):
            plan = self._arranger.packed(choices, self.rng, failures)
            if isinstance(plan, Stuck):
                failures += 1
            elif (compactness := _compactness(plan)) > most_compact:
                best, most_compact = plan, compactness
            has_tried_enough = attempt + 1 >= (_ROOMS_FOR_ONE_PLAN / len(choices)) ** 2
            if most_compact >= enough or (best and has_tried_enough) or (failures == _MOST_FAILURES and not best):
                break
        return best or self._arranger.spread_out(choices, self.rng)

    def within(self, size: Size) -> FloorPlan:
        """A size that the usual plan keeps within changes nothing."""
        stuck = self._first_too_many(self._choices(_SHRINKING[-1]), size)
        if stuck is None:
            plan = self.freely()
            if plan.width <= size[0] and plan.height <= size[1]:
                return plan
            for attempt, scale in enumerate(_SHRINKING):
                choices = self._choices(scale)
                found = self._first_too_many(choices, size) or self._arranger.packed(choices, self.rng, attempt, size)
                if isinstance(found, FloorPlan):
                    return found
                stuck = found
        assert stuck
        side = isqrt(2 * sum((own[0].width + 1) * (own[0].height + 1) for own in self._choices(1)))
        message = (
            f"There is no place for {self._mission.label(stuck.room)} within a `max_size` of {size[0]} by {size[1]}."
        )
        hint = f"Give these {len(self._mission.rooms):,} rooms about {side} by {side} tiles, or leave `max_size` out."
        raise NothingFits.at(self._mission.rooms[stuck.room].at, "too-small", message, hint)

    def _choices(self, scale: float) -> Choices:
        words = self._context.randomness.words(b"rooms")
        return choose_footprints(self._mission, self._templates, words, scale, self.crowded)

    @staticmethod
    def _first_too_many(choices: Choices, size: Size) -> Stuck | None:
        """The room at which floor and walls alone would fill the map. Many rooms never fill all of it."""
        areas = accumulate(len(own[0].tiles) + own[0].width + own[0].height + 1 for own in choices)
        usable = (size[0] * size[1] * max(1 - room / 40, _DENSEST) for room in count())
        return next((Stuck(room) for room, area in enumerate(areas) if area > next(usable)), None)


def _compactness(plan: FloorPlan) -> float:
    """The share of the map that is in rooms. A thin map counts as broader, and long corridors count against it."""
    longer, shorter = max(plan.width, plan.height), min(plan.width, plan.height)
    in_rooms = sum(len(shape.tiles) for shape in plan.shapes)
    too_long = sum(max(len(corridor) - _LONG_CORRIDOR, 0) for corridor in plan.corridors)
    return (in_rooms - _A_TILE_TOO_LONG * too_long) / (longer * max(shorter, longer * 0.6))
