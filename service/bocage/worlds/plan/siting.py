"""Finds a place for each settlement and site: dry, within reach of a road, apart from the others, and as asked."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from bocage.core.diagnostics import Diagnostic, diagnostic, excerpt
from bocage.core.errors import NothingFits
from bocage.core.streams import Randomness
from bocage.geometry.noise import fractal_noise
from bocage.geometry.vectors import Flags, Floats
from bocage.land.landscape import Landscape
from bocage.roads.country.router import Router
from bocage.worlds.grammar import Wanted
from bocage.worlds.plan.readings import Lie

_STRIDE = 4
_GAP = 120
"""The least metres between the edges of two places."""
_DRY_RADIUS, _DRY_SHARE = 40, 0.5
_TRIES_FOR_THE_MAINLAND = 4
_WANTS = {"water": "water", "coast": "sea", "ford": "river"}


class Siting:
    def __init__(self, land: Landscape, lie: Lie, router: Router, randomness: Randomness) -> None:
        self._land, self._lie, self._router, self._randomness = land, lie, router, randomness
        stride = _STRIDE if min(lie.heights.shape) > 50 * _STRIDE else 1
        self._every = np.s_[::stride, ::stride]
        self._points = router.points(router.cells(np.dstack(np.meshgrid(lie.x, lie.y))[self._every]))
        self._cell = lie.cell * stride
        self.warnings: list[Diagnostic] = []

    def places_for(self, wanted: list[Wanted], shunned: list[Floats]) -> Floats:
        """Those that are fixed come first, and then settlements, the largest first. None is near a `shunned` point."""
        places = np.zeros((len(wanted), 2))
        room, to_settlement = np.full((2, *self._points.shape[:2]), np.inf)
        is_free = self._mainland(wanted) & (self._lie.to_water[self._every] > _DRY_RADIUS)
        for point in shunned:
            is_free &= np.linalg.norm(self._points - point, axis=2) > 2 * _GAP
        count = max(sum(one.is_settlement for one in wanted), 1)
        usual_distance = np.sqrt(is_free.sum() / count) * self._cell
        order = sorted(range(len(wanted)), key=lambda at: (not wanted[at].fixed, -wanted[at].radius))
        for done, number in enumerate(order):
            one = wanted[number]
            if one.fixed:
                places[number] = self._fixed(one, [(wanted[at], places[at]) for at in order[:done]])
            else:
                fits = is_free & (room > one.radius + _GAP) & self._has_room(one.radius)
                if not fits.any():
                    raise _no_room(one, wanted, done)
                apart = np.minimum(room / (usual_distance * (0.7 if one.is_settlement else 0.5)), 1)
                wild = np.minimum(to_settlement / usual_distance, 1.5)
                scores = 3.5 * apart + self._suitability(one, wild) + 0.25 * self._chance(number)
                places[number] = self._points.reshape(-1, 2)[np.where(fits, scores, -np.inf).argmax()]
            distances = np.hypot(*np.moveaxis(self._points - places[number], 2, 0))
            room = np.minimum(room, distances - one.radius)
            to_settlement = np.minimum(to_settlement, distances) if one.is_settlement else to_settlement
        return places

    def _mainland(self, wanted: list[Wanted]) -> Flags:
        """What a road can reach from the first fixed place, or else the largest such region."""
        cells, best = self._router.cells(self._points), np.zeros(self._points.shape[:2], bool)
        fixed = next((np.array(one.fixed) for one in wanted if one.fixed), None)
        inland = self._lie.to_water[self._every].clip(0, 400) / (1 + 20 * self._lie.slopes[self._every])
        for _ in range(1 if fixed is not None else _TRIES_FOR_THE_MAINLAND):
            start = self._points.reshape(-1, 2)[inland.argmax()] if fixed is None else fixed
            reached = self._router.reach(next(self._router.approaches(start), int(self._router.cells(start))))[cells]
            best, inland = max(best, reached, key=np.count_nonzero), inland * ~reached
            if best.sum() >= np.count_nonzero(inland):
                break
        # A place on the very edge of it might be hemmed in by the roads to others.
        return np.asarray(ndimage.binary_erosion(best | (self._lie.to_water[self._every] < _DRY_RADIUS)) & best)

    def _has_room(self, radius: float) -> Flags:
        west, south, east, north = self._lie.bounds
        x, y = np.moveaxis(self._points, 2, 0)
        is_inside = np.minimum(np.minimum(x - west, east - x), np.minimum(y - south, north - y)) >= radius + 20
        return np.asarray(is_inside & (self._around(self._lie.to_water > 0, radius) > _DRY_SHARE))

    def _suitability(self, one: Wanted, wild: Floats) -> Floats:
        lie = self._lie
        steepness = self._around(lie.slopes, one.radius)
        scores = -steepness / 0.09 if one.is_settlement and one.near != "hilltop" else -steepness / 0.5
        scores += 2 * self._around(lie.to_water > 0, one.radius) + np.minimum(self._to_edge / 400, 1.5)
        if one.near == "hilltop":
            above = lie.heights[self._every] - self._around(lie.heights, 400)
            return np.asarray(scores + 3 * above / max(above.max(), 1e-6) + 0.3 * wild)
        if one.near == "wilds":
            return np.asarray(scores + 3 * wild)
        if not (one.near or one.is_settlement):
            return np.asarray(scores)
        distances = self._to_sea if one.near == "coast" else self._to_river if one.near == "ford" else lie.to_water
        if one.near and distances.min() > 0:
            self.warnings += _nowhere_near(one)
        best = _DRY_RADIUS + one.radius * (0.1 if one.near == "ford" else 0.35)
        nearness = np.exp(-np.abs(distances[self._every] - best) / (100 + one.radius / 2))
        return np.asarray(scores + (4 if one.near else 0.8) * nearness)

    def _fixed(self, one: Wanted, earlier: list[tuple[Wanted, Floats]]) -> Floats:
        place, (west, south, east, north) = np.array(one.fixed, float), self._lie.bounds
        where = f"`{excerpt(one.name)}`, at ({place[0]:g}, {place[1]:g}),"
        if not (west < place[0] < east and south < place[1] < north):
            hint = f"x is from {west:g} to {east:g}, and y from {south:g} to {north:g}."
            raise NothingFits.at(one.at, "off-the-map", f"{where} is off the map.", hint)
        for other, there in earlier:
            if np.hypot(*(place - there)) < one.radius + other.radius:
                message = f"{where} overlaps `{excerpt(other.name)}`."
                raise NothingFits.at(one.at, "no-room", message, "Move one of them, or lower a `radius`.")
        return place

    def _around(self, grid: Floats | Flags, radius: float) -> Floats:
        across = max(round(1.6 * radius / self._cell), 1)
        return np.asarray(ndimage.uniform_filter(grid[self._every].astype(float), across, mode="nearest"))

    def _chance(self, number: int) -> Floats:
        x, y = np.moveaxis(self._points, 2, 0)
        return fractal_noise(self._randomness.below(2**64, b"chance", number), x, y, 1500, 1)

    @cached_property
    def _to_edge(self) -> Floats:
        return np.asarray(shapely.distance(shapely.box(*self._lie.bounds).boundary, shapely.points(self._points)))

    @cached_property
    def _to_sea(self) -> Floats:
        return self._lie.distances(self._land.sea)

    @cached_property
    def _to_river(self) -> Floats:
        return self._lie.distances(shapely.union(self._land.running_water, self._land.other_water))


def _no_room(one: Wanted, wanted: list[Wanted], placed: int) -> NothingFits:
    settlements = sum(other.is_settlement for other in wanted)
    message = (
        f"There is no room for `{excerpt(one.name)}`, with a radius of {one.radius:g} m. The grammar asks for "
        f"{settlements:,} settlements and {len(wanted) - settlements:,} sites, and {placed:,} in all fit."
    )
    return NothingFits.at(one.at, "no-room", message, "Ask for fewer or smaller ones, or raise `size`.")


def _nowhere_near(one: Wanted) -> Iterator[Diagnostic]:
    message = f"The world has no {_WANTS[one.near]}, so `{excerpt(one.name)}` is not near one."
    yield diagnostic("warning", "nowhere-near", message, one.at, "Change `near`, or the land.")
