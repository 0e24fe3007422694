"""A world, from a world grammar. Metres, x east, y north, z up, with the origin in the middle."""

import math
from collections.abc import Hashable, Iterator
from itertools import product

import shapely

from bocage.core.cache import CACHE, SizedCache
from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic
from bocage.core.errors import InvalidField
from bocage.geometry.sampling import BoundingBox
from bocage.land.generate import LandSpec
from bocage.language.files import GrammarFiles
from bocage.placement.rules import WorldGrammar
from bocage.worlds.chunk import Chunk
from bocage.worlds.grammar import land_of
from bocage.worlds.plan.planning import Plan, contents_of, plan_of
from bocage.worlds.plan.planning import WorldSpec as WorldSpec
from bocage.worlds.story.people import quest_source_of
from bocage.worlds.world import World

_GRIDS, _BYTES_A_CORNER, _BYTES_A_PARCEL = 5, 120, 500
_LARGE_PLAN: SizedCache[Plan] = SizedCache(1)
"""The latest that would crowd the cache. Were it not kept, each of its chunks would take as long as the whole."""


def generate(spec: WorldSpec, context: Context, key: Hashable | None = None) -> World:
    """The plan is made now, and all else when it is asked for. Worlds with one `key` share what has been made.

    So a key must cover the seed, and all of the spec but its `reroll`.
    """
    quest_source_of(spec.files, spec.grammar)
    key = object() if key is None else key
    world = World(_plan(spec, context, key), key, spec.reroll, context)
    world.require_rerolled()
    return world


def check(files: GrammarFiles, grammar: WorldGrammar, context: Context) -> list[Diagnostic]:
    """The warnings and the errors that the grammar would give, whatever its land turned out to be."""
    land_of(grammar, LandSpec())
    quest_source_of(files, grammar)
    return contents_of(files, grammar, context).warnings


def chunks_in(bounds: BoundingBox, size: int) -> Iterator[tuple[int, int]]:
    return product(*_ranges(bounds, size))


def chunk_box(bounds: BoundingBox, index: tuple[int, int], size: int) -> BoundingBox:
    across, up = _ranges(bounds, size)
    if index[0] not in across or index[1] not in up:
        ranges = f"i is from {across[0]} to {across[-1]}, and j from {up[0]} to {up[-1]}"
        raise InvalidField.named("chunk", f"{[*index]} is off the map. With chunks of {size} m, {ranges}.")
    return index[0] * size, index[1] * size, (index[0] + 1) * size, (index[1] + 1) * size


def whole_of(world: World, detail: int) -> Chunk:
    """All the map as one chunk, grown to whole steps of its heights."""
    step = Chunk(world, world.plan.bounds, detail).spacing
    across, up = _ranges(world.plan.bounds, step)
    return Chunk(world, (across.start * step, up.start * step, across.stop * step, up.stop * step), detail)


def _plan(spec: WorldSpec, context: Context, key: Hashable) -> Plan:
    plan: Plan | None = _LARGE_PLAN.get(key) or CACHE.get(key)
    if plan is None:
        size = _bytes_of(plan := plan_of(spec, context))
        if size > CACHE.capacity / 2:
            _LARGE_PLAN.put(key, plan, 1)
        else:
            CACHE.put(key, plan, size)
    return plan


def _ranges(bounds: BoundingBox, size: int) -> tuple[range, range]:
    west, south, east, north = (edge / size for edge in bounds)
    return range(math.floor(west), math.ceil(east)), range(math.floor(south), math.ceil(north))


def _bytes_of(plan: Plan) -> int:
    corners = int(shapely.get_num_coordinates(plan.parcels.polygons).sum()) + len(plan.ground_bounds)
    grids = plan.land.ground.heights.nbytes + _GRIDS * plan.around.lie.heights.nbytes
    return int(grids) + _BYTES_A_CORNER * corners // 2 + _BYTES_A_PARCEL * len(plan.parcels.polygons)
