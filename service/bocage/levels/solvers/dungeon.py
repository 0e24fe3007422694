"""Breadth-first search over a dungeon's states: the player's cell, the keys taken and the doors opened."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bocage.core.kernels import helper, kernel
from bocage.levels.grid.grids import WALL, Mask, Numbers, Roles, counts_of, steps_of, trail_of, walled
from bocage.levels.problem import Solution
from bocage.levels.solvers.states import (
    FULL,
    SOLVED,
    STATUSES,
    UNKNOWN,
    UNSOLVABLE,
    States,
    flip_bit,
    forget,
    has_bit,
    line_to,
    number_of,
    recall,
    size_of,
    states_for,
)

START, KEY, DOOR, EXIT, ENEMY, TREASURE = range(2, 8)

# A state's first word has the cell. A bit follows for each key and door, which is set once that is used.
_FIRST_BIT = 32
_CELL = (1 << _FIRST_BIT) - 1
_NONE = -1


class Outcomes(NamedTuple):
    status: Numbers
    nodes: Numbers
    win: Numbers
    """The first winning state."""
    route: Numbers
    doors_opened: Numbers
    softlock: Numbers
    """0, 1 or `UNKNOWN`."""


class _Search(NamedTuple):
    steps: Numbers
    exit_needs_keys: bool
    seeks_softlocks: bool
    bit_of: Numbers
    """For each cell with a key or a door."""
    states: States
    parents: Numbers
    taken: Numbers
    opened: Numbers
    first_move_in: Numbers
    next_move_in: Numbers
    """A linked list for each state, of the moves that lead to it. Move `4 * n + side` is made from state `n`."""
    can_win: Mask
    queue: Numbers


def play_all(levels: Roles, max_nodes: int, exit_needs_keys: bool) -> Outcomes:
    return _run(levels, max_nodes, exit_needs_keys, seeks_softlocks=True)[0]


def solve(level: Roles, max_nodes: int, exit_needs_keys: bool) -> Solution:
    outcomes, search = _run(level[None], max_nodes, exit_needs_keys, seeks_softlocks=False)
    status, nodes = int(outcomes.status[0]), int(outcomes.nodes[0])
    if status != SOLVED:
        return Solution(STATUSES[status], nodes)
    cells = (search.states.words[line_to(search.parents, int(outcomes.win[0])), 0] & _CELL).tolist()
    letters = dict(zip(search.steps.tolist(), "udlr", strict=True))
    moves = "".join(letters[cell - last] for last, cell in pairwise(cells))
    return Solution("solved", nodes, moves, trail_of(cells, level.shape[1]))


def _run(levels: Roles, max_nodes: int, exit_needs_keys: bool, seeks_softlocks: bool) -> tuple[Outcomes, _Search]:
    cells = walled(levels)
    things = int(counts_of(levels, KEY, DOOR).max(initial=0))
    max_nodes = min(max_nodes, cells.shape[1] << min(things, 32))
    parents, taken, opened, first_move_in, queue = np.empty((5, max_nodes), np.int32)
    search = _Search(
        steps_of(levels.shape[2]),
        exit_needs_keys,
        seeks_softlocks,
        np.empty(cells.shape[1], np.int32),
        states_for(max_nodes, (_FIRST_BIT + things) // 64 + 1),
        parents,
        taken,
        opened,
        first_move_in,
        np.empty(4 * max_nodes, np.int32),
        np.empty(max_nodes, np.bool_),
        queue,
    )
    outcomes = Outcomes(*np.zeros((len(Outcomes._fields), len(levels)), np.int32))
    _play_all(cells, search, outcomes)
    return outcomes, search


@kernel
def _play_all(levels: Roles, search: _Search, outcomes: Outcomes) -> None:
    for level in range(len(levels)):
        cells = levels[level]
        starts, keys, doors = _set_out(cells, search)
        if starts != 1:
            continue
        # Without a door every move can be taken back, so nothing can be spoilt.
        is_thorough = search.seeks_softlocks and doors > 0
        win, is_cut_short = _explore(cells, search, keys if search.exit_needs_keys else 0, is_thorough)
        outcomes.nodes[level] = size_of(search.states)
        if win == _NONE:
            outcomes.status[level] = UNKNOWN if is_cut_short else UNSOLVABLE
            continue
        outcomes.status[level], outcomes.win[level], outcomes.doors_opened[level] = SOLVED, win, search.opened[win]
        if is_thorough:
            outcomes.softlock[level] = UNKNOWN if is_cut_short else int(_has_hopeless_state(search))
        while win:
            win = search.parents[win]
            outcomes.route[level] += 1


@helper
def _set_out(cells: Roles, search: _Search) -> tuple[int, int, int]:
    """Makes the first state, and counts the starts, keys and doors."""
    forget(search.states)
    starts = keys = doors = 0
    for cell in range(len(cells)):
        search.bit_of[cell] = _FIRST_BIT + keys + doors
        keys += cells[cell] == KEY
        doors += cells[cell] == DOOR
        if cells[cell] == START:
            search.states.draft[0] = cell
            starts += 1
    number_of(search.states)
    search.taken[0], search.opened[0], search.first_move_in[0], search.can_win[0] = 0, 0, _NONE, False
    return starts, keys, doors


@helper
def _explore(cells: Roles, search: _Search, keys_needed: int, is_thorough: bool) -> tuple[int, bool]:
    """Gives the first winning state, and whether the budget ran out."""
    states, head, win = search.states, -1, _NONE
    while head + 1 < size_of(states):
        head += 1
        for side in range(0 if search.can_win[head] else 4):
            recall(states, head)
            cell = (states.draft[0] & _CELL) + search.steps[side]
            role, taken, opened = cells[cell], search.taken[head], search.opened[head]
            if (role == KEY) | (role == DOOR) and not has_bit(states.draft, search.bit_of[cell]):
                flip_bit(states.draft, search.bit_of[cell])
                taken += role == KEY
                opened += role == DOOR
            if role == WALL or opened > taken or (role == EXIT and taken < keys_needed):
                continue
            states.draft[0] += search.steps[side]
            known = size_of(states)
            state = number_of(states)
            if state == FULL:
                return win, True
            if state == known:
                search.parents[state], search.taken[state], search.opened[state] = head, taken, opened
                search.first_move_in[state], search.can_win[state] = _NONE, role == EXIT
            if role == EXIT and win == _NONE:
                win = state
                if not is_thorough:
                    return win, False
            search.next_move_in[4 * head + side] = search.first_move_in[state]
            search.first_move_in[state] = 4 * head + side
    return win, False


@helper
def _has_hopeless_state(search: _Search) -> bool:
    """Searches back from the wins, and sees whether that comes to every state."""
    head = tail = 0
    for state in range(size_of(search.states)):
        search.queue[tail] = state
        tail += search.can_win[state]
    while head < tail:
        move = search.first_move_in[search.queue[head]]
        while move != _NONE:
            if not search.can_win[move // 4]:
                search.can_win[move // 4], search.queue[tail] = True, move // 4
                tail += 1
            move = search.next_move_in[move]
        head += 1
    return tail < size_of(search.states)
