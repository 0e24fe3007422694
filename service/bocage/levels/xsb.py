"""Reads a collection of Sokoban puzzles, as such files are found: with titles, comments and decoration."""

import re
from itertools import groupby

from bocage.levels.genomes import rows_of

_ROW = re.compile(r"[-_ #@+$*.|0-9]*")
_WORD = re.compile(r"[^\W\d_]{2}")


def is_collection(text: str) -> bool:
    """Whether a file has a comment, a title or an empty line beside its rows. DNA has none of these."""
    lines = text.rstrip("\r\n").splitlines()
    return any(not line or ";" in line or _WORD.search(line) for line in lines)


def read_collection(text: str) -> list[str]:
    """The DNA of each puzzle. A puzzle is a run of rows with a player among them."""
    lines = (line.partition(";")[0].rstrip() for line in text.splitlines())
    blocks = ("\n".join(rows) for are_rows, rows in groupby(lines, _is_row) if are_rows)
    return [_inside_only(block) for block in blocks if "@" in block or "+" in block]


def _is_row(line: str) -> bool:
    return bool(_ROW.fullmatch(line)) and ("#" in line or "*" in line)


def _inside_only(block: str) -> str:
    """Whatever lies outside the walls becomes wall."""
    rows = rows_of(re.sub("[-_]", " ", block), "", run_lengths=True)
    cells = {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row) if tile != "#"}
    width = max(map(len, rows))
    inside = _flooded({cell for cell, tile in cells.items() if tile in "@+"}, set(cells))
    edge = {(x, y) for x, y in cells if y in (0, len(rows) - 1) or x in (0, len(rows[y]) - 1)}
    edge |= {(x, y) for x, y in cells.keys() - edge if x >= min(len(rows[y - 1]), len(rows[y + 1]))}
    kept = cells.keys() - _flooded(edge - inside, set(cells))
    return "\n".join("".join(cells[x, y] if (x, y) in kept else "#" for x in range(width)) for y in range(len(rows)))


def _flooded(front: set[tuple[int, int]], passable: set[tuple[int, int]]) -> set[tuple[int, int]]:
    reached = set(front)
    while front:
        beside = {cell for x, y in front for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))}
        front = (beside & passable) - reached
        reached |= front
    return reached
