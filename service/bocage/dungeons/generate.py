"""A dungeon, from a dungeon grammar or from a mission's DNA."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic
from bocage.core.errors import NothingFits
from bocage.core.kernel_random import ArrayRng
from bocage.dungeons.building import build
from bocage.dungeons.dungeon import Dungeon
from bocage.dungeons.furnish.erosion import eroded
from bocage.dungeons.furnish.tiles import door_places, door_steps, open_floor, tiles_of, verify
from bocage.dungeons.furnish.walking import walk_of
from bocage.dungeons.mission.dna import read_dna
from bocage.dungeons.mission.steps import styled
from bocage.dungeons.proof.route import rooms_on, winning_route
from bocage.dungeons.proof.states import StateSpace
from bocage.dungeons.proving import passing, proved
from bocage.dungeons.rooms.choosing import Templates, unused_templates
from bocage.quests.loading import TextSpec, deriver_for

_MISSIONS_TRIED_FOR_SIZE = 4


@dataclass(frozen=True)
class DungeonSpec:
    source: TextSpec | str
    """A grammar, or a mission's DNA."""
    style: str | None = None
    max_size: tuple[int, int] | None = None
    templates: Templates = field(default_factory=dict)


def generate(spec: DungeonSpec, context: Context) -> Dungeon:
    """The first mission that passes its proof, and fits."""
    if isinstance(spec.source, str):
        return realise(proved(styled(read_dna(spec.source), spec.style), context.limits), spec, context)
    refusals = []
    with deriver_for(spec.source, context) as deriver:
        for space in islice(passing(deriver, spec.style), _MISSIONS_TRIED_FOR_SIZE):
            try:
                return realise(space, spec, context, deriver.variant.program.warnings)
            except NothingFits as too_large:
                refusals.append(too_large)
    raise refusals[0]


def realise(space: StateSpace, spec: DungeonSpec, context: Context, warnings: Sequence[Diagnostic] = ()) -> Dungeon:
    """From a proved mission to its tiles."""
    mission, route = space.mission, winning_route(space)
    plan, places = build(mission, spec.templates, spec.max_size, context)
    tiles = tiles_of(plan, eroded(mission, plan, ArrayRng(context.randomness.below(2**64, b"erosion"))))
    doors, steps = door_places(plan), door_steps(mission, plan)
    solid = places[[thing.type not in ("start", "exit", "key") for thing in mission.things]]
    verify(mission, plan, tiles, steps, solid)
    walk = walk_of(mission, route, open_floor(tiles, doors, solid), places, doors, steps)
    warnings = [*warnings, *unused_templates(mission, spec.templates, plan.shapes)]
    return Dungeon(mission, plan, tiles, doors, steps, places, rooms_on(route), walk, warnings)
