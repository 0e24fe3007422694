"""Minimax, with alpha-beta pruning, a transposition table and iterative deepening.

What lies beyond a search's depth counts as a draw. So a win or a loss is proved at any depth, and a draw only by a
search to the end of the game.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import inlined, kernel
from bocage.levels.games import lines, piles  # noqa: F401  The kernel's cache is keyed on what its module imports.
from bocage.levels.games.game import DRAW, LOSS, NO_ACTION, WIN, Game, Rules, hint, is_lost, next_action, result
from bocage.levels.hash_table import FULL, HashTable, number_of, pair_table_for

_TRIAL_DEPTHS = (2, 4, 6, 8, 12, 16)
_FIRST_CAPACITY = 4000
_ACTIONS_IN_A_NODE = 64
"""A position with more actions than this counts as several nodes, so that the budget bounds the time."""
_UNSETTLED, _OUT_OF_NODES, _OUT_OF_ROOM = 2, 3, 4
"""These stand in the place of a utility."""

Records: TypeAlias = NDArray[Any]
_TRANSPOSITION = np.dtype([("proved", "i4"), ("no_loss_within", "i4"), ("no_win_within", "i4"), ("action", "i4")])
"""What is known of a position. Its action is the last that avoided a loss, where one has."""
_FRAME_NUMBERS = "entry floor alpha beta value best first action untried_after tried is_forced"
_FRAME = np.dtype([("position", "u8", 2), *((name, "i8") for name in _FRAME_NUMBERS.split())])
"""A position that is being searched. `floor` is what `alpha` was at first."""


class MinimaxResult(NamedTuple):
    value: int | None
    """None where it was not proved."""
    action: int
    depth: int
    """That of the deepest search that finished."""


class Minimax:
    def __init__(self, game: Game) -> None:
        self.game, self.nodes = game, 0
        self._table, self._entries = pair_table_for(_FIRST_CAPACITY), np.zeros(_FIRST_CAPACITY, _TRANSPOSITION)
        self._frames = np.zeros(game.longest + 2, _FRAME)

    def solve(self, max_nodes: int) -> MinimaxResult:
        game = self.game
        if game.outcome is not None:
            return MinimaxResult(game.outcome, NO_ACTION, 0)
        self._frames["position"][0] = game.start
        found = None
        # A trial that goes more than half way would cost as much as the search to the end.
        for depth in (*(depth for depth in _TRIAL_DEPTHS if 2 * depth < game.longest), game.longest):
            value = self._run(depth, LOSS, WIN, max_nodes)
            if value == _OUT_OF_NODES:
                break
            found = MinimaxResult(None, int(self._frames["best"][0]), depth)
            if value != DRAW or depth == game.longest:
                return found._replace(value=value)
        return found or MinimaxResult(None, int(self._frames["first"][0]), 0)

    def line_of_play(self, found: MinimaxResult, max_nodes: int) -> list[int]:
        """After `solve`, a game whose every move keeps the value. It stops short after `max_nodes` more nodes."""
        assert found.value is not None
        actions: list[int] = []
        value, max_nodes, action = found.value, self.nodes + max_nodes, found.action
        positions, best = self._frames["position"], self._frames["best"]
        while action != NO_ACTION:
            actions.append(action)
            positions[0], value = positions[-1], -value
            alpha = DRAW if value == WIN else LOSS
            if self._run(self.game.longest - len(actions), alpha, alpha + 1, max_nodes) == _OUT_OF_NODES:
                break
            action = int(best[0])
        return actions

    def _run(self, depth: int, alpha: int, beta: int, max_nodes: int) -> int:
        """A search that runs out of room starts again with more, and soon catches up by its transposition table."""
        while True:
            nodes_left = max_nodes - self.nodes
            value, nodes = _search(
                self.game.rules, self._table, self._entries, self._frames, depth, alpha, beta, nodes_left
            )
            self.nodes += nodes
            if value != _OUT_OF_ROOM:
                return value
            size = len(self._entries)
            self._table, entries = pair_table_for(4 * size, self._table), np.zeros(4 * size, _TRANSPOSITION)
            entries[:size], self._entries = self._entries, entries


@kernel
def _search(
    rules: Rules, table: HashTable, entries: Records, frames: Records, depth: int, alpha: int, beta: int, max_nodes: int
) -> tuple[int, int]:
    """The value of the first frame's position, and the nodes spent. The last frame is left with its best result."""
    root = frames[0]
    root["alpha"], root["beta"], root["best"] = alpha, beta, NO_ACTION
    ply = nodes = 0
    while True:
        frame = frames[ply]
        value = _enter(rules, table, entries, frame, depth - ply, ply == 0)
        if value == _OUT_OF_ROOM:
            return value, nodes
        nodes += value == _UNSETTLED
        while value != _UNSETTLED and ply:
            ply -= 1
            frame = frames[ply]
            value = _weigh_action(rules, entries, frame, -value, depth - ply)
            nodes += frame["tried"] % _ACTIONS_IN_A_NODE == 0
        if nodes > max_nodes:
            return _OUT_OF_NODES, max_nodes
        if value != _UNSETTLED:
            _step(rules, root, max(root["best"], 0), frames[-1])
            return value, nodes
        ply += 1
        _step(rules, frame, frame["action"], frames[ply])


