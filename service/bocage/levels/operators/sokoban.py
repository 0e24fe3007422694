"""Operators that lay out Sokoban puzzles. Crates are pulled away from their goals, so a new puzzle can be solved."""

import numpy as np

from bocage.core.kernel_random import ArrayRng, PythonRng
from bocage.levels.grid.grids import FLOOR, WALL, Mask, Roles
from bocage.levels.solvers.sokoban import CRATE, CRATE_ON_GOAL, GOAL, PLAYER, PLAYER_ON_GOAL


def build_puzzles(rng: ArrayRng, levels: Roles, free: Mask, crates: int) -> None:
    random = rng.for_python()
    for level in levels:
        puzzle = _Puzzle(random, level, free)
        puzzle.dig()
        puzzle.set_counts(crates)
        puzzle.pull(6 * crates)
        puzzle.write(level)


def alter_puzzles(rng: ArrayRng, levels: Roles, free: Mask) -> None:
    random = rng.for_python()
    for level in levels:
        puzzle = _Puzzle(random, level, free)
        puzzle.set_counts(max(len(puzzle.crates), 1))
        puzzle.change()
        puzzle.write(level)


class _Puzzle:
    """Sets of cells. Each row has a spare column, so that no step wraps round."""

    def __init__(self, random: PythonRng, level: Roles, free: Mask) -> None:
        self.random = random
        self.height, self.width = level.shape
        self.row = self.width + 1
        self.steps = (-self.row, self.row, -1, 1)
        roles = {y * self.row + x: role for y, line in enumerate(level.tolist()) for x, role in enumerate(line)}
        self.free = {cell for cell, is_free in zip(roles, free.ravel().tolist(), strict=True) if is_free}
        self.floor = {cell for cell, role in roles.items() if role != WALL}
        self.goals = {cell for cell in self.floor if roles[cell] in (GOAL, CRATE_ON_GOAL, PLAYER_ON_GOAL)}
        self.crates = {cell for cell in self.floor if roles[cell] in (CRATE, CRATE_ON_GOAL)}
        self.players = {cell for cell in self.floor if roles[cell] >= PLAYER}

    def dig(self) -> None:
        """Small rooms that overlap, and then a few pillars to go round."""
        wanted = len(self.floor) + len(self.free) * self.random.uniform(0.6, 0.8)
        dug = sorted(self.floor) or [self.height // 2 * self.row + self.width // 2]
        for _ in range(4 * len(self.free)):
            if len(self.floor) >= wanted:
                break
            across, down = self.random.choice(((2, 2), (2, 3), (3, 2), (2, 2), (1, 3), (3, 1)))
            y, x = divmod(self.random.choice(dug), self.row)
            left = max(min(x - self.random.randrange(across), self.width - across), 0)
            top = max(min(y - self.random.randrange(down), self.height - down), 0)
            room = {(top + y) * self.row + left + x for y in range(down) for x in range(across)} & self.free
            dug += sorted(room - self.floor)
            self.floor |= room
        for cell in self.random.sample(dug, len(dug) // 2):
            around = (cell + y * self.row + x for y in (-1, 0, 1) for x in (-1, 0, 1))
            if cell in self.free and self.floor.issuperset(around):
                self.floor.remove(cell)

    def set_counts(self, crates: int) -> None:
        """Leaves one player, this many crates, and as many goals. A new crate stands on a goal, if one is vacant."""
        self._resize(self.goals, crates, self._pushable(self.floor - self.goals))
        self._resize(self.crates, crates, self.goals - self.crates - self.players)
        self._resize(self.crates, len(self.goals), self._pushable(self._vacant()))
        self._resize(self.players, 1, self._vacant())

    def change(self) -> None:
        choice = self.random.random()
        if choice < 0.25:
            self.pull(self.random.randint(1, 3))
        elif choice < 0.6:
            for _ in range(self.random.randint(1, 2)):
                edge = {cell for cell in self.free if 0 < sum(cell + step in self.floor for step in self.steps) < 4}
                self.floor ^= self._some((edge or self.free) - self.crates - self.goals - self.players, 1)
        elif choice < 0.92:
            things = self.random.choice((self.crates, self.goals, self.goals, self.players))
            places = self.floor - self.goals if things is self.goals else self._vacant()
            count = len(things)
            things -= self._some(things, 1)
            self._resize(things, count, places if things is self.players else self._pushable(places))
        else:
            self.set_counts(max(len(self.crates) + self.random.choice((-1, 1)), 1))
            self.pull(2)

    def pull(self, times: int) -> None:
        """Plays backwards: walks to a crate, one on a goal if it can, and drags it some way."""
        for _ in range(times if len(self.players) == 1 and self.players <= self.free else 0):
            reached, room = self._reached(self.floor - self.crates), (self.floor - self.crates) & self.free
            pulls = [
                (crate, step)
                for crate in sorted(self.crates & self.free)
                for step in self.steps
                if crate + step in reached and {crate + step, crate + 2 * step} <= room
            ]
            if not pulls:
                return
            crate, step = self.random.choice([pull for pull in pulls if pull[0] in self.goals] or pulls)
            self.crates.remove(crate)
            crate += step
            while crate + 2 * step in room and self.random.random() < 0.4:
                crate += step
            self.crates.add(crate)
            self.players = {crate + step}
        if self.players <= self.free:
            self.players = self._some(self._reached(self.floor - self.crates), 1) or self.players

    def write(self, level: Roles) -> None:
        """Floor that the player could never come to is filled in."""
        roles = np.full(self.height * self.row, WALL, np.uint8)
        roles[list(self._reached(self.floor) | (self.floor - self.free))] = FLOOR
        for cells, role in (
            (self.goals, GOAL),
            (self.crates, CRATE),
            (self.crates & self.goals, CRATE_ON_GOAL),
            (self.players, PLAYER),
            (self.players & self.goals, PLAYER_ON_GOAL),
        ):
            roles[list(cells)] = role
        level[:] = roles.reshape(self.height, self.row)[:, :-1]

    def _reached(self, passable: set[int]) -> set[int]:
        reached, front = set(self.players), self.players
        while front := ({cell + step for cell in front for step in self.steps} & passable) - reached:
            reached |= front
        return reached

    def _vacant(self) -> set[int]:
        return self.floor - self.crates - self.players

    def _pushable(self, cells: set[int]) -> set[int]:
        """Those with two cells of floor in a line from them."""
        floor = self.floor
        return {cell for cell in cells if any(cell + step in floor and cell + 2 * step in floor for step in self.steps)}

    def _resize(self, things: set[int], count: int, places: set[int]) -> None:
        if len(things) > count:
            things -= self._some(things, len(things) - count)
        elif len(things) < count:
            things |= self._some(places, count - len(things))

    def _some(self, cells: set[int], count: int) -> set[int]:
        choices = sorted(cells & self.free)
        return set(self.random.sample(choices, min(count, len(choices))))
