"""From a graph and its rooms' footprints to a floor plan: packed if it can be, and else laid loose and tightened."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

import networkx as nx
import numpy as np

from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.dungeons.layout import board as b
from bocage.dungeons.layout.board import Board, Table, board_for, carve_all
from bocage.dungeons.layout.compaction import MARGIN, LooseLayout, compacted
from bocage.dungeons.layout.order import Ordering
from bocage.dungeons.layout.packing import pack, tighten
from bocage.dungeons.layout.placing import CANDIDATES, Scratch
from bocage.dungeons.layout.visibility import loose_layout
from bocage.dungeons.mission.graph import Mission
from bocage.dungeons.rooms.footprint import Footprint, Integers

Size = tuple[int, int]
Choices = Sequence[Sequence[Footprint]]

_GAPS, _CAVE_GAPS = (0, 0, 0, 0, 2, 2, 3, 4), (2, 3, 3, 4, 4, 5)
_LIGHT_BRANCHES = (2, 12, 0, 6)
_WORK_A_ROOM, _WORK_TO_TIGHTEN = 150_000, 25_000_000
_ROUNDS, _SWEEPS, _LONGEST_SPOKE = 5, 3, 8


class FloorPlan(NamedTuple):
    """Places are (x, y), on a map that ends at the outermost walls."""

    width: int
    height: int
    shapes: list[Footprint]
    corners: Integers
    corridors: list[Integers]
    """For each door, from its own tile, in its source's wall, to its target's wall."""


class Stuck(NamedTuple):
    room: int
    """The one that no place was found for."""


class Arranger:
    def __init__(self, mission: Mission, limits: Limits) -> None:
        self._mission, self._limits = mission, limits
        self._graph: nx.Graph[int] = nx.empty_graph(len(mission.rooms))
        self._graph.add_edges_from(door[:2] for door in mission.doors)
        self._links = [
            [(door, mission.doors[door].beyond(number)) for door in room.doors]
            for number, room in enumerate(mission.rooms)
        ]
        self._ordering = Ordering(self._graph)
        self._turns: dict[int, Table] = {}

    def packed(self, choices: Choices, rng: ArrayRng, failures: int, within: Size | None = None) -> FloorPlan | Stuck:
        """After `failures`, it tries another order, and leaves more space round rooms that have many doors."""
        first = choices[0][0]
        longest = max(max(own[0].width, own[0].height) for own in choices)
        side = 2 * isqrt(sum((own[0].width + 3) * (own[0].height + 3) for own in choices)) + 4 * longest + 24
        # The board has a ring of tiles more than the map, as doorways in the outermost wall are looked beyond.
        width, height = (side, side) if within is None else (min(side, within[0] + 2), min(side, within[1] + 2))
        if first.width + 4 > width or first.height + 4 > height:
            return Stuck(0)
        board, turns = self._board((width, height), choices, rng), self._turns_for(failures)
        doors = np.diff(board.rooms[:, b.FIRST_LINK])
        busiest = np.maximum(doors[turns[:, 0]], doors[turns[:, 1]])
        spokes = np.clip((busiest - 4) // 2 + (0 if within else failures) * (busiest > 3), 0, _LONGEST_SPOKE)
        board.rooms[turns[:, 0], b.GAP] = np.maximum(board.rooms[turns[:, 0], b.GAP], spokes)
        across, down = (0.5, 0.5) if within is None else rng.random(2).tolist()
        x, y = 2 + int(across * (width - 3 - first.width)), 2 + int(down * (height - 3 - first.height))
        reached = pack(board, _scratch(turns), turns, y * width + x, _WORK_A_ROOM * len(turns))
        return self._plan(board, choices) if reached == len(turns) else Stuck(int(turns[reached, 0]))

    def spread_out(self, choices: Choices, rng: ArrayRng) -> FloorPlan:
        """It never fails. Compaction moves whole clusters, and tightening moves single rooms, so they take turns."""
        ends = [door[:2] for door in self._mission.doors]
        loose = loose_layout(self._graph, ends, [own[0] for own in choices])
        turns = self._turns_for(0).copy()
        for _ in range(_ROUNDS):
            for axis in (0, 1, 0, 1):
                loose = compacted(loose, ends, axis)
            board = self._board_with(loose, choices, rng)
            scratch, saved = _scratch(turns), np.empty_like(board.corridors)
            for _sweep in range(_SWEEPS):
                tighten(board, scratch, turns, saved, _WORK_TO_TIGHTEN)
            plan = self._plan(board, choices)
            turns = np.roll(turns, -len(turns) // _ROUNDS, axis=0)  # The work may run out before the last rooms.
            loose = LooseLayout(plan.shapes, plan.corners, plan.corridors)
        return plan

    def _board_with(self, loose: LooseLayout, choices: Choices, rng: ArrayRng) -> Board:
        width, height = (loose.tiles().max(axis=0) + MARGIN).tolist()
        board, flat = self._board((width, height), choices, rng), np.array([1, width])
        chosen = [own.index(shape) for own, shape in zip(choices, loose.shapes, strict=True)]
        board.rooms[:-1, b.SHAPE] = board.rooms[:-1, b.FIRST_SHAPE] + chosen
        board.rooms[:-1, b.CORNER] = loose.corners @ flat
        used = 0
        for number, (door, tiles) in enumerate(zip(self._mission.doors, loose.corridors, strict=True)):
            board.cells[used : used + len(tiles)] = tiles @ flat
            board.corridors[number] = used, len(tiles), door.source
            used += len(tiles)
        board.counters[b.CELLS_USED] = used
        carve_all(board)
        return board

    def _turns_for(self, failures: int) -> Table:
        light = _LIGHT_BRANCHES[failures % len(_LIGHT_BRANCHES)]
        if light not in self._turns:
            self._turns[light] = np.array(self._ordering.turns(light), np.int64)
        return self._turns[light]

    def _board(self, size: Size, choices: Choices, rng: ArrayRng) -> Board:
        cause = f"The rooms are laid out on {size[0]:,} by {size[1]:,} tiles, which"
        self._limits.require("max_tiles", size[0] * size[1], cause)
        usual = [_CAVE_GAPS if own[0].is_cave else _GAPS for own in choices]
        gaps = [gaps[int(draw * len(gaps))] for gaps, draw in zip(usual, rng.random(len(usual)).tolist(), strict=True)]
        return board_for(size, choices, self._links, gaps, rng.for_kernel())

    def _plan(self, board: Board, choices: Choices) -> FloorPlan:
        near = board.near.reshape(board.height, board.width) % b.EDGE > 0
        columns, rows = np.flatnonzero(near.any(axis=0)), np.flatnonzero(near.any(axis=1))
        corner = rows[0] * board.width + columns[0]

        def places(cells: Integers | Table) -> Integers:
            return np.column_stack(np.divmod(cells - corner, board.width)[::-1]).astype(np.int32)

        chosen = (board.rooms[:-1, b.SHAPE] - board.rooms[:-1, b.FIRST_SHAPE]).tolist()
        cells = places(board.cells[: board.counters[b.CELLS_USED]])
        corridors = [
            cells[first : first + length][:: 1 if dug_from == door.source else -1]
            for (first, length, dug_from), door in zip(board.corridors.tolist(), self._mission.doors, strict=True)
        ]
        shapes = [own[at] for own, at in zip(choices, chosen, strict=True)]
        size = int(columns[-1] + 1 - columns[0]), int(rows[-1] + 1 - rows[0])
        return FloorPlan(*size, shapes, places(board.rooms[:-1, b.CORNER]), corridors)


def _scratch(turns: Table) -> Scratch:
    followers = [1] * len(turns)
    for room, anchor, *_ in turns[:0:-1].tolist():
        followers[anchor] += followers[room]
    return Scratch(np.empty((CANDIDATES, 3), np.int64), np.array(followers, np.int64), np.empty(len(turns), np.int64))
