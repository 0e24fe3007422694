"""The street map, as a world for the growth engine, and the network that has grown in it."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from bocage.core.limits import Limits
from bocage.geometry.polygons import enters, segments_of
from bocage.geometry.vectors import Floats, as_complex
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.tables import NONE, NoRoom, Record, Table, enlarged
from bocage.roads.grow import placing, tables
from bocage.roads.grow.linking import enter_lines
from bocage.roads.grow.starting import start_of
from bocage.roads.grow.tables import BORDER, SHORE, MapArrays, MapCall, MapLayers
from bocage.roads.grow.vocabulary import classes_of, settings_of
from bocage.roads.inputs.site import OPEN_LAND, TownSite
from bocage.roads.network import BY_REQUEST, RoadClass, RoadNetwork

MAX_SEGMENTS = 100_000

_FIRST_ROWS = 1 << 14
_FIRST_SQUARES, _EDGES_A_SQUARE = 64, 25
_GROWTH = 4
_ENTRIES_A_LINE = 4
_MOST_ENTRIES_A_LINE = 200
_MOST_CELLS_A_SIDE = 1500
_CLEARANCES_A_CELL = 5


class StreetMap:
    drivers = placing.DRIVERS

    def __init__(
        self,
        program: GrowthProgram,
        bound: BoundProgram,
        limits: Limits,
        site: TownSite = OPEN_LAND,
        most: int = MAX_SEGMENTS,
    ) -> None:
        self.site, self._limits, self.has_districts = site, limits, False
        self.classes = classes_of(program)
        settings = self.settings = settings_of(program, bound)
        self._start, self._heading = start_of(site, site.start, settings.clearance)
        self.starts = [self._start]
        nodes, lines = _given(site, self.classes)
        self._first_road = len(lines) - len(site.existing.edges)
        self._last_line: int | None = len(lines) + most
        maps = np.zeros(1, tables.MAP)
        state = self.state = maps[0]
        state["snap"], state["clearance"] = settings.snap, settings.clearance
        state["widest"] = max(one.width for one in self.classes)
        state["grid"] = _grid(site, max(settings.clearance, settings.snap, state["widest"] / 2))
        state["now"] = (len(nodes), len(lines), 1, 0)
        heads = np.zeros(state["grid"]["columns"] * state["grid"]["rows"], np.int32)
        entries, near = np.zeros(1, tables.ENTRY), np.empty(0, tables.NEAR)
        classes = _class_table(self.classes, settings.grade)
        squares = np.zeros(_FIRST_SQUARES, tables.SQUARE)
        self.arrays = MapArrays(maps, nodes, lines, classes, heads, entries, near, squares, _layers(site, state))
        self._resize(len(lines) + _FIRST_ROWS)
        self._enter_given()

    @property
    def size(self) -> int:
        return int(self.state["now"]["lines"]) - self._first_road

    @property
    def nodes(self) -> Table:
        return self.arrays.nodes[: self.state["now"]["nodes"]]

    @property
    def points(self) -> Floats:
        return np.column_stack([self.nodes["at"].real, self.nodes["at"].imag])

    @property
    def roads(self) -> Table:
        return self.arrays.lines[self._first_road : self.state["now"]["lines"]]

    @property
    def squares(self) -> Table:
        return self.arrays.squares[: self.state["now"]["squares"]]

    def stand(self, turtle: Record) -> None:
        angle = math.radians(self._heading)
        cosine, sine = round(math.cos(angle), 15), round(math.sin(angle), 15)
        turtle["position"] = (*self._start, *self.site.heights_at(self._start[None]))
        turtle["heading"], turtle["left"] = (-sine, cosine, 0), (-cosine, -sine, 0)

    def start_again(self, point: Floats) -> None:
        """For another run of the grammar, on the same map."""
        self.has_districts = True
        self._start, self._heading = start_of(self.site, (point[0], point[1]), self.settings.clearance)
        self.starts.append(self._start)

    def reserve(self, segments: int) -> None:
        """Most of a plain grammar's roads may fail, so its size says little."""

    def make_room(self) -> bool:
        now, arrays = self.state["now"], self.arrays
        if now["squares"] == len(arrays.squares):
            if len(arrays.squares) * _EDGES_A_SQUARE > self._limits.max_roads:
                raise self._limits.refusal("max_roads", f"There are over {len(arrays.squares):,} squares.")
            self.arrays = arrays._replace(squares=enlarged(arrays.squares, 2 * len(arrays.squares)))
        elif now["entries"] == len(arrays.entries):
            if now["entries"] > _MOST_ENTRIES_A_LINE * self._limits.max_roads + _ENTRIES_A_LINE * _FIRST_ROWS:
                raise self._limits.refusal("max_roads", "The roads and outlines are too long in all.")
            self.arrays = arrays._replace(entries=enlarged(arrays.entries, 2 * len(arrays.entries)))
        elif now["lines"] == self._last_line:
            return False
        elif self.size >= self._limits.max_roads:
            raise self._limits.refusal("max_roads", "The network has too many edges. `max_segments` ends it sooner.")
        else:
            self._resize(_GROWTH * len(arrays.lines))
        return True

    def end_growth(self) -> None:
        """Loops may be added, whatever `max_segments` is."""
        self._last_line = None

    def network(self) -> RoadNetwork:
        points, roads = self.points, self.roads
        edges = np.column_stack([roads["source"], roads["target"]])
        road_class, made_by = roads["kind"] - np.int32(MapCall.ROAD), roads["made_by"].copy()
        bridge = np.zeros(len(roads), bool)
        if not shapely.is_empty(self.site.water):
            may_bridge = np.array([one.bridge > 0 for one in self.classes])[road_class] | (made_by >= BY_REQUEST)
            bridge[may_bridge] = enters(np.asarray(shapely.linestrings(points[edges[may_bridge]])), self.site.water)
        nodes = np.column_stack([points, self.site.heights_at(points)])
        return RoadNetwork(nodes, edges, road_class, made_by, bridge, self.classes)

    def _resize(self, lines: int) -> None:
        arrays = self.arrays
        most = max(self._first_road + self._limits.max_roads, len(arrays.lines))
        lines = min(lines, most, self._last_line or most)
        self.arrays = arrays._replace(
            nodes=enlarged(arrays.nodes, 2 * lines + 2),
            lines=enlarged(arrays.lines, lines),
            entries=enlarged(arrays.entries, max(len(arrays.entries), _ENTRIES_A_LINE * lines)),
            near=np.empty(lines, tables.NEAR),
        )

    def _enter_given(self) -> None:
        while True:
            try:
                return enter_lines(self.arrays)
            except NoRoom:
                self.make_room()
                self.arrays.heads[:], self.state["now"]["entries"] = 0, 1


