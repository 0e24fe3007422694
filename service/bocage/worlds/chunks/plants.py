"""A chunk's plants: points in its parcels and along its hedges, and what the `plant` rule puts at each."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import shapely

from bocage.core.context import Context
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Flags, Floats, Whole, lengths_of, ragged_range
from bocage.placement.candidates import Words
from bocage.placement.drawing import Ids, draw, hashed_fractions
from bocage.placement.rules import NIL
from bocage.worlds.chunks.scatter import scatter
from bocage.worlds.covers import HEDGE, VARIANTS, Cover
from bocage.worlds.plan.planning import Plan
from bocage.worlds.plan.surface import Surface

_SCALES = 0.8, 1.2
_HEDGE_STRAY = 0.35


class Spots(NamedTuple):
    points: Floats
    ids: Ids
    cover: str


class Plants(NamedTuple):
    ids: Ids
    points: Floats
    """(n, 3)"""
    species: Whole
    """An index into the plan's."""
    variants: Whole
    """Under `VARIANTS`."""
    scales: Floats
    turns: Floats

    def take(self, which: Flags) -> Self:
        return self._replace(**{name: column[which] for name, column in self._asdict().items()})


def spots_in(areas: list[tuple[Cover, shapely.Geometry]], box: BoundingBox, context: Context) -> Iterator[Spots]:
    """Covers of one spacing share a scatter, so a wood has no seam between its parcels."""
    for spacing in sorted({cover.spacing for cover, _ in areas} - {0}):
        some = [(cover, area) for cover, area in areas if cover.spacing == spacing]
        context.limits.require("max_plants", int((box[2] - box[0]) * (box[3] - box[1]) / spacing**2), "The scatter")
        points, ids = scatter(context.randomness.below(2**64, f"scatter {spacing}".encode()), box, spacing)
        area, point = shapely.STRtree(np.asarray(shapely.points(points))).query([area for _, area in some], "contains")
        names = np.array([cover.name for cover, _ in some])[area]
        for name in np.unique(names).tolist():
            chosen = np.unique(point[names == name])
            yield Spots(points[chosen], ids[chosen], name)


def spots_along(hedges: Floats, numbers: Whole, box: BoundingBox, context: Context) -> Spots:
    """`numbers` are those of the hedges' segments in the whole world."""
    lengths, keys = lengths_of(hedges), numbers.astype(np.uint64)
    counts = (lengths / HEDGE.spacing + hashed_fractions(keys, context, b"count")).astype(int)
    segment, rank = ragged_range(counts)
    ids = (hashed_fractions(keys[segment] << np.uint64(16) | rank.astype(np.uint64), context, b"hedge") * 2**53).astype(
        np.uint64
    )
    points = hedges[segment, 0] + np.diff(hedges[segment], axis=1)[:, 0] * ((rank + 0.5) / counts[segment])[:, None]
    points += np.column_stack([hashed_fractions(ids, context, b"stray", axis) - 0.5 for axis in (0, 1)]) * _HEDGE_STRAY
    is_inside = ((points >= box[:2]) & (points < box[2:])).all(axis=1)
    return Spots(points[is_inside], ids[is_inside], HEDGE.name)


def plants_at(spots: list[Spots], plan: Plan, surface: Surface, context: Context) -> Plants:
    points = np.concatenate([np.empty((0, 2)), *(some.points for some in spots)])
    ids = np.concatenate([np.empty(0, np.uint64), *(some.ids for some in spots)])
    species = np.full(len(ids), NIL)
    if (rule := plan.grammar.rules.get("plant")) and spots:
        covers = Words(np.repeat(range(len(spots)), [len(some.ids) for some in spots]), [some.cover for some in spots])
        species = draw(rule, plan.around.read(rule.reads, points) | {"cover": covers}, ids, context)
    kept = np.flatnonzero(species != NIL)
    kept = kept[np.argsort(ids[kept])]
    ids, points = ids[kept], points[kept].round(3)
    variant, scale, turn = (hashed_fractions(ids, context, b"looks", number) for number in range(3))
    return Plants(
        ids,
        np.column_stack([points, surface.at(points).round(3)]),
        plan.species_of_outcome[species[kept]],
        (variant * VARIANTS).astype(int),
        (_SCALES[0] + scale * (_SCALES[1] - _SCALES[0])).round(2),
        (turn * 360).round() % 360,
    )
