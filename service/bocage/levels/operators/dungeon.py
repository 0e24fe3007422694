"""Operators that lay out dungeons: rooms on the lattice, corridors between them, and things where they belong."""

import numpy as np

from bocage.core.kernel_random import ArrayRng, PythonRng
from bocage.levels.grid.dungeon import DOOR, ENEMY, EXIT, KEY, START, TREASURE
from bocage.levels.grid.grids import FLOOR, WALL, Mask, Roles
from bocage.levels.operators.joining import join_regions
from bocage.levels.operators.maze import lattice_lines

_CELLS_A_ROOM = 20
_MOST_ROOMS = 150


def build_dungeons(rng: ArrayRng, levels: Roles, free: Mask, doors: int) -> None:
    random = rng.for_python()
    digger = _RoomDigger(random, free)
    for level in levels:
        for _ in range(max(2, round(min(free.size / _CELLS_A_ROOM, _MOST_ROOMS) * random.uniform(0.7, 1.3)))):
            digger.add_room(level)
    join_regions(rng, levels, free)
    for placer in _placers(random, levels, free):
        wanted = {DOOR: doors, START: 1, EXIT: 1, KEY: max(doors, 1), ENEMY: random.randint(2, 4)}
        for role, count in (wanted | {TREASURE: random.randint(1, 2)}).items():
            placer.set_count(role, count)


def alter_dungeons(rng: ArrayRng, levels: Roles, free: Mask) -> None:
    """Half have their plan changed, and are given back the things that they lose by it. The others' things change."""
    random = rng.for_python()
    digger, before = _RoomDigger(random, free), levels.copy()
    replanned = rng.random(len(levels)) < 0.5
    for number in np.flatnonzero(replanned):
        random.choice([digger.move_room, digger.move_room, digger.add_room, digger.reroute])(levels[number])
    _fill_dead_ends(levels, free)
    join_regions(rng, levels, free)
    for placer, old, is_replanned in zip(_placers(random, levels, free), before, replanned, strict=True):
        counts = np.bincount(old.ravel(), minlength=TREASURE + 1).tolist()
        counts[START] = counts[EXIT] = 1
        for role in (DOOR, START, EXIT, KEY, ENEMY, TREASURE):
            placer.set_count(role, counts[role])
        if not is_replanned:
            placer.change()


class _RoomDigger:
    def __init__(self, random: PythonRng, free: Mask) -> None:
        self.random, self.free = random, free
        self.rows, self.columns = (lattice_lines(size).tolist() for size in free.shape)
        self.most_nodes = 3 if free.size < 200 else 4 if free.size < 4000 else 7

    def add_room(self, level: Roles) -> None:
        """Tries for a place that has rock all round it."""
        for _ in range(12):
            rows, columns = self._span(self.rows), self._span(self.columns)
            if not level[_widened(rows), _widened(columns)].any() and self.free[rows, columns].mean() > 0.7:
                level[rows, columns][self.free[rows, columns]] = FLOOR
                return

    def move_room(self, level: Roles) -> None:
        """Fills in an area, with the whole of each room that it touches, and digs anew."""
        rows, columns = self._span(self.rows), self._span(self.columns)
        in_room = _in_rooms(level != WALL)
        doomed = np.zeros_like(in_room)
        doomed[rows, columns] = True
        while (touched := _beside(doomed) & in_room & ~doomed).any():
            doomed |= touched
        level[doomed & self.free] = WALL
        for _ in range(self.random.choice((1, 2, 2, 3))):
            self.add_room(level)

    def reroute(self, level: Roles) -> None:
        """Cuts a corridor, to be joined up some other way, or else breaks through a wall, which makes a loop."""
        floor = level != WALL
        if self.random.random() < 0.75:
            places, role = floor & ~_in_rooms(floor), WALL
        else:
            places, role = ~floor & _between(floor), FLOOR
            places &= np.isin(range(len(level)), self.rows)[:, None] | np.isin(range(level.shape[1]), self.columns)
        if len(cells := np.flatnonzero(places & self.free)):
            level.flat[cells[self.random.randrange(len(cells))]] = role

    def _span(self, lines: list[int]) -> slice:
        nodes = min(self.random.randint(2, self.random.randint(2, self.most_nodes)), len(lines))
        first = self.random.randrange(len(lines) - nodes + 1)
        return slice(lines[first], lines[first + nodes - 1] + 1)


