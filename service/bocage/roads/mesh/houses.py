"""Buildings as meshes: walls with their doors and windows, roofs, and a plinth that goes down to the ground."""

from itertools import pairwise

import numpy as np

from bocage.core.limits import Limits
from bocage.geometry.convex import Corners
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import Flags, Floats, Whole
from bocage.roads.buildings import tables
from bocage.roads.buildings.tables import BARN, BAY, CHURCH, FLAT, FRONT, HIPPED, MAIN, SHOP, Buildings, Ground
from bocage.roads.mesh.gardens import add_gardens, add_pavements, add_signs, add_steps
from bocage.roads.mesh.quads import Paint, Quads
from bocage.roads.mesh.textures import COLOURS, material

_OPENINGS = ("", "window", "shopfront", "door", "gate", "lancet", "belfry", "portal")
_BLANK, _WINDOW, _SHOPFRONT, _DOOR, _GATE, _LANCET, _BELFRY, _PORTAL = range(len(_OPENINGS))
_WASHES = np.array([(1, 1, 1), (1, 1, 1), (1, 0.88, 0.62), (1, 0.76, 0.68), (0.82, 0.9, 0.92), (1, 0.94, 0.8)])
_FOOTING = 0.6
"""Metres that a plinth goes below the lowest ground that was sampled."""
_OVERHANG = 0.4
_FEWEST_TRIANGLES = {False: 90, True: 14}
_BYTES_A_TRIANGLE = 80


def require_room_for(buildings: Buildings, limits: Limits, *, plain: bool) -> None:
    """Refuses, before any is made, meshes that would be too large."""
    triangles = len(buildings.table) * _FEWEST_TRIANGLES[plain]
    cure = "Make the map smaller." if plain else "Make the map smaller, or give `buildings.plain`."
    cause = f"{len(buildings.table):,} buildings are too many for a mesh. {cure}"
    for limit, amount in (("max_triangles", triangles), ("max_output_bytes", triangles * _BYTES_A_TRIANGLE)):
        if amount > getattr(limits, limit):
            raise limits.refusal(limit, cause)


def building_meshes(buildings: Buildings, ground: Ground, *, plain: bool = False) -> list[Mesh]:
    """A mesh for each material. `plain` ones are boxes with roofs, and have no textures and no gardens."""
    quads, (lowest, floors) = Quads(), buildings.levels(ground)
    wings = _Wings(buildings, floors, quads, plain=plain)
    for side in range(4):
        wings.add_walls(side, lowest[wings.building] - _FOOTING)
    wings.add_roofs()
    if not plain:
        wings.add_chimneys()
        add_steps(quads, buildings, floors, ground)
        add_signs(quads, buildings, floors)
        add_pavements(quads, buildings.take(buildings.table["is_terraced"]), ground)
        add_gardens(quads, buildings.take(~buildings.table["is_terraced"]), ground)
    return quads.meshes()


