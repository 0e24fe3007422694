"""The inside and the outside of a Sokoban puzzle's walls. Rows are in XSB's own letters."""

from collections.abc import Sequence

Cell = tuple[int, int]


def _floor_of(rows: Sequence[str]) -> dict[Cell, str]:
    return {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row) if tile != "#"}


def _is_at_the_edge(rows: Sequence[str], cell: Cell) -> bool:
    x, y = cell
    return y in (0, len(rows) - 1) or x in (0, len(rows[y]) - 1) or x >= min(len(rows[y - 1]), len(rows[y + 1]))


def is_open(rows: Sequence[str]) -> bool:
    """Whether the player can come to the edge, so that there is no outside. Crates give way."""
    floor = _floor_of(rows)
    players = {cell for cell, tile in floor.items() if tile in "@+"}
    # Without a player, the inside is where the crates are.
    inside = _flooded(players or {cell for cell, tile in floor.items() if tile in "$."}, set(floor))
    return not inside or any(_is_at_the_edge(rows, cell) for cell in inside)


def outside_of(rows: Sequence[str]) -> set[Cell]:
    """Crates and goals out there are decoration only if the puzzle is complete without them."""
    floor = _floor_of(rows)
    outside = _flooded({cell for cell in floor if _is_at_the_edge(rows, cell)}, set(floor))
    within = "".join(tile for cell, tile in floor.items() if cell not in outside)
    is_complete = within.count("$") == within.count(".") + within.count("+") and not set("$*").isdisjoint(within)
    return {cell for cell in outside if is_complete or floor[cell] == " "}


def _flooded(front: set[Cell], passable: set[Cell]) -> set[Cell]:
    reached = set(front)
    while front:
        beside = {cell for x, y in front for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))}
        front = (beside & passable) - reached
        reached |= front
    return reached
