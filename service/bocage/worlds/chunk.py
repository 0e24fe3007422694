"""A square of a world. It depends only on the plan and on where it is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import Geometries, pieces_of
from bocage.geometry.polylines import runs_of
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.roads.buildings.tables import Buildings
from bocage.terrain.heightmap import Heightmap
from bocage.worlds.chunks.plants import Plants, Spots, plants_at, spots_along, spots_in
from bocage.worlds.chunks.settlements import Settlement
from bocage.worlds.covers import GARDEN, Cover
from bocage.worlds.plan.planning import Locality
from bocage.worlds.plan.surface import FINEST_SPACING, Surface, overlapping
from bocage.worlds.plan.ways import Way, on_surface
from bocage.worlds.world import World

_SURROUND = 90
"""Metres beyond its sides to which a chunk's own buildings and their gardens may reach."""
_FROM_A_WALL, _FROM_A_FENCE = 4.0, 2.6


class Parcel(NamedTuple):
    id: str
    cover: Cover
    polygon: shapely.Geometry
    """All of it, which may reach beyond the chunk, and be in pieces."""


@dataclass(frozen=True, eq=False)
class Chunk:
    """Each part is made when it is first read."""

    world: World
    box: BoundingBox
    detail: int = 0

    @property
    def spacing(self) -> int:
        return FINEST_SPACING << self.detail

    def grown(self, metres: float) -> BoundingBox:
        west, south, east, north = self.box
        return west - metres, south - metres, east + metres, north + metres

    @cached_property
    def surface(self) -> Surface:
        return self.world.surface_in(self.grown(_SURROUND))

    @cached_property
    def settlements(self) -> list[tuple[Locality, Settlement]]:
        return self.world.settlements_in(self.grown(_SURROUND))

    def ground(self, border: int = 0) -> Heightmap:
        """With all four edges, and so many more heights beyond each."""
        west, south, east, north = self.grown(border * self.spacing)
        x, y = np.arange(west, east + 1e-6, self.spacing), np.arange(north, south - 1e-6, -self.spacing)
        self.world.context.limits.require("max_pixels", len(x) * len(y), "The number of heights")
        rows = [self.surface.at(np.dstack(np.meshgrid(x, some))) for some in np.array_split(y, len(y) // 256 + 1)]
        return Heightmap(np.concatenate(rows), (self.spacing,) * 2, ((x[0] + x[-1]) / 2, (y[0] + y[-1]) / 2))

    @cached_property
    def ways(self) -> list[Way]:
        """The stretches of roads and streets that are in it or near it."""
        plan, near = self.world.plan, self.grown(20)
        ways = [plan.roads[number] for number in overlapping(plan.road_boxes, near)]
        for _, settlement in self.settlements:
            ways += (settlement.streets[number] for number in overlapping(settlement.street_boxes, near))
        stretches: list[Way] = []
        for way in ways:
            is_near = ((way.points[:, :2] > near[:2]) & (way.points[:, :2] < near[2:])).all(axis=1) | way.is_bridge
            stretches += (way._replace(points=some) for some in runs_of(way.points, is_near[:-1] & is_near[1:]))
        return [on_surface(way, self.surface) for way in stretches]

    @cached_property
    def water(self) -> Geometries:
        return pieces_of(self.clipped(self.near(self.world.plan.land.water)))[0]

    @cached_property
    def country(self) -> list[Parcel]:
        """The plan's parcels that touch it."""
        plan = self.world.plan
        numbers = np.sort(plan.parcels.tree.query(shapely.box(*self.box), "intersects")).tolist()
        return [Parcel(f"parcel/{n}", plan.covers[plan.parcels.cover[n]], plan.parcels.polygons[n]) for n in numbers]

    @cached_property
    def parcels(self) -> list[Parcel]:
        """The country's, less what is built on, and then the settlements' gardens and squares."""
        polygons, box = np.array([parcel.polygon for parcel in self.country], object), shapely.box(*self.box)
        for _, settlement in self.settlements:
            is_cut = shapely.intersects(settlement.built, polygons)
            polygons[is_cut] = shapely.difference(polygons[is_cut], settlement.built)
        parcels = [parcel._replace(polygon=left) for parcel, left in zip(self.country, polygons, strict=True)]
        for _, settlement in self.settlements:
            parcels += (Parcel(*settlement.plots[at]) for at in np.sort(settlement.plot_tree.query(box, "intersects")))
        return parcels

    @cached_property
    def hedges(self) -> Geometries:
        """Lines, clipped to the chunk."""
        lines: Any = shapely.multilinestrings(self.world.plan.hedges[self._hedge_numbers])
        for _, settlement in self.settlements:
            lines = shapely.difference(lines, settlement.built)
        return np.asarray(shapely.get_parts(shapely.line_merge(shapely.clip_by_rect(lines, *self.box))))

    @cached_property
    def buildings(self) -> list[tuple[Locality, Buildings]]:
        """Those whose middles it holds."""
        return [(place, one.buildings.take(self.holds(one.middles))) for place, one in self.settlements]

    @cached_property
    def plants(self) -> Plants:
        plan, context = self.world.plan, self.world.context.child("country")
        spots = [*spots_in([(parcel.cover, parcel.polygon) for parcel in self.parcels], self.box, context)]
        spots.append(spots_along(plan.hedges[self._hedge_numbers], self._hedge_numbers, self.box, context))
        return plants_at([*map(self._clear_of_buildings, spots)], plan, self.surface, context)

    def holds(self, points: Floats) -> Flags:
        return np.asarray(((points[:, :2] >= self.box[:2]) & (points[:, :2] < self.box[2:])).all(axis=1))

    def is_paved(self, way: Way) -> bool:
        """A town's streets are, and a village's are not."""
        return any(one.is_paved and way.id.startswith(f"{place.id}/") for place, one in self.settlements)

    def near(self, areas: Geometries) -> Geometries:
        """Their pieces in and round it."""
        return pieces_of(shapely.make_valid(shapely.clip_by_rect(areas, *self.grown(30))))[0]

    def clipped(self, shapes: Geometries) -> Geometries:
        return np.asarray(shapely.intersection(shapes, shapely.box(*self.box)))

    @cached_property
    def _hedge_numbers(self) -> Whole:
        return overlapping(self.world.plan.hedge_boxes, self.grown(1))

    def _clear_of_buildings(self, spots: Spots) -> Spots:
        """A garden's plants keep from its own building and its fence, so that no other building bears on them."""
        is_clear, points = np.ones(len(spots.ids), bool), np.asarray(shapely.points(spots.points))
        if spots.cover == GARDEN.name:
            lines = np.array([shapely.LineString(way.points) for way in self.ways], object)
            reach = np.array([way.width / 2 + _FROM_A_FENCE for way in self.ways])
            is_clear[shapely.STRtree(points).query(lines, "dwithin", reach)[1]] = False
        for _, settlement in self.settlements:
            if spots.cover != GARDEN.name:
                is_clear &= ~shapely.contains(settlement.built, points)
                continue
            point, plot = settlement.plot_tree.query(points, "within")
            point, plot = point[plot < len(settlement.footprints)], plot[plot < len(settlement.footprints)]
            to_fence = shapely.distance(points[point], shapely.boundary(settlement.plot_tree.geometries[plot]))
            to_wall = shapely.distance(points[point], settlement.footprints[plot])
            is_clear[point] &= (to_fence > _FROM_A_FENCE) & (to_wall > _FROM_A_WALL)
        return Spots(spots.points[is_clear], spots.ids[is_clear], spots.cover)
