"""The woods, waters, hills, fields and ruins about each settlement, where quests happen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage

from bocage.core.context import Context
from bocage.geometry.polylines import left_of
from bocage.geometry.vectors import Floats
from bocage.placement.drawing import hashed_fractions
from bocage.worlds.plan.planning import Plan
from bocage.worlds.story.naming import Namer

WALK = 1500
"""Metres from the middle of a settlement."""
_APART = 330
_HILL_ACROSS, _LEAST_HILL = 500, 4


class Landmark(NamedTuple):
    id: str
    name: str
    at: Floats
    terrain: str


class _Sort(NamedTuple):
    terrain: str
    rule: str
    points: Floats
    merits: Floats | float
    most: int
    """Within a walk of one settlement."""


def landmarks_of(plan: Plan, namer: Namer, context: Context) -> list[Landmark]:
    """Neighbours share what lies between them."""
    found = [
        Landmark(site.id, site.wanted.name, site.at[:2], "ruin") for site in plan.sites if site.wanted.kind == "ruin"
    ]
    ruins, taken = len(found), [(one.at[:2], one.wanted.radius + 90) for one in (*plan.settlements, *plan.sites)]
    for sort in _sorts(plan) if plan.settlements else ():
        chances = hashed_fractions(np.arange(len(sort.points), dtype=np.uint64), context, sort.rule.encode())
        is_free, chosen = np.ones(len(sort.points), bool), np.zeros(len(sort.points), bool)
        for at, radius in taken:
            is_free &= np.hypot(*(sort.points - at).T) > radius
        for settlement in plan.settlements:
            distances = np.hypot(*(sort.points - settlement.at[:2]).T)
            scores, is_near = sort.merits + chances / 2 - distances / WALK, distances < WALK
            while (chosen & is_near).sum() < sort.most and (is_free & is_near).any():
                at = sort.points[best := np.where(is_free & is_near, scores, -np.inf).argmax()]
                chosen[best], is_free = True, is_free & (np.hypot(*(sort.points - at).T) > 2 * _APART)
                name = namer.name(sort.rule, context.child(len(found)))
                found.append(Landmark(f"place/{len(found) - ruins}", name, at, sort.terrain))
                taken.append((at, _APART))
    return found


def _sorts(plan: Plan) -> Iterator[_Sort]:
    lie, parcels = plan.around.lie, plan.parcels
    above = lie.heights - lie.mean(lie.heights, _HILL_ACROSS)
    is_top = lie.heights == ndimage.maximum_filter(lie.heights, max(round(_HILL_ACROSS / lie.cell), 3))
    rows, columns = np.nonzero(is_top[1:-1, 1:-1] & (above > _LEAST_HILL)[1:-1, 1:-1] & (lie.to_water > 0)[1:-1, 1:-1])
    tops = np.column_stack([lie.x[columns + 1], lie.y[rows + 1]])
    yield _Sort("hill", "hill_name", tops, np.log(above[rows + 1, columns + 1]), 2)
    shores = [
        np.empty((0, 2)),
        *(shapely.get_coordinates(shapely.buffer(one.polygon, 4, quad_segs=1)) for one in plan.land.lakes),
    ]
    yield _Sort("water", "lake_name", _dry(np.concatenate(shores), plan), 0, 1)
    banks = [one.points[:, :2] + left_of(one.points) * (one.widths[:, None] / 2 + 3) for one in plan.land.rivers]
    banks.append(shapely.get_coordinates(shapely.segmentize(shapely.buffer(plan.land.other_water, 3), 50)))
    yield _Sort("water", "river_name", _dry(np.concatenate(banks), plan), 0, 2)
    names, sizes = np.array([cover.name for cover in plan.covers])[parcels.cover], shapely.area(parcels.polygons) / 1e4
    for terrain, covers in (("wood", ["wood"]), ("field", ["field", "pasture"])):
        some = np.isin(names, covers) & (sizes > 0.5)
        yield _Sort(terrain, f"{terrain}_name", parcels.middles[some], sizes[some] / 4, 2)


def _dry(points: Floats, plan: Plan) -> Floats:
    is_inside = shapely.contains_xy(shapely.box(*plan.bounds).buffer(-20), points)
    return np.asarray(points[is_inside & ~shapely.intersects_xy(plan.water, points)])
