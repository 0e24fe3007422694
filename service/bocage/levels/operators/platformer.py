"""Operators that place whole features in a side-scrolling level, with flat ground between them."""

from collections.abc import Callable

from bocage.core.kernel_random import ArrayRng, PythonRng
from bocage.levels.grid.grids import Mask, Roles
from bocage.levels.grid.scrollers import EMPTY, GROUND, sketch

Columns = list[str]
"""A feature: each of its columns from the bottom row up, in the corpus's letters."""

_RUN_UP, _RUN_OUT = 6, 3


def build_scrollers(rng: ArrayRng, levels: Roles, free: Mask) -> None:
    random = rng.for_python()
    for level in levels:
        _refill(random, level, free, 0, level.shape[1])


def alter_scrollers(rng: ArrayRng, levels: Roles, free: Mask) -> None:
    """Lays out one stretch anew. It runs from flat ground to flat ground, so no feature is cut."""
    random, width = rng.for_python(), levels.shape[2]
    are_flat = (levels[:, -1] == GROUND) & (levels[:, :-1] == EMPTY).all(axis=1) | ~free.any(axis=0)
    for level, is_flat in zip(levels, are_flat.tolist(), strict=True):
        left = random.randrange(width)
        right = min(left + random.randint(5, 16), width)
        while left > 0 and not is_flat[left]:
            left -= 1
        while right < width and not is_flat[right - 1]:
            right += 1
        _refill(random, level, free, left, right)


def _refill(random: PythonRng, level: Roles, free: Mask, left: int, right: int) -> None:
    height, width = level.shape
    level[:, left:right][free[:, left:right]] = EMPTY
    level[-1, left:right][free[-1, left:right]] = GROUND
    x, end = max(left + random.randint(1, 2), min(_RUN_UP, width // 4)), min(right - 1, width - _RUN_OUT)
    last = None
    while x < end:
        for feature in random.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=4):
            columns = feature(random)
            fits = x + len(columns) <= end and max(map(len, columns)) <= max(height - 3, 2)
            if feature is not last and fits and _stamp(level, free, x, columns):
                x, last = x + len(columns), feature
                break
        x += random.randint(2, 4)


def _stamp(level: Roles, free: Mask, x: int, columns: Columns) -> bool:
    """Draws a feature, unless a locked cell would spoil it."""
    height, span = len(level), slice(x, x + len(columns))
    drawn = sketch(*(column.ljust(height, "-") for column in columns)).T[::-1]
    matters = drawn != EMPTY
    matters[-1] = True
    if (matters & ~free[:, span] & (drawn != level[:, span])).any():
        return False
    level[:, span][matters] = drawn[matters]
    return True


def _gap(random: PythonRng) -> Columns:
    coins = {2: ["----o"] * 2, 3: ["----o", "-----o", "----o"], 4: ["----o", "-----o", "-----o", "----o"]}
    width = random.randint(2, 4)
    return coins[width] if random.random() < 0.4 else ["-"] * width


def _bridge(random: PythonRng) -> Columns:
    deck = "-" * random.randint(2, 3) + "S" + random.choice("-o")
    return ["-", "-", *[deck] * random.randint(2, 3), "-", "-"]


def _pipes(random: PythonRng) -> Columns:
    def pipe() -> Columns:
        height = random.randint(1, 3)
        return ["X" + "[" * height + "<", "X" + "]" * height + ">"]

    return pipe() if random.random() < 0.6 else [*pipe(), "X", "X", "XE", "X", *pipe()]


def _stairs(random: PythonRng) -> Columns:
    rise = ["X" * (step + 2) for step in range(random.randint(2, 4))]
    return rise + random.choice([[rise[-1]], ["-", "-", *rise[::-1]], ["X", "X", *rise[::-1]], rise[::-1]])


def _blocks(random: PythonRng) -> Columns:
    row = random.choice(["?", "SQS", "S?S", "SQS?S", "Q-Q-Q", "SSSS", "QQ?"])
    columns = [f"X---{block}" + "o" * (row == "SSSS") for block in row]
    if len(row) == 5 and random.random() < 0.6:
        columns[2] += "---?"
    if len(row) > 2 and random.random() < 0.4:
        columns[-2] = "XE" + columns[-2][2:]
    return columns


def _terraces(random: PythonRng) -> Columns:
    low, high = "X---S", "X------S"
    return [low] * 3 + ["X"] + [high + random.choice("oo-")] * random.randint(3, 5)


def _plateau(random: PythonRng) -> Columns:
    top, width = "X" * random.randint(2, 4), random.randint(4, 7)
    columns = [top + "-o" * (0 < x < width - 1 and width % 2) for x in range(width)]
    if width % 2 == 0:
        columns[width // 2] += "E"
    return columns


def _patrol(random: PythonRng) -> Columns:
    return random.choice([["XE"], ["XE", "X", "XE"]])


def _cannon(random: PythonRng) -> Columns:
    return ["X" + "b" * random.randint(1, 2) + "B"]


_WEIGHTS: dict[Callable[[PythonRng], Columns], int] = {
    _gap: 5,
    _bridge: 1,
    _pipes: 4,
    _stairs: 3,
    _blocks: 4,
    _terraces: 1,
    _plateau: 2,
    _patrol: 3,
    _cannon: 1,
}
