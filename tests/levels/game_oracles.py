"""Plain rules and plain minimax, which share nothing with the product."""

from functools import cache
from itertools import product

import bocage

CONNECT_FOUR = {"k": 4, "gravity": True}


def solve(problem, dna, max_nodes=None, **options):
    return bocage.solve_level(bocage.SolveRequest(problem=problem, dna=dna, options=options, max_nodes=max_nodes))


def empty(width, height):
    return ("." * width,) * height


def played(rows, move):
    column, row = move
    letters = "".join(rows)
    line = rows[row - 1]
    side = "x" if letters.count("x") == letters.count("o") else "o"
    return (*rows[: row - 1], line[: column - 1] + side + line[column:], *rows[row:])


@cache
def _runs(width, height, k):
    starts = product(range(width), range(height), [(1, 0), (0, 1), (1, 1), (1, -1)])
    runs = [[(x + dx * step, y + dy * step) for step in range(k)] for x, y, (dx, dy) in starts]
    return [run for run in runs if all(0 <= x < width and 0 <= y < height for x, y in run)]


@cache
def has_line(rows, k):
    runs = _runs(len(rows[0]), len(rows), k)
    return any(rows[y][x] in "xo" and all(rows[j][i] == rows[y][x] for i, j in rest) for (x, y), *rest in runs)


def moves_on(rows, gravity=False):
    if not gravity:
        return [[x + 1, y + 1] for y, row in enumerate(rows) for x, letter in enumerate(row) if letter == "."]
    columns = ["".join(column) for column in zip(*rows, strict=True)]
    return [[x + 1, len(column) - len(column.lstrip("."))] for x, column in enumerate(columns) if column[0] == "."]


@cache
def plain_minimax(rows, k=3, gravity=False):
    if has_line(rows, k):
        return -1
    return max((-plain_minimax(played(rows, move), k, gravity) for move in moves_on(rows, gravity)), default=0)


def pile_moves(piles, take):
    return [[pile + 1, sticks] for pile, size in enumerate(piles) for sticks in range(1, min(size, take) + 1)]


def taken(piles, move):
    return tuple(size - move[1] * (pile == move[0]) for pile, size in enumerate(piles, 1))
