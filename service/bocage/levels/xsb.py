"""Reads a collection of Sokoban puzzles, as such files are found: with titles, comments and decoration."""

import re
from itertools import groupby

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.levels.genomes import rows_of

_ROW = re.compile(r"[-_ #@+$*.|0-9]*")
_WALLED = re.compile(r"\s*#.*#")
_NO_TILE = re.compile(r"[^-_ #@+$*.|0-9]")
_WORD = re.compile(r"[^\W\d_]{2}")


def is_collection(text: str) -> bool:
    """Whether a file has a comment, a title or an empty line beside its rows. DNA has none of these."""
    lines = text.rstrip("\r\n").splitlines()
    return any(not line or ";" in line or _WORD.search(line) for line in lines)


def read_collection(text: str) -> list[str]:
    """The DNA of each puzzle. A puzzle is a run of rows with a player, or with crates and goals, among them."""
    paragraphs = [list(lines) for is_text, lines in groupby(text.splitlines(), bool) if is_text]
    boards = [[line for line in lines if not line.startswith(";")] for lines in paragraphs]
    if boards == paragraphs and all(map(_is_rectangle, boards)):
        return ["\n".join(rows) for rows in boards]
    _refuse_mistyped_rows(text)
    puzzles = []
    for lines, rows in zip(paragraphs, boards, strict=True):
        puzzles += ["\n".join(rows)] if _is_rectangle(rows) and _is_open(rows) else _walled_puzzles(lines)
    return puzzles


def _walled_puzzles(lines: list[str]) -> list[str]:
    blocks = ("\n".join(rows) for are_rows, rows in groupby(map(_uncommented, lines), _is_row) if are_rows)
    return [_inside_only(block) for block in blocks if "@" in block or "+" in block or {"$", "."} <= set(block)]


def _uncommented(line: str) -> str:
    return line.partition(";")[0].rstrip()


def _is_rectangle(rows: list[str]) -> bool:
    """As evolved boards are. Their spaces are floor, even at the edge."""
    tiles = set("".join(rows))
    return len(set(map(len, rows))) == 1 and tiles <= set("-_ #@+$*.") and not tiles.isdisjoint("@+")


def _is_open(rows: list[str]) -> bool:
    """Whether the player can come to the edge, so that there is no outside."""
    cells = {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row) if tile != "#"}
    reached = _flooded({cell for cell, tile in cells.items() if tile in "@+"}, set(cells))
    return any(x in (0, len(rows[0]) - 1) or y in (0, len(rows) - 1) for x, y in reached)


def _refuse_mistyped_rows(text: str) -> None:
    """Taken for a title, such a row would cut its puzzle in two."""
    lines = ["", *map(_uncommented, text.splitlines()), ""]
    for number, (above, line, below) in enumerate(zip(lines, lines[1:], lines[2:], strict=False), 1):
        is_between = _is_row(above) and _is_row(below)
        if _WALLED.fullmatch(line) and (is_between or not _WORD.search(line)) and (wrong := _NO_TILE.search(line)):
            message = f"Line {number:,}, column {wrong.start() + 1:,}: `{excerpt(wrong[0])}` is not a tile."
            raise InvalidField.named("dna", message)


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
