"""Breadth-first search over Sokoban's moves, so the first win has the fewest.

A layout of crates is kept once, and a node is only its number and the player's cell. A push is not tried if it takes a
crate where no goal can be reached from, or jams it in a 2 x 2 block.
"""

from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, inlined, kernel
from bocage.levels.grid.grids import WALL, Numbers, Roles, moves_along, steps_of, trail_of, walled
from bocage.levels.hash_table import FULL, HashTable, forget, hash_table_for, number_of_draft, recall, size_of
from bocage.levels.problem import Solution
from bocage.levels.solvers.search import SOLVED, STATUSES, UNKNOWN, UNSOLVABLE, flip_bit, has_bit, line_to

GOAL, CRATE, CRATE_ON_GOAL, PLAYER, PLAYER_ON_GOAL = range(2, 7)
DEAD = 1 << 20

_CELL_BITS = 32
_CELL = (1 << _CELL_BITS) - 1


class SokobanOutcomes(NamedTuple):
    status: Numbers
    nodes: Numbers
    moves: Numbers
    pushes: Numbers
    switches: Numbers


class _PushSearch(NamedTuple):
    steps: Numbers
    nodes: HashTable
    parents: Numbers
    layouts: HashTable
    """A bit for each cell."""
    astray: Numbers
    """For each layout, the crates that are not on a goal."""
    pushes: Numbers
    queue: Numbers


def play_all(levels: Roles, max_nodes: int) -> tuple[SokobanOutcomes, _PushSearch]:
    """The search is left as it was after the last level."""
    cells = walled(levels)
    size = cells.shape[1]
    search = _PushSearch(
        steps_of(levels.shape[2]),
        hash_table_for(max_nodes, 1),
        np.empty(max_nodes, np.int32),
        hash_table_for(max_nodes, size // 64 + 1),
        np.empty(max_nodes, np.int32),
        *np.empty((2, size), np.int32),
    )
    outcomes = SokobanOutcomes(*np.zeros((len(SokobanOutcomes._fields), len(levels)), np.int32))
    _play_all(cells, search, outcomes)
    return outcomes, search


def solve(level: Roles, max_nodes: int) -> Solution:
    outcomes, search = play_all(level[None], max_nodes)
    status, nodes, width = int(outcomes.status[0]), int(outcomes.nodes[0]), level.shape[1]
    if status != SOLVED:
        return Solution(STATUSES[status], nodes)
    layouts, cells = np.divmod(search.nodes.words[line_to(search.parents, nodes - 1), 0], _CELL + 1)
    return Solution("solved", nodes, moves_along(cells, width, np.diff(layouts) != 0), trail_of(cells.tolist(), width))


@kernel
def _play_all(levels: Roles, search: _PushSearch, outcomes: SokobanOutcomes) -> None:
    for level in range(len(levels)):
        count_pushes(levels[level], search.steps, search.pushes, search.queue)
        status = _explore(levels[level], search) if _start(levels[level], search) else UNSOLVABLE
        outcomes.status[level], outcomes.nodes[level] = status, size_of(search.nodes)
        if status == SOLVED:
            _count_moves(search, outcomes, level)


@kernel
def count_pushes(cells: Roles, steps: Numbers, pushes: Numbers, queue: Numbers) -> None:
    """For each cell, those that take a lone crate to the nearest goal, or `DEAD`. It pulls one away from every goal."""
    head = tail = 0
    for cell in range(len(cells)):
        pushes[cell], queue[tail] = 0 if _is_goal(cells[cell]) else DEAD, cell
        tail += _is_goal(cells[cell])
    while head < tail:
        for step in steps:
            cell = queue[head] + step
            if cells[cell] != WALL and pushes[cell] == DEAD and cells[cell + step] != WALL:
                pushes[cell], queue[tail] = pushes[queue[head]] + 1, cell
                tail += 1
        head += 1


@helper
def _start(cells: Roles, search: _PushSearch) -> bool:
    """Makes the first node, and says whether it has any hope."""
    forget(search.nodes)
    forget(search.layouts)
    players = spare_goals = search.astray[0] = 0
    for cell in range(len(cells)):
        role = cells[cell]
        if role == CRATE and search.pushes[cell] == DEAD:
            return False
        if role in (CRATE, CRATE_ON_GOAL):
            flip_bit(search.layouts.draft, cell)
        elif role >= PLAYER:
            search.nodes.draft[0] = cell
            players += 1
        search.astray[0] += role == CRATE
        spare_goals += role in (GOAL, PLAYER_ON_GOAL)
    number_of_draft(search.layouts)
    number_of_draft(search.nodes)
    return bool(players == 1 and search.astray[0] <= spare_goals)


@helper
def _explore(cells: Roles, search: _PushSearch) -> int:
    """After a win, the last node is the winning one."""
    nodes, head = search.nodes, 0
    if not search.astray[0]:
        return SOLVED
    while head < size_of(nodes):
        layout, cell = nodes.words[head, 0] >> _CELL_BITS, nodes.words[head, 0] & _CELL
        crates = search.layouts.words[layout]
        for step in search.steps:
            ahead, after = cell + step, layout
            if cells[ahead] == WALL:
                continue
            if has_bit(crates, ahead):
                if search.pushes[ahead + step] == DEAD or has_bit(crates, ahead + step):
                    continue
                if _jams(cells, search, layout, ahead, ahead + step):
                    continue
                after = number_of_draft(search.layouts)
                if after == FULL:
                    return UNKNOWN
                search.astray[after] = search.astray[layout] + _is_goal(cells[ahead]) - _is_goal(cells[ahead + step])
            nodes.draft[0], known = after << _CELL_BITS | ahead, size_of(nodes)
            number = number_of_draft(nodes)
            if number == FULL:
                return UNKNOWN
            if number == known:
                search.parents[number] = head
                if not search.astray[after]:
                    return SOLVED
        head += 1
    return UNSOLVABLE


@helper
def _jams(cells: Roles, search: _PushSearch, layout: int, source: int, crate: int) -> bool:
    """Drafts the layout after a push, and looks for a full 2 x 2 block with a crate that is off its goal."""
    recall(search.layouts, layout)
    crates = search.layouts.draft
    flip_bit(crates, source)
    flip_bit(crates, crate)
    for corner in range(4):
        down, across = search.steps[corner // 2], search.steps[2 + corner % 2]
        is_full, is_astray = True, False
        for cell in (crate, crate + down, crate + across, crate + down + across):
            is_full &= cells[cell] == WALL or has_bit(crates, cell)
            is_astray |= has_bit(crates, cell) and not _is_goal(cells[cell])
        if is_full and is_astray:
            return True
    return False


@helper
def _count_moves(search: _PushSearch, outcomes: SokobanOutcomes, level: int) -> None:
    """Goes back from the win. `next_pushed` is where the crate of the next push stood before it."""
    node, next_pushed = size_of(search.nodes) - 1, -1
    while node:
        after, before = search.nodes.words[node, 0], search.nodes.words[search.parents[node], 0]
        outcomes.moves[level] += 1
        if after >> _CELL_BITS != before >> _CELL_BITS:
            outcomes.pushes[level] += 1
            outcomes.switches[level] += next_pushed >= 0 and next_pushed != 2 * (after & _CELL) - (before & _CELL)
            next_pushed = after & _CELL
        node = search.parents[node]


@inlined
def _is_goal(role: int) -> int:
    return 1 if role in (GOAL, CRATE_ON_GOAL, PLAYER_ON_GOAL) else 0
