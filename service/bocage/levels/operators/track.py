"""Makes and changes control points in the ways that a track's designer would.

A kart track folds a long lap into a small plot. So a new one is the outline of a branching patch of cells, whose arms
give straights side by side with hairpins at their ends. It is then bent out of square. Places are complex numbers here.
"""

import cmath
import math
from itertools import accumulate

import numpy as np

from bocage.core.kernel_random import PythonRng
from bocage.geometry.vectors import Floats

Cell = tuple[int, int]

_LANE, _ROADS_IN_A_LANE = 26.0, 2.6
"""Between neighbouring stretches of road: in metres, and in widths of the road."""
_MOST_CELLS_ALONG = 24
_AROUND = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]


def new_layout(random: PythonRng, points: int, low: Floats, high: Floats) -> Floats:
    """Rows of x, y and width, each of which lies between its `low` and `high`."""
    size, lane = (high - low)[:2], max(_LANE, _ROADS_IN_A_LANE * high[2])
    most = min(max(points // 2 - 2, 2), _MOST_CELLS_ALONG)
    columns, rows = (min(max(round(side / lane - random.random()), 2), most) for side in size)
    across, down = _lines(random, columns), _lines(random, rows)
    corners = _outline(_patch(random, columns, rows, points + random.choice((-2, 0, 2))))
    places = [complex(across[x], down[y]) for x, y in corners]
    for _ in range(min(random.randint(1, 3), len(places) - 4)):
        _cut_a_corner(random, places)
    while len(places) > points:
        _cut_a_corner(random, places)
    while len(places) < points:
        _add_a_swerve(random, places, points - len(places))
    bent = _bent(random, places)[:: random.choice((1, -1))]
    flat = np.array([(place.real, place.imag) for place in bent])
    flat = (flat - flat.min(axis=0)) / np.ptp(flat, axis=0)
    usual = random.uniform(0.25, 0.75)
    return np.asarray(low + np.column_stack([flat, [usual + random.uniform(-0.25, 0.25) for _ in bent]]) * (high - low))


def changed_layout(random: PythonRng, layout: Floats, low: Floats, high: Floats) -> Floats:
    """Changes a few points in a row, so that a straight or a hairpin moves as a whole."""
    points, changed, choice = len(layout), layout.copy(), random.random()
    run = (random.randrange(points) + np.arange(min(random.choice((1, 1, 2, 2, 3, 4, 6)), points - 1))) % points
    size = 10 ** random.uniform(-1.3, 0)
    if choice < 0.65:
        step = cmath.rect(size * max((high - low)[:2]) / 6, random.uniform(0, math.tau))
        changed[run, :2] += step.real, step.imag
    elif choice < 0.8:
        angle, middle = random.uniform(-size, size), layout[run, :2].mean(axis=0)
        x, y = (layout[run, :2] - middle).T
        cos, sin = math.cos(angle), math.sin(angle)
        changed[run, :2] = middle + np.column_stack([x * cos - y * sin, x * sin + y * cos])
    elif choice < 0.9:
        changed[run, 2] = random.uniform(low[2], high[2])
    else:
        changed = _with_a_point_moved(random, layout, run[0], size)
    return changed


def _with_a_point_moved(random: PythonRng, layout: Floats, point: int, size: float) -> Floats:
    """Straightens the road in one place, and puts a new bend in another."""
    others = np.delete(layout, point, axis=0)
    edges = others - np.roll(others, 1, axis=0)
    at = random.choices(range(len(others)), (np.square(edges[:, :2]).sum(axis=1) + 1).tolist())[0]
    aside = random.uniform(-size, size) / 2 * np.array([-edges[at, 1], edges[at, 0], 0])
    return np.insert(others, at, others[at] - random.uniform(0.3, 0.7) * edges[at] + aside, axis=0)


def _lines(random: PythonRng, cells: int) -> list[float]:
    return [0.0, *accumulate(random.uniform(0.8, 1.3) for _ in range(cells))]


def _patch(random: PythonRng, columns: int, rows: int, most_corners: int) -> set[Cell]:
    """Begins with a side of the plot, for the main straight, and grows arms that never touch."""
    start, length = random.choice((0, rows - 1)), random.randint(max(columns * 2 // 3, 2), columns)
    if rows > columns:
        return {(x, y) for y, x in _patch(random, rows, columns, most_corners)}
    left = random.randint(0, columns - length)
    cells = [(left + step, start) for step in range(length)]
    patch, corners = set(cells), 4
    for _ in range(4 * columns * rows):
        (x, y), (across, down) = random.choice(cells), random.choice(_AROUND[::2])
        for _ in range(random.randint(2, columns)):
            x, y = x + across, y + down
            if not (0 <= x < columns and 0 <= y < rows) or (x, y) in patch:
                break
            behind, aside = _neighbours(patch, x, y, across, down)
            if aside or corners + 2 * behind > most_corners:
                break
            patch.add((x, y))
            cells.append((x, y))
            corners += 2 * behind
    return patch


def _neighbours(patch: set[Cell], x: int, y: int, across: int, down: int) -> tuple[int, bool]:
    """For a new cell: how many lie beside the one that it grows from, and whether it touches any other."""
    steps = [a * across + b * down for a, b in _AROUND if (x + a, y + b) in patch]
    return steps.count(-1) - 1, max(steps) >= 0


def _outline(patch: set[Cell]) -> list[Cell]:
    following = {}
    for x, y in patch:
        ring = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
        for side, beyond in enumerate([(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]):
            if beyond not in patch:
                following[ring[side]] = ring[(side + 1) % 4]
    path = [min(following)]
    while following[path[-1]] != path[0]:
        path.append(following[path[-1]])
    trios = zip(path[-1:] + path[:-1], path, path[1:] + path[:1], strict=True)
    return [here for before, here, after in trios if before[0] != after[0] and before[1] != after[1]]


def _cut_a_corner(random: PythonRng, places: list[complex]) -> None:
    """Leaves a diagonal. It prefers a corner whose neighbours do not become spikes."""

    def sharpness(at: int) -> float:
        a, b, _, c, d = (places[(at + step) % len(places)] for step in range(-2, 3))
        return max(abs(cmath.phase((c - b) / (b - a))), abs(cmath.phase((d - c) / (c - b))))

    del places[min(random.sample(range(len(places)), min(len(places), 6)), key=sharpness)]


def _add_a_swerve(random: PythonRng, places: list[complex], spare: int) -> None:
    """Puts esses, or else one bend, in a long edge other than the longest."""
    by_length = sorted(range(len(places)), key=lambda at: -abs(places[at] - places[at - 1]))
    at = random.choice(by_length[1:3])
    start, edge, count = places[at - 1], places[at] - places[at - 1], min(spare, 2)
    aside = random.choice((1j, -1j)) * random.uniform(0.5, 1) * min(0.1, 0.35 / abs(edge))
    places[at:at] = [start + edge * ((step + 1) / (count + 1) + aside * (-1) ** step) for step in range(count)]


def _bent(random: PythonRng, places: list[complex]) -> list[complex]:
    """A slant, a fan and a slow wave move neighbouring stretches together, so that they stay apart."""
    middle = sum(places) / len(places)
    reach = max(abs(place - middle) for place in places)
    slant, fan = (cmath.rect(random.uniform(0.05, most), random.uniform(0, math.tau)) for most in (0.15, 0.2))
    wave, phase = cmath.rect(random.uniform(3, 5), random.uniform(0, math.tau)), random.uniform(0, math.tau)
    bent = []
    for place in places:
        z = (place - middle) / reach
        z += slant * z.conjugate() + fan * z * z + 0.25j / wave * math.sin((z * wave).real + phase)
        bent.append(z + cmath.rect(random.uniform(0, 0.2) / reach, random.uniform(0, math.tau)))
    # The longest edge is laid level, or upright, as the main straight lies along the side of a real plot.
    longest = max((bent[at] - bent[at - 1] for at in range(len(bent))), key=abs)
    tilt = (cmath.phase(longest) + math.pi / 4) % (math.pi / 2) - math.pi / 4
    return [z * cmath.rect(1, -tilt) for z in bent]
