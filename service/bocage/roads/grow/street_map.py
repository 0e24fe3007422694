"""The street map, as a world for the growth engine, and the network that has grown in it."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from bocage.core.limits import Limits
from bocage.geometry.vectors import Floats
from bocage.growth.tables import NONE, NoRoom, Record, Table, enlarged
from bocage.roads.grow import placing, tables
from bocage.roads.grow.linking import enter_lines
from bocage.roads.grow.starting import start_of
from bocage.roads.grow.tables import SHORE, WALL, Land, MapArrays, MapCall
from bocage.roads.grow.vocabulary import ClassRules, Rules
from bocage.roads.inputs.existing import Existing, segments_of
from bocage.roads.inputs.plan import Plan
from bocage.roads.inputs.site import Site
from bocage.roads.network import MADE_BY, Network

_FIRST_ROWS = 1 << 14
_GROWTH = 4
_ENTRIES_A_LINE = 4
_MOST_ENTRIES_A_LINE = 200
_MOST_CELLS_A_SIDE = 1500
_CLEARANCES_A_CELL = 5


class StreetMap:
    drivers = placing.DRIVERS

    def __init__(self, plan: Plan, rules: Rules, classes: Sequence[ClassRules], limits: Limits) -> None:
        self._plan, self._limits, self.water = plan, limits, plan.site.water
        self.has_districts = False
        self._start, self._heading = start_of(plan, rules.clearance)
        self._classes = tuple(one.road_class for one in classes)
        nodes, lines = _given(plan.site, plan.existing)
        self._first_road = len(lines) - len(plan.existing.edges)
        self._last_line = None if plan.max_segments is None else len(lines) + plan.max_segments
        maps = np.zeros(1, tables.MAP)
        state = self.state = maps[0]
        state["snap"], state["clearance"] = rules.snap, rules.clearance
        state["widest"] = max(one.width for one in self._classes)
        state["grid"] = _grid(plan.site, max(rules.clearance, rules.snap, state["widest"] / 2))
        state["now"] = (len(nodes), len(lines), 1)
        heads = np.zeros(state["grid"]["columns"] * state["grid"]["rows"], np.int32)
        entries, near = np.zeros(1, tables.ENTRY), np.empty(0, tables.NEAR)
        self.arrays = MapArrays(
            maps, nodes, lines, _class_table(classes, rules), heads, entries, near, _land(plan, state)
        )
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
        return _points(self.nodes["at"])

    @property
    def roads(self) -> Table:
        return self.arrays.lines[self._first_road : self.state["now"]["lines"]]

    def stand(self, turtle: Record) -> None:
        angle = math.radians(self._heading)
        cosine, sine = round(math.cos(angle), 15), round(math.sin(angle), 15)
        turtle["position"] = (*self._start, *self._plan.heights_at(self._start[None]))
        turtle["heading"], turtle["left"] = (-sine, cosine, 0), (-cosine, -sine, 0)

    def start_again(self, point: Floats) -> None:
        """For another run of the grammar, on the same map."""
        self.has_districts = True
        self._start, self._heading = start_of(self._plan._replace(start=(point[0], point[1])), self.state["clearance"])

    def reserve(self, segments: int) -> None:
        """Most of a plain grammar's roads may fail, so its size says little."""

    def make_room(self) -> bool:
        now, arrays = self.state["now"], self.arrays
        if now["entries"] == len(arrays.entries):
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

    def network(self) -> Network:
        points, roads = self.points, self.roads
        edges = np.column_stack([roads["source"], roads["target"]])
        road_class, made_by = roads["kind"] - np.int32(MapCall.ROAD), roads["made_by"].copy()
        water, bridge = self.water, np.zeros(len(roads), bool)
        if not shapely.is_empty(water):
            may_bridge = np.array([one.bridge > 0 for one in self._classes])[road_class]
            may_bridge |= made_by == MADE_BY.index("request")
            shapely.prepare(water)
            lines = shapely.linestrings(points[edges[may_bridge]])
            bridge[may_bridge] = shapely.intersects(water, lines) & ~shapely.touches(water, lines)
        nodes = np.column_stack([points, self._plan.heights_at(points)])
        return Network(nodes, edges, road_class, made_by, bridge, self._classes)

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


def _given(site: Site, existing: Existing) -> tuple[Table, Table]:
    """The nodes and the lines that are there before growth."""
    allowed = shapely.difference(site.boundary, site.no_build)
    walls, shores = (segments_of(shapely.get_rings(shapely.get_parts(area))) for area in (allowed, site.water))
    nodes = np.zeros(len(existing.nodes), tables.NODE)
    nodes["at"], nodes["degree"] = _complex(existing.nodes), np.bincount(existing.edges.ravel(), minlength=len(nodes))
    ends = _complex(np.concatenate([walls, shores, existing.nodes[existing.edges]]))
    lines = np.zeros(len(ends), tables.LINE)
    lines["start"], lines["end"], lines["cut_from"], lines["made_by"] = *ends.T, NONE, MADE_BY.index("request")
    lines["kind"] = np.concatenate([[WALL] * len(walls), [SHORE] * len(shores), existing.road_class + MapCall.ROAD])
    roads = lines[len(walls) + len(shores) :]
    roads["source"], roads["target"] = existing.edges.T
    return nodes, lines


def _grid(site: Site, clearance: float) -> tuple[float, ...]:
    west, south, east, north = shapely.total_bounds([site.boundary, site.water])
    cell = max(_CLEARANCES_A_CELL * clearance, max(east - west, north - south) / _MOST_CELLS_A_SIDE)
    return west, south, east, north, cell, (east - west) // cell + 1, (north - south) // cell + 1


def _class_table(classes: Sequence[ClassRules], rules: Rules) -> Table:
    """The calls before `road` take its row, since `F` draws one."""
    rows = [(one.width, one.bridge, grade or rules.grade, one.through) for one, grade in classes]
    return np.array(rows[:1] * MapCall.ROAD + rows, tables.CLASS)


def _land(plan: Plan, state: Record) -> Land:
    ground, people = plan.site.terrain, np.ascontiguousarray(plan.people.pixels)
    state["people"] = (*plan.people.bounds, 0, *people.shape[::-1])
    if not ground:
        return Land(np.empty((0, 3, 3)), np.zeros(1, np.int64), np.empty(0, np.int32), people)
    buckets = ground.buckets
    state["buckets"] = (*ground.heightmap.bounds, buckets.size, *buckets.shape)
    firsts = np.append(buckets.firsts, len(buckets.boxes)).astype(np.int64)
    return Land(np.ascontiguousarray(ground.vertices[ground.triangles]), firsts, buckets.boxes, people)


def _complex(points: Floats) -> Table:
    return points[..., 0] + 1j * points[..., 1]


def _points(places: Table) -> Floats:
    return np.column_stack([places.real, places.imag])
