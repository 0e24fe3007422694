"""Breadth-first search over a dungeon's states: the player's cell, the keys taken and the doors opened."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, kernel
from bocage.levels.grid.dungeon import DOOR, EXIT, KEY, ROLES, START, step_onto
from bocage.levels.grid.grids import FLOOR, Mask, Numbers, Roles, counts_of, moves_along, steps_of, trail_of, walled
from bocage.levels.hash_table import FULL, HashTable, forget, hash_table_for, number_of_draft, recall, size_of
from bocage.levels.problem import Solution
from bocage.levels.solvers.search import SOLVED, STATUSES, UNKNOWN, UNSOLVABLE, flip_bit, has_bit, line_to

# A state's first word has the cell. A bit follows for each key and plain door, which is set once that is used.
_FIRST_BIT = 32
_CELL = (1 << _FIRST_BIT) - 1
_NONE = -1


class DungeonOutcomes(NamedTuple):
    status: Numbers
    nodes: Numbers
    win: Numbers
    """The first winning state."""
    route: Numbers
    doors_opened: Numbers
    softlock: Numbers
    """0, 1 or `UNKNOWN`."""


class _KeySearch(NamedTuple):
    steps: Numbers
    exit_needs_keys: bool
    seeks_softlocks: bool
    bit_of: Numbers
    """For each cell with a key or a door."""
    states: HashTable
    can_win: Mask
    in_hand: NDArray[np.int64]
    next_move_in: Numbers
    first_move_in: Numbers
    """A linked list for each state, of the moves that lead to it. Move `4 * n + side` is made from state `n`."""
    parents: Numbers
    needed: Numbers
    queue: Numbers


def play_all(
    levels: Roles, max_nodes: int, exit_needs_keys: bool, seeks_softlocks: bool = True
) -> tuple[DungeonOutcomes, _KeySearch]:
    """`levels` holds kinds. The search is left as it was after the last level."""
    cells = walled(levels)
    things = int((counts_of(levels % ROLES, KEY) + counts_of(levels, DOOR)).max(initial=0))
    max_nodes = min(max_nodes, cells.shape[1] << min(things, 32))
    search = _KeySearch(
        steps_of(levels.shape[2]),
        exit_needs_keys,
        seeks_softlocks,
        np.empty(cells.shape[1], np.int32),
        hash_table_for(max_nodes, (_FIRST_BIT + things) // 64 + 1),
        np.empty(max_nodes, np.bool_),
        np.empty(max_nodes, np.int64),
        np.empty(4 * max_nodes, np.int32),
        *np.empty((4, max_nodes), np.int32),
    )
    outcomes = DungeonOutcomes(*np.zeros((len(DungeonOutcomes._fields), len(levels)), np.int32))
    _play_all(cells, search, outcomes)
    return outcomes, search


def solve(level: Roles, max_nodes: int, exit_needs_keys: bool) -> Solution:
    outcomes, search = play_all(level[None], max_nodes, exit_needs_keys, seeks_softlocks=False)
    status, nodes = int(outcomes.status[0]), int(outcomes.nodes[0])
    if status != SOLVED:
        return Solution(STATUSES[status], nodes)
    cells = (search.states.words[line_to(search.parents, int(outcomes.win[0])), 0] & _CELL).tolist()
    return Solution("solved", nodes, moves_along(cells, level.shape[1]), trail_of(cells, level.shape[1]))


@kernel
def _play_all(levels: Roles, search: _KeySearch, outcomes: DungeonOutcomes) -> None:
    for level in range(len(levels)):
        cells = levels[level]
        starts, doors = _start(cells, search)
        if starts != 1:
            continue
        # Without a plain door every move can be taken back, so nothing can be spoilt.
        is_thorough = search.seeks_softlocks and doors > 0
        win, is_cut_short = _explore(cells, search, is_thorough)
        outcomes.nodes[level] = size_of(search.states)
        if win == _NONE:
            outcomes.status[level] = UNKNOWN if is_cut_short else UNSOLVABLE
            continue
        outcomes.status[level], outcomes.win[level] = SOLVED, win
        if is_thorough:
            outcomes.softlock[level] = UNKNOWN if is_cut_short else int(_has_hopeless_state(search))
        while win:
            cell = search.states.words[win, 0] & _CELL
            if cells[cell] % ROLES == DOOR and search.bit_of[cell] != _NONE:
                search.bit_of[cell] = _NONE  # So that it is counted once.
                outcomes.doors_opened[level] += 1
            win = search.parents[win]
            outcomes.route[level] += 1


@helper
def _start(cells: Roles, search: _KeySearch) -> tuple[int, int]:
    """Makes the first state, and counts the starts and the plain doors."""
    forget(search.states)
    starts = keys = doors = 0
    for cell in range(len(cells)):
        search.bit_of[cell] = _FIRST_BIT + keys + doors
        keys += cells[cell] % ROLES == KEY
        doors += cells[cell] == DOOR
        if cells[cell] == START:
            search.states.draft[0] = cell
            starts += 1
    number_of_draft(search.states)
    search.in_hand[0], search.needed[0] = 0, keys if search.exit_needs_keys else 0
    search.first_move_in[0], search.can_win[0] = _NONE, False
    return starts, doors


@helper
def _explore(cells: Roles, search: _KeySearch, is_thorough: bool) -> tuple[int, bool]:
    """Gives the first winning state, and whether the budget ran out."""
    states, head, win = search.states, -1, _NONE
    while head + 1 < size_of(states):
        head += 1
        for side in range(0 if search.can_win[head] else 4):
            recall(states, head)
            cell = (states.draft[0] & _CELL) + search.steps[side]
            kind = int(cells[cell])
            if (kind % ROLES == KEY) | (kind == DOOR):
                if has_bit(states.draft, search.bit_of[cell]):
                    kind = FLOOR
                else:
                    flip_bit(states.draft, search.bit_of[cell])
            is_legal, in_hand, needed = step_onto(kind, search.in_hand[head], search.needed[head])
            if not is_legal:
                continue
            states.draft[0] += search.steps[side]
            known = size_of(states)
            state = number_of_draft(states)
            if state == FULL:
                return win, True
            if state == known:
                search.parents[state], search.in_hand[state], search.needed[state] = head, in_hand, needed
                search.first_move_in[state], search.can_win[state] = _NONE, kind == EXIT
            if kind == EXIT and win == _NONE:
                win = state
                if not is_thorough:
                    return win, False
            search.next_move_in[4 * head + side] = search.first_move_in[state]
            search.first_move_in[state] = 4 * head + side
    return win, False


@helper
def _has_hopeless_state(search: _KeySearch) -> bool:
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
