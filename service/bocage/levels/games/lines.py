"""The rules of `connect`: place a piece, and win by making a line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import Word
from bocage.core.kernels import helper, implement, inlined
from bocage.levels.games import game
from bocage.levels.games.boards import Board, Cells, X
from bocage.levels.games.game import DRAW, LOSS, NO_ACTION, Game, Hint, IllegalMove, Move, Position

MOST_FREE = 64
"""Each free cell is one bit of a word."""

_ONE = np.uint64(1)
_WINNING, _SAVING = 1e12, 1e6
"""Weights that no sum of lesser ones reaches."""
_WEIGHTS = 0.5 ** np.arange(MOST_FREE + 1)
"""Of a line, by how many cells it lacks."""


class LineRules(NamedTuple):
    """An action is a free cell's bit. A position is the bits that the side to move has taken, and then the other's."""

    lines: NDArray[np.uint64]
    """The free cells of each line that the first player can make, and then of each of the second's."""
    first_lines: int
    under: NDArray[np.uint64]
    """For each action, the bit that must be taken before it, or 0."""
    cells: Cells
    gravity: bool
    weights: NDArray[np.float64]
    """Room to weigh the actions in."""


class LineGame(Game):
    """A move is `[column, row]`, counted from 1 at the top left. `genes` are the board's letters."""

    def __init__(self, board: Board, genes: NDArray[np.uint8]) -> None:
        self.board, self._genes = board, genes
        lines = np.concatenate([board.lines[board.mover], board.lines[board.waiter]])
        cells = np.flatnonzero(board.open)
        # Cells on many lines come first, as they are most often the best.
        cells = cells[np.argsort(-np.bincount(lines.ravel(), minlength=genes.size)[cells], kind="stable")]
        bits = np.zeros(genes.size + board.width, np.uint64)
        bits[cells] = _ONE << np.arange(len(cells), dtype=np.uint64)
        under = bits[cells + board.width] * np.uint64(board.gravity)
        first_lines = len(board.lines[board.mover])
        self.rules = LineRules(bits[lines].sum(axis=1), first_lines, under, cells, board.gravity, np.zeros(len(cells)))
        self.start = np.uint64(0), np.uint64(0)
        self.sides = ("x", "o") if board.mover == X else ("o", "x")
        self.outcome = LOSS if len(board.made_lines(board.waiter)) else None if len(cells) else DRAW
        self.longest = self.breadth = len(cells)
        self.most_positions = 3 ** len(cells)
        self.shape = board.height, board.width

    def moves_of(self, actions: Sequence[int]) -> list[list[int]]:
        width = self.board.width
        return [[cell % width + 1, cell // width + 1] for cell in self.rules.cells[list(actions)].tolist()]

    def actions_of(self, moves: Sequence[Move]) -> Iterator[int]:
        board = self.board
        free = {tuple(move): action for action, move in enumerate(self.moves_of(range(self.longest)))}
        landings = board.open.sum(axis=0).tolist()
        for move in moves:
            pair = (move, None) if isinstance(move, int) else move
            if len(pair) != 2 or (isinstance(move, int) and not board.gravity):
                raise IllegalMove("A move is `[column, row]`, or just the column where there is `gravity`.")
            column, row = pair
            if not 1 <= column <= board.width or not (row is None or 1 <= row <= board.height):
                raise IllegalMove(f"The board has columns 1 to {board.width}, and rows 1 to {board.height}.")
            if board.gravity:
                if not landings[column - 1]:
                    raise IllegalMove(f"Column {column} is full.")
                if row not in (None, landings[column - 1]):
                    raise IllegalMove(f"A piece in column {column} lands in row {landings[column - 1]}.")
                row, landings[column - 1] = landings[column - 1], landings[column - 1] - 1
            if row is None or (column, row) not in free:
                raise IllegalMove(f"Column {column}, row {row} is not free.")
            yield free.pop((column, row))

    def genes_at(self, position: Position) -> NDArray[np.uint8]:
        genes, words = self._genes.copy(), [int(word) for word in position]
        first, second = words[::-1] if sum(map(int.bit_count, words)) % 2 else words
        for side, word in ((self.board.mover, first), (self.board.waiter, second)):
            genes[self.rules.cells[[bit for bit in range(self.longest) if word >> bit & 1]]] = side
        return genes


@inlined
def _count(bits: Word) -> int:
    """The compiler turns this into one instruction, where there is one."""
    bits -= (bits >> _ONE) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((bits * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@inlined
def _lines_of(rules: LineRules, moves_made: int) -> tuple[int, int]:
    """Where the lines are of the side that is to move after so many moves."""
    return (rules.first_lines, len(rules.lines)) if moves_made & 1 else (0, rules.first_lines)


@inlined
def _next_action(rules: LineRules, position: Position, after: int) -> int:
    taken = position[0] | position[1]
    for action in range(after + 1, len(rules.cells)):
        if not (taken & (_ONE << np.uint64(action))) | (rules.under[action] & ~taken):
            return action
    return NO_ACTION


@inlined
def _result(rules: LineRules, position: Position, action: int) -> Position:
    return position[1], position[0] | (_ONE << np.uint64(action))


@inlined
def _is_lost(rules: LineRules, position: Position) -> bool:
    first, last = _lines_of(rules, _count(position[0] | position[1]) + 1)
    made = 0
    for line in range(first, last):
        made += not rules.lines[np.uint64(line)] & ~position[1]
    return made > 0


@inlined
def _hint(rules: LineRules, position: Position) -> Hint:
    """The cell whose lines are nearest to being made, by either side.

    Where any cell may be played, the side to move can block lines that weigh less than 1 in all, and the other side
    those that weigh less than a half (Erdős and Selfridge, 1973).
    """
    mine, theirs = position
    for action in range(len(rules.cells)):
        rules.weights[action] = 0
    hope = _weigh(rules, _count(mine | theirs), mine, theirs, _WINNING)
    danger = _weigh(rules, _count(mine | theirs) + 1, theirs, mine, _SAVING)
    if rules.gravity:
        _shun_supports(rules)
    best, heaviest = NO_ACTION, -1.0
    action = _next_action(rules, position, NO_ACTION)
    while action != NO_ACTION:
        if rules.weights[action] > heaviest:
            best, heaviest = action, rules.weights[action]
        action = _next_action(rules, position, action)
    if rules.gravity:
        return Hint(best, heaviest >= _SAVING, danger == 0, hope == 0)
    return Hint(best, heaviest >= _SAVING, danger < 1, hope < 0.5)


@helper
def _weigh(rules: LineRules, moves_made: int, own: Word, other: Word, last_cell: float) -> float:
    """Adds the weight of each of one side's lines to the cells that it lacks, and gives the weight of them all."""
    first, last = _lines_of(rules, moves_made)
    total = 0.0
    for line in range(first, last):
        if not rules.lines[line] & other:
            lacking = rules.lines[line] & ~own
            cells = _count(lacking)
            total += _WEIGHTS[cells]
            while lacking:
                rules.weights[_count(~lacking & (lacking - _ONE))] += last_cell if cells == 1 else _WEIGHTS[cells]
                lacking &= lacking - _ONE
    return total


@inlined
def _shun_supports(rules: LineRules) -> None:
    """To play under a cell that would end a line is to let the other side have that cell."""
    for action in range(len(rules.cells)):
        if rules.weights[action] >= _SAVING and rules.under[action]:
            support = _count(rules.under[action] - _ONE)
            if rules.weights[support] < _SAVING:
                rules.weights[support] = 0


@inlined
def _place_of(rules: LineRules, position: Position, action: int) -> int:
    return int(rules.cells[action])


implement(game.next_action, LineRules, _next_action)
implement(game.result, LineRules, _result)
implement(game.is_lost, LineRules, _is_lost)
implement(game.hint, LineRules, _hint)
implement(game.place_of, LineRules, _place_of)