@inlined
def _step(rules: Rules, frame: Any, action: int, child: Any) -> None:
    child["position"][0], child["position"][1] = result(rules, (frame["position"][0], frame["position"][1]), action)
    child["alpha"], child["beta"] = -frame["beta"], -frame["alpha"]


@inlined
def _enter(rules: Rules, table: HashTable, entries: Records, frame: Any, depth: int, is_root: bool) -> int:
    """The position's value, if that is clear without a search. The root is always searched, to find its action."""
    position = frame["position"][0], frame["position"][1]
    if is_lost(rules, position):
        return LOSS
    if not depth:
        return DRAW
    number = number_of(table, position)
    if number == FULL:
        return _OUT_OF_ROOM
    entry = entries[number]
    cannot_lose, cannot_win = entry["no_loss_within"] >= depth, entry["no_win_within"] >= depth
    if not is_root and (entry["proved"] or _narrow(frame, cannot_lose, cannot_win)):
        return int(entry["proved"])
    first, is_forced, cannot_lose, cannot_win = hint(rules, position)
    if first == NO_ACTION or (not is_root and _narrow(frame, cannot_lose, cannot_win)):
        return DRAW
    if entry["no_loss_within"] and not is_forced:
        first = entry["action"]
    frame["entry"], frame["floor"], frame["value"], frame["is_forced"] = number, frame["alpha"], LOSS, is_forced
    frame["first"] = frame["best"] = frame["action"] = first
    frame["untried_after"], frame["tried"] = NO_ACTION, 0
    return _UNSETTLED


@inlined
def _narrow(frame: Any, cannot_lose: bool, cannot_win: bool) -> bool:
    """Narrows the window by what is known, and says whether that has closed it."""
    if cannot_lose:
        frame["alpha"] = max(frame["alpha"], DRAW)
    if cannot_win:
        frame["beta"] = min(frame["beta"], DRAW)
    return bool(frame["alpha"] >= frame["beta"])


@inlined
def _weigh_action(rules: Rules, entries: Records, frame: Any, value: int, depth: int) -> int:
    """Takes the value of the frame's action. Moves on to the next, or else notes and gives the position's value."""
    frame["tried"] += 1
    if value > frame["value"]:
        frame["value"], frame["best"], frame["alpha"] = value, frame["action"], max(frame["alpha"], value)
    while frame["alpha"] < frame["beta"] and not frame["is_forced"]:
        action = next_action(rules, (frame["position"][0], frame["position"][1]), frame["untried_after"])
        if action == NO_ACTION:
            break
        frame["action"] = frame["untried_after"] = action
        if action != frame["first"]:
            return _UNSETTLED
    entry, value = entries[frame["entry"]], frame["value"]
    entry["proved"] |= value
    if value > frame["floor"]:
        entry["no_loss_within"], entry["action"] = depth, frame["best"]
    if value < frame["beta"]:
        entry["no_win_within"] = depth
    return int(value)