class _ItemPlacer:
    """Puts doors in doorways, and other things in rooms, apart from each other where there is space."""

    def __init__(self, random: PythonRng, level: Roles, free: Mask, doorways: Mask, insides: Mask) -> None:
        self.random, self.level, self.free = random, level, free
        self.doorways, self.insides = doorways, insides
        level[(level == DOOR) & free & ~doorways] = FLOOR

    def change(self) -> None:
        choice = self.random.random()
        if choice < 0.7:
            if (cell := self._any((self.level > FLOOR) & self.free)) is not None:
                moved, self.level.flat[cell] = int(self.level.flat[cell]), FLOOR
                self._add(moved)
            return
        roles = self.random.choice([(ENEMY,), (ENEMY,), (TREASURE,), (KEY,), (DOOR,), (KEY, DOOR)])
        for role in roles:
            (self._add if choice < 0.85 else self._remove)(role)

    def set_count(self, role: int, count: int) -> None:
        missing = count - int(np.count_nonzero(self.level == role))
        for _ in range(abs(missing)):
            (self._add if missing > 0 else self._remove)(role)

    def _add(self, role: int) -> None:
        vacant = (self.level == FLOOR) & self.free
        fitting = vacant & (self.doorways if role == DOOR else self.insides)
        for places in (fitting & ~_beside(self.level > FLOOR), fitting, vacant):
            if (cell := self._any(places)) is not None:
                self.level.flat[cell] = role
                return

    def _remove(self, role: int) -> None:
        if (cell := self._any((self.level == role) & self.free)) is not None:
            self.level.flat[cell] = FLOOR

    def _any(self, places: Mask) -> int | None:
        cells = np.flatnonzero(places)
        return int(cells[self.random.randrange(len(cells))]) if len(cells) else None


def _placers(random: PythonRng, levels: Roles, free: Mask) -> list[_ItemPlacer]:
    floor = levels != WALL
    in_room = _in_rooms(floor)
    doorways = floor & ~in_room & _between(floor) & _beside(in_room)
    insides = in_room & ~_beside(doorways)
    return [_ItemPlacer(random, level, free, *places) for level, *places in zip(levels, doorways, insides, strict=True)]


def _fill_dead_ends(levels: Roles, free: Mask) -> None:
    while (ends := (levels != WALL) & free & (np.sum(_neighbours(levels != WALL), axis=0) < 2)).any():
        levels[ends] = WALL


def _widened(span: slice) -> slice:
    return slice(max(span.start - 1, 0), span.stop + 1)


def _neighbours(cells: Mask) -> tuple[Mask, Mask, Mask, Mask]:
    """What is above, below, left and right of each cell, of one level or of many."""
    padded = np.zeros((*cells.shape[:-2], cells.shape[-2] + 2, cells.shape[-1] + 2), np.bool_)
    padded[..., 1:-1, 1:-1] = cells
    return padded[..., :-2, 1:-1], padded[..., 2:, 1:-1], padded[..., 1:-1, :-2], padded[..., 1:-1, 2:]


def _beside(cells: Mask) -> Mask:
    above, under, left, right = _neighbours(cells)
    return above | under | left | right


def _between(floor: Mask) -> Mask:
    """The cells with floor on two opposite sides, and wall on the others."""
    above, under, left, right = _neighbours(floor)
    between: Mask = (above == under) & (left == right) & (above != left)
    return between


def _in_rooms(floor: Mask) -> Mask:
    squares = floor[..., :-1, :-1] & floor[..., :-1, 1:] & floor[..., 1:, :-1] & floor[..., 1:, 1:]
    in_room = np.zeros_like(floor)
    for rows in (slice(None, -1), slice(1, None)):
        for columns in (slice(None, -1), slice(1, None)):
            in_room[..., rows, columns] |= squares
    return in_room