class _Wings:
    """All the wings of all the buildings, one to a row."""

    def __init__(self, buildings: Buildings, floors: Floats, quads: Quads, *, plain: bool) -> None:
        self.building, self._slot = np.nonzero(buildings.has_wing)
        self._quads, self._plain = quads, plain
        wings, own = self._wings, self._own = buildings.wings[buildings.has_wing], buildings.table[self.building]
        self._floor = floors[self.building]
        self._eaves = self._floor + wings["eaves"]
        self._is_tower = (own["kind"] == CHURCH) & (self._slot == FRONT)
        self._joins_a_slope = (self._slot != MAIN) & buildings.wings["is_ridge_along"][self.building, MAIN]
        ends = (("left", "near"), ("right", "near"), ("right", "far"), ("left", "far"))
        self._corners = [buildings.on_map(wings[x] + 1j * wings[y], self.building) for x, y in ends]
        wash, shade, weathering = (own["key"] // 97**place % 97 / 97 for place in range(3))
        is_washed = own["walls"] <= tables.WALLS.index("timber")
        self._wall_tints = _WASHES[(wash * len(_WASHES) * is_washed).astype(int)] * (0.82 + 0.18 * shade[:, None])
        self._roof_tints = (1 - np.outer(weathering, (0.45, 0.36, 0.3))).clip(0, 1)

    def add_walls(self, side: int, footing: Floats) -> None:
        """`side` counts anticlockwise from the front."""
        start, end, own = self._corners[side], self._corners[(side + 1) % 4], self._own
        if self._plain:
            return self._quads.add_upright(start, end, footing, self._eaves, self._wall_paint(slice(None), _BLANK))
        self._quads.add_upright(start, end, footing, self._floor, Paint([material("stone")], tints=0.7))
        bays = np.maximum(abs(end - start) / (BAY * (1.2 if side % 2 else 1)) + 0.5, 1).astype(int)
        is_blank = (own["kind"] == BARN) | (bool(side % 2) & (own["is_terraced"] | (abs(end - start) < 0.8 * BAY)))
        usual = np.select([is_blank | self._is_tower, own["kind"] == CHURCH], [_BLANK, _LANCET], _WINDOW)
        bays[self._is_tower] = 1
        has_door = (side == 0) & (own["door"].imag == self._wings["near"])
        is_hidden = (self._slot == {0: tables.BACK, 2: FRONT}.get(side, -1)) & ~self._is_tower
        storeys, zeros = self._wings["storeys"], np.zeros(len(own), int)

        def band(which: Flags, columns: tuple[Whole, Whole], rows: tuple[Whole, Whole], opening: Whole) -> None:
            which = which & (columns[1] > columns[0]) & (rows[1] > rows[0])
            left, right = ((start + (end - start) * column / bays)[which] for column in columns)
            low, high = ((self._floor + self._wings["eaves"] * row / storeys)[which] for row in rows)
            repeats = (columns[1] - columns[0])[which], (rows[1] - rows[0])[which]
            self._quads.add_upright(left, right, low, high, self._wall_paint(which, opening[which]), repeats)

        band(~is_hidden, (zeros, bays), (zeros + has_door, storeys - self._is_tower), usual)
        band(self._is_tower, (zeros, bays), (storeys - 1, storeys), zeros + _BELFRY)
        if side == 0:
            door = ((own["door"].real - self._wings["left"]) / abs(end - start) * bays).astype(int)
            door[self._is_tower] = 0
            beside, ground_floor = np.where(own["kind"] == SHOP, _SHOPFRONT, usual), (zeros, zeros + 1)
            entrance = np.select([own["kind"] == BARN, own["kind"] == CHURCH], [_GATE, _PORTAL], _DOOR)
            band(has_door, (zeros, door), ground_floor, beside)
            band(has_door, (door, door + 1), ground_floor, entrance)
            band(has_door, (door + 1, bays), ground_floor, beside)
        return None

    def add_roofs(self) -> None:
        """Each is two slopes and two ends. An end is a hip, or a gable that the slopes overhang."""
        wings, (middle, axis, length, span) = self._wings, self._ridges()
        is_hipped, is_flat = wings["roof"] == HIPPED, wings["roof"] == FLAT
        # A lesser wing's roof runs on until it meets the slope of the main one.
        run_on = self._joins_a_slope * ~is_flat * span / 2
        middle, length = middle + axis * run_on * (MAIN - self._slot), length + run_on
        overhang = np.where(is_flat | self._is_tower, 0.15, _OVERHANG) * (not self._plain)
        verge = np.where(self._own["is_terraced"] & wings["is_ridge_along"], 0, overhang)
        thickness = np.where(self._own["roofing"] == tables.ROOFINGS.index("thatch"), 0.45, 0.2) * (not self._plain)
        low, top = self._eaves - overhang * wings["rise"] / span + thickness, self._eaves + wings["rise"] + thickness
        ridge = np.where(is_hipped, np.maximum(length - span, 0), length + verge)
        paint = self._roof_paint()
        for way in (axis, -axis):
            out, along = -1j * way * (span + overhang), way * (length + verge)
            eaves, peak = (middle + out - along, middle + out + along), (middle + way * ridge, middle - way * ridge)
            self._quads.add([*eaves, *peak], [low, low, top, top], paint)
            hip = [eaves[1], middle - out + along, peak[0], peak[0]]
            self._quads.add([np.where(is_hipped, corner, middle) for corner in hip], [low, low, top, top], paint)
            foot, across = middle + way * length, 1j * way * span * ~is_hipped
            heights = [self._eaves, self._eaves, top - thickness, top - thickness]
            self._quads.add([foot - across, foot + across, foot, foot], heights, self._wall_paint(slice(None), _BLANK))
            if not self._plain:
                apex = np.where(is_hipped, middle + along, peak[0]), np.where(is_hipped, low, top)
                self._add_edges([(eaves[0], low), (eaves[1], low), apex, (hip[1], low)], thickness, paint)
                under = [np.where(is_hipped, middle + side * along, at) for side, at in zip((1, -1), peak, strict=True)]
                heights = [low - thickness, low - thickness, apex[1] - thickness, apex[1] - thickness]
                self._quads.add([*eaves[::-1], *under[::-1]], heights, paint._replace(tints=0.25))

    def add_chimneys(self) -> None:
        wings, own, (middle, axis, length, span) = self._wings, self._own, self._ridges()
        has_one = (self._slot == MAIN) & (own["kind"] < BARN) & (wings["roof"] != FLAT)
        offset = np.maximum(length - np.where(wings["roof"] == HIPPED, span, 0.9), 0) * np.where(own["key"] % 2, 1, -1)
        top, axis = (self._eaves + wings["rise"])[has_one], axis[has_one]
        is_stone = own["walls"][has_one] == tables.WALLS.index("stone")
        paint = Paint([material("brick"), material("stone")], is_stone.astype(int), 0.8)
        self._quads.add_box(
            middle[has_one] + axis * offset[has_one], 0.38 * axis, 0.55j * axis, top - 1, top + 1.3, paint
        )

    def _ridges(self) -> tuple[Corners, Corners, Floats, Floats]:
        """Each wing's middle, the direction of its ridge, and half its size along that and across it."""
        wings, is_along = self._wings, self._wings["is_ridge_along"]
        halves = np.array([wings["right"] - wings["left"], wings["far"] - wings["near"]]) / 2
        length, span = np.where(is_along, halves, halves[::-1])
        return (self._corners[0] + self._corners[2]) / 2, self._own["along"] * np.where(is_along, 1, 1j), length, span

    def _add_edges(self, outline: list[tuple[Corners, Floats]], thickness: Floats, paint: Paint) -> None:
        for (start, first), (end, second) in pairwise(outline):
            heights = [first - thickness, second - thickness, second, first]
            self._quads.add([start, end, end, start], heights, paint._replace(tints=0.55 * paint.tints))

    def _wall_paint(self, which: Flags | slice, opening: Whole | int) -> Paint:
        used, number = np.unique(self._own["walls"][which].astype(int) * len(_OPENINGS) + opening, return_inverse=True)
        materials = [
            self._material(tables.WALLS[code // len(_OPENINGS)], _OPENINGS[code % len(_OPENINGS)]) for code in used
        ]
        return Paint(materials, number, self._wall_tints[which])

    def _roof_paint(self) -> Paint:
        roofing = np.where(self._wings["roof"] == FLAT, tables.ROOFINGS.index("slate"), self._own["roofing"])
        return Paint([*map(self._material, tables.ROOFINGS)], roofing, self._roof_tints)

    def _material(self, stuff: str, opening: str = "") -> Material:
        return Material(stuff, COLOURS[stuff]) if self._plain else material(stuff, opening)
