"""What stands between a building and its street: steps, an inn's sign, a pavement, and a garden."""

import numpy as np

from bocage.geometry.convex import Corners
from bocage.geometry.polygons import as_points
from bocage.geometry.vectors import Floats, Whole, ragged_range
from bocage.roads.buildings.tables import BARN, CHURCH, INN, MAIN, SHOP, Buildings, Ground
from bocage.roads.mesh.quads import Paint, Quads
from bocage.roads.mesh.textures import fence, material

_RISER, _TREAD, _MOST_STEPS = 0.24, 0.32, 10
_LONGEST_PIECE = 12.0
"""Metres of hedge or fence that run straight, whatever the ground does."""
_ON_THE_STREET = 3.0
_HEDGED = 0.55
"""Further out than this, a garden has hedges all round."""
_PATH_LIFT = 0.07


def add_steps(quads: Quads, buildings: Buildings, floors: Floats, ground: Ground) -> None:
    """They are steeper where there is little room before the kerb."""
    table = buildings.table
    below = ground(as_points(buildings.on_map(table["door"] - 1j)))
    counts = ((floors - below) / _RISER).astype(int).clip(1, _MOST_STEPS)
    owner, rank = ragged_range(counts)
    tread = np.minimum(_TREAD, (table["door"].imag - 0.4) / counts)[owner]
    half, along = (0.3 + tread * (rank + 1)) / 2, table["along"][owner]
    middle, top = (
        buildings.on_map(table["door"][owner] - 1j * half, owner),
        floors[owner] - ((floors - below) / counts)[owner] * rank,
    )
    width = np.where(table["kind"][owner] >= BARN, 1.4, 0.8) + 0.01 * rank
    quads.add_box(middle, along * width, 1j * along * half, below[owner] - 0.6, top, Paint([material("stone")]))


def add_signs(quads: Quads, buildings: Buildings, floors: Floats) -> None:
    inns = np.flatnonzero(buildings.table["kind"] == INN)
    inner, outer = (buildings.on_map(buildings.table["door"][inns] + 1.2 - out, inns) for out in (0.1j, 1.25j))
    for start, end in ((inner, outer), (outer, inner)):
        quads.add_upright(
            start, end, floors[inns] + 2.3, floors[inns] + 3.45, Paint([material("boards", "sign")]), (1, 1)
        )


def add_pavements(quads: Quads, buildings: Buildings, ground: Ground) -> None:
    main, everyone = buildings.wings[:, MAIN], np.arange(len(buildings.table))
    piece, ends, _ = _pieces(buildings, everyone, main["left"] + 0j, main["right"] + 0j, ground, _LONGEST_PIECE / 2)
    back = (1j * buildings.table["along"] * main["near"])[piece]
    _add_paving(quads, [*ends, ends[1] + back, ends[0] + back], ground, "stone")


def add_gardens(quads: Quads, buildings: Buildings, ground: Ground) -> None:
    table, doors = buildings.table, buildings.table["door"]
    half_gate = np.where(table["kind"] >= BARN, 1.6, 0.8)
    piece, (near, far), _ = _pieces(
        buildings, np.arange(len(doors)), doors.real + 0j, doors, ground, _LONGEST_PIECE / 2
    )
    right = (table["along"] * (half_gate - 0.15))[piece]
    _add_paving(quads, [near - right, near + right, far + right, far - right], ground, "earth")

    middles = table["plot"].mean(axis=1, keepdims=True)
    start = middles + (table["plot"] - middles) * (1 - 0.2 / abs(table["plot"] - middles))  # Apart from a neighbour's.
    end, owner = np.roll(start, -1, axis=1), np.indices(start.shape)[0]
    is_front = (np.maximum(start.imag, end.imag) < _ON_THE_STREET) & (end.real > start.real + 0.1)
    is_hedged = ((table["outskirts"] > _HEDGED) | (table["kind"] == CHURCH))[owner]
    for add, some in ((_add_fences, ~is_front & ~is_hedged), (_add_hedges, ~is_front & is_hedged)):
        add(quads, buildings, owner[some], start[some], end[some], ground)
    # Along the street there is a gap for the path. Shops and inns stand open.
    is_front &= (~np.isin(table["kind"], (SHOP, INN)) & (doors.imag > 2.2))[owner]
    owner, start, end = owner[is_front], start[is_front], end[is_front]
    gates = (doors.real[owner] + side * half_gate[owner] for side in (-1, 1))
    posts = [start + (end - start) * ((gate - start.real) / (end - start).real).clip(0, 1) for gate in gates]
    _add_hedges(quads, buildings, np.tile(owner, 2), np.append(start, posts[1]), np.append(posts[0], end), ground)


def _add_paving(quads: Quads, corners: list[Corners], ground: Ground, stuff: str) -> None:
    quads.add(corners, [ground(as_points(corner)) + _PATH_LIFT for corner in corners], Paint([material(stuff)]))


def _add_fences(quads: Quads, buildings: Buildings, owner: Whole, start: Corners, end: Corners, ground: Ground) -> None:
    _, ends, heights = _pieces(buildings, owner, start, end, ground)
    posts = np.maximum(abs(ends[1] - ends[0]) / 2.2, 1).round()
    quads.add([*ends, *ends[::-1]], [*heights, heights[1] + 1.15, heights[0] + 1.15], Paint([fence()]), (posts, 1))


def _add_hedges(quads: Quads, buildings: Buildings, owner: Whole, start: Corners, end: Corners, ground: Ground) -> None:
    """To the left of each line. A churchyard has a wall in place of one."""
    piece, ends, heights = _pieces(buildings, owner, start, end, ground)
    paint = Paint([material("hedge"), material("stone")], (buildings.table["kind"][piece] == CHURCH).astype(int))
    back = 0.7j * (ends[1] - ends[0]) / abs(ends[1] - ends[0])
    corners, levels = [ends[0], ends[1], ends[1] + back, ends[0] + back], [*heights, *heights[::-1]]
    for side in range(4):
        start, end, first, second = corners[side - 1], corners[side], levels[side - 1], levels[side]
        quads.add([start, end, end, start], [first - 0.4, second - 0.4, second + 1, first + 1], paint)
    quads.add(corners, [level + 1 for level in levels], paint)


def _pieces(
    buildings: Buildings, owner: Whole, start: Corners, end: Corners, ground: Ground, longest: float = _LONGEST_PIECE
) -> tuple[Whole, list[Corners], list[Floats]]:
    """Cuts up lines in their buildings' frames. Each piece's building, its two ends on the map, and their heights."""
    counts = np.ceil(abs(end - start) / longest - 0.01).astype(int)
    line, rank = ragged_range(counts)
    ends = [
        buildings.on_map(start[line] + (end - start)[line] * (rank + step) / counts[line], owner[line])
        for step in (0, 1)
    ]
    return owner[line], ends, [ground(as_points(points)) for points in ends]
