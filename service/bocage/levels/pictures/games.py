"""Draws boards and piles of sticks, with the moves of a game or with a heat map."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Shapes
from bocage.geometry.colour import WHITE, Colour, mixed
from bocage.levels.pictures.heat import RAMP, shades_of, with_key
from bocage.levels.pictures.sprites import GOLD, INK, PAPER, SIDE_COLOURS, box
from bocage.levels.pictures.tile_maps import draw_level
from bocage.levels.problem import TileMap

Moves = Sequence[Sequence[int]]

_LARGEST_CELL, _LARGEST_BOARD = 64, 512
_WOOD: Colour = (214, 168, 104)
_HEAD: Colour = (122, 70, 52)
_ROW, _LEFT, _EDGE, _PITCH, _WIDEST = 72, 60, 12, 24, 620
"""The lay-out of piles, in pixels."""


def draw_board(level: TileMap, moves: Moves, lines: NDArray[np.intp]) -> Drawing:
    """Numbers the cells of the moves, which the level already has, and strikes through each row of `lines`."""
    cell = _cell_of(level)
    board = draw_level(level, cell, title="connect")
    ends = np.stack(np.divmod(lines[:, [0, -1]], level.cells.shape[1])[::-1], axis=-1)
    strokes = [Lines(Paths.alike((ends + 0.5) * cell), GOLD, cell * 0.08)] if len(lines) else []
    numbers = [
        Caption(str(number), ((column - 0.93) * cell, (row - 0.79) * cell), INK, cell * 0.19)
        for number, (column, row) in enumerate(moves, 1)
    ]
    return board._replace(marks=[*board.marks, *strokes, *numbers])


def draw_board_heat(level: TileMap, counts: NDArray[np.int64]) -> Drawing:
    """Most places are played in most games, so a logarithmic scale would show them all alike."""
    cell, shades = _cell_of(level), shades_of(counts, linear=True)
    board = draw_level(level, cell, title="heat map")
    marks = [*board.marks]
    for (row, column), shade in np.ndenumerate(shades):
        if shade >= 0:
            marks.append(
                Shapes(Paths.of([(box(0.03, 0.03, 0.97, 0.97) + np.array([column, row])) * cell]), RAMP[shade])
            )
            ink, middle = INK if shade < len(RAMP) / 2 else WHITE, ((column + 0.5) * cell, (row + 0.58) * cell)
            marks.append(Caption(f"{counts[row, column]:,}", middle, ink, cell * 0.22, "middle"))
    return board._replace(marks=marks)


def draw_piles(piles: Sequence[int], moves: Moves = ()) -> Drawing:
    """A row for each pile. Sticks that have been taken fade to the taker's colour, over the number of the move."""
    layout, left = _PileLayout(piles), list(piles)
    takers = [np.full(size, -1) for size in piles]
    marks: list[Mark] = []
    for number, (pile, taken) in enumerate(moves):
        left[pile - 1] = first = left[pile - 1] - taken
        takers[pile - 1][first : first + taken] = number % 2
        marks += layout.caption(pile - 1, first + (taken - 1) / 2, str(number + 1), SIDE_COLOURS[number % 2])
    faded = [(mixed(colour, PAPER, 0.72), mixed(colour, PAPER, 0.4)) for colour in SIDE_COLOURS]
    for pile, size in enumerate(piles):
        for taker, (wood, head) in enumerate([(_WOOD, _HEAD), *faded], -1):
            marks += layout.sticks(pile, np.flatnonzero(takers[pile] == taker), wood, head)
        marks.append(layout.count(pile, size))
    return layout.drawing(marks, "sticks")


def draw_piles_heat(piles: Sequence[int], counts: NDArray[np.int64]) -> Drawing:
    """Each stick stands for the moves that ended with it, over the size at which they left its pile."""
    layout, shades = _PileLayout(piles), shades_of(counts, linear=True)
    marks: list[Mark] = []
    for pile, size in enumerate(piles):
        for shade, colour in enumerate((mixed(PAPER, INK, 0.12), *RAMP), -1):
            marks += layout.sticks(pile, np.flatnonzero(shades[pile, :size] == shade), colour, colour)
        marks.append(layout.count(pile, size))
        marks += [label for stick in range(size) for label in layout.caption(pile, stick, str(stick), INK)]
    return with_key(layout.drawing(marks, "heat map"), counts)


def _cell_of(level: TileMap) -> int:
    return min(_LARGEST_CELL, _LARGEST_BOARD // max(level.cells.shape))


class _PileLayout:
    def __init__(self, piles: Sequence[int]) -> None:
        self.rows, self.columns = len(piles), max(*piles, 1)
        self.pitch = min(_PITCH, _WIDEST / self.columns)
        self.row = min(_ROW, _WIDEST // self.rows)

    def sticks(self, pile: int, sticks: NDArray[np.intp], wood: Colour, head: Colour) -> list[Mark]:
        if not len(sticks):
            return []
        sticks = sticks[np.unique(self._across(sticks).astype(int), return_index=True)[1]]  # One to a pixel.
        places = np.column_stack([self._across(sticks), np.full(len(sticks), _EDGE + pile * self.row)])[:, None]
        stems, heads = (places + np.array([[0, 5], [0, end]]) for end in (self.row - 24, 9))
        thickness = max(self.pitch / 4, 1)
        return [Lines(Paths.alike(stems), wood, thickness), Lines(Paths.alike(heads), head, thickness * 1.7)]

    def caption(self, pile: int, stick: float, text: str, colour: Colour) -> list[Mark]:
        """Nothing, where the sticks are too close to write under."""
        if self.pitch < 14:
            return []
        at = float(self._across(np.array(stick))), _EDGE + (pile + 1) * self.row - 8
        return [Caption(text, at, colour, 11, "middle")]

    def count(self, pile: int, size: int) -> Caption:
        return Caption(f"{size:,}", (_LEFT - _EDGE, _EDGE + (pile + 0.5) * self.row - 4), INK, 16, "end")

    def drawing(self, marks: list[Mark], title: str) -> Drawing:
        width = max(round(_LEFT + self.columns * self.pitch) + _EDGE, 200)
        return Drawing(width, self.rows * self.row + _EDGE, marks, PAPER, title)

    def _across(self, sticks: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.asarray(_LEFT + (sticks.astype(float) + 0.5) * self.pitch)