def _given(site: TownSite, classes: Sequence[RoadClass]) -> tuple[Table, Table]:
    """The nodes and the lines that are there before growth."""
    existing, allowed = site.existing, shapely.difference(site.boundary, site.no_build)
    borders, shores = (segments_of(shapely.get_rings(shapely.get_parts(area))) for area in (allowed, site.water))
    nodes = np.zeros(len(existing.nodes), tables.NODE)
    nodes["at"], nodes["degree"] = as_complex(existing.nodes), np.bincount(existing.edges.ravel(), minlength=len(nodes))
    ends = as_complex(np.concatenate([borders, shores, existing.segments]))
    lines = np.zeros(len(ends), tables.LINE)
    lines["start"], lines["end"], lines["cut_from"], lines["made_by"] = *ends.T, NONE, BY_REQUEST
    calls = {one.name: call for call, one in enumerate(classes, MapCall.ROAD)}
    lines["kind"] = [BORDER] * len(borders) + [SHORE] * len(shores) + [calls[name] for name in existing.class_names]
    roads = lines[len(borders) + len(shores) :]
    roads["source"], roads["target"], roads["made_by"] = *existing.edges.T, existing.made_by
    return nodes, lines


def _grid(site: TownSite, clearance: float) -> tuple[float, ...]:
    west, south, east, north = shapely.total_bounds([site.boundary, site.water])
    cell = max(_CLEARANCES_A_CELL * clearance, max(east - west, north - south) / _MOST_CELLS_A_SIDE)
    return west, south, east, north, cell, (east - west) // cell + 1, (north - south) // cell + 1


def _class_table(classes: Sequence[RoadClass], grade: float) -> Table:
    """The calls before `road` take its row, since `F` draws one."""
    rows = [(one.width, one.bridge, one.grade or grade, one.through) for one in classes]
    return np.array(rows[:1] * MapCall.ROAD + rows, tables.CLASS)


def _layers(site: TownSite, state: Record) -> MapLayers:
    terrain, density = site.terrain, np.ascontiguousarray(site.density.pixels)
    state["density"] = (*site.density.bounds, 0, *density.shape[::-1])
    if not terrain:
        return MapLayers(np.empty((0, 3, 3)), np.zeros(1, np.intp), np.empty(0, np.int32), density)
    buckets = terrain.buckets
    state["buckets"] = (*terrain.heightmap.bounds, buckets.size, *buckets.shape)
    return MapLayers(np.ascontiguousarray(terrain.vertices[terrain.triangles]), buckets.firsts, buckets.boxes, density)
