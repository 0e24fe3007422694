"""Games between players that go by a table of values, and learning those values from the games' ends."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import KernelRng, below, fraction, next_word
from bocage.core.kernels import helper, kernel
from bocage.levels.games import lines, piles  # noqa: F401  The kernel's cache is keyed on what its module imports.
from bocage.levels.games.game import (
    DRAW,
    LOSS,
    NO_ACTION,
    WIN,
    Position,
    Rules,
    hint,
    is_lost,
    next_action,
    place_of,
    result,
)
from bocage.levels.hash_table import FULL, HashTable, look_up, number_of

Positions: TypeAlias = NDArray[np.uint64]

UNFINISHED = 2
"""The outcome of a game that was cut short. The others are utilities, for the first player."""
AT_RANDOM = 1.0
"""The epsilon of a player that never looks at its values."""


class Player(NamedTuple):
    """Its arrays are indexed by the positions' numbers in a table, and may stop short of the newest."""

    utilities: NDArray[np.float32]
    """What it expects for the side to move, from -1 to 1."""
    visits: NDArray[np.int32]
    epsilon: float


class Playout(NamedTuple):
    """Room for one game. Its length is the most moves that are played."""

    positions: Positions
    """(moves + 1, 2), from the start."""
    actions: NDArray[np.int64]


class Demonstrations(NamedTuple):
    """Recorded games, laid end to end."""

    positions: Positions
    firsts: NDArray[np.int64]
    """For each game, where its positions start."""
    lengths: NDArray[np.int64]
    outcomes: NDArray[np.int64]

    def share(self, part: int, parts: int) -> "Demonstrations":
        """One hand, when the games are dealt out in turn."""
        return Demonstrations(self.positions, *(column[part::parts].copy() for column in self[1:]))


class GameLog(NamedTuple):
    outcomes: NDArray[np.int8]
    lengths: NDArray[np.int64]
    beat_chance: NDArray[np.bool_]
    """For each game of a learner, whether it then won a game against a random player."""
    visits: NDArray[np.int64]
    """For each place, the moves that were made there."""
    failures: NDArray[np.int64]
    """For each place, how often it had the loser's last move."""


@kernel
def play_games(
    rules: Rules,
    table: HashTable,
    first: Player,
    second: Player,
    rate: float,
    rng: KernelRng,
    playout: Playout,
    log: GameLog,
) -> bool:
    """Fills the log. With a `rate`, the first player learns from both sides. False if the table has no more room."""
    best, chance = Player(first.utilities, first.visits, 0.0), Player(first.utilities, first.visits, AT_RANDOM)
    for game in range(len(log.outcomes)):
        outcome, length = _play(rules, table, first, second, rng, playout)
        log.outcomes[game], log.lengths[game] = outcome, length
        for move in range(length):
            place = place_of(rules, (playout.positions[move, 0], playout.positions[move, 1]), playout.actions[move])
            log.visits[place] += 1
            log.failures[place] += move == length - 2 and abs(outcome) == WIN
        if rate:
            if not _learn(table, first, playout.positions, length, outcome, rate):
                return False
            if game % 2:
                log.beat_chance[game] = _play(rules, table, chance, best, rng, playout)[0] == LOSS
            else:
                log.beat_chance[game] = _play(rules, table, best, chance, rng, playout)[0] == WIN
    return True


@kernel
def pretrain(table: HashTable, player: Player, games: Demonstrations, rate: float) -> bool:
    """Learns from each record once. False if the table has no more room."""
    for game in range(len(games.firsts)):
        positions = games.positions[games.firsts[game] :]
        if not _learn(table, player, positions, games.lengths[game], games.outcomes[game], rate):
            return False
    return True


@kernel
def follow(rules: Rules, actions: NDArray[np.int64], games: Demonstrations) -> None:
    """Plays out each record's legal actions, to fill in its positions and outcome. Its length is cut at the end."""
    for game in range(len(games.firsts)):
        first = games.firsts[game]
        playout, length, outcome = Playout(games.positions[first:], actions[first:]), 0, UNFINISHED
        while length < games.lengths[game] and outcome == UNFINISHED:
            outcome = _advance(rules, playout, length)
            length += 1
        games.lengths[game], games.outcomes[game] = length, outcome


@helper
def _learn(table: HashTable, player: Player, positions: Positions, length: int, outcome: int, rate: float) -> bool:
    """Moves each position of a game toward the outcome for the side that faced it."""
    utility = DRAW if outcome == UNFINISHED else outcome
    for move in range(length):
        number = number_of(table, (positions[move, 0], positions[move, 1]))
        if number == FULL:
            return False
        player.utilities[number] += rate * (utility - player.utilities[number])
        player.visits[number] += 1
        utility = -utility
    return True


@helper
def _play(
    rules: Rules, table: HashTable, first: Player, second: Player, rng: KernelRng, playout: Playout
) -> tuple[int, int]:
    for move in range(len(playout.actions)):
        position = playout.positions[move, 0], playout.positions[move, 1]
        playout.actions[move] = _choose(rules, table, second if move % 2 else first, position, rng)
        outcome = _advance(rules, playout, move)
        if outcome != UNFINISHED:
            return outcome, move + 1
    return UNFINISHED, len(playout.actions)


@helper
def _advance(rules: Rules, playout: Playout, move: int) -> int:
    position = result(rules, (playout.positions[move, 0], playout.positions[move, 1]), playout.actions[move])
    playout.positions[move + 1, 0], playout.positions[move + 1, 1] = position
    if is_lost(rules, position):
        return LOSS if move % 2 else WIN
    return DRAW if next_action(rules, position, NO_ACTION) == NO_ACTION else UNFINISHED


@helper
def _choose(rules: Rules, table: HashTable, player: Player, position: Position, rng: KernelRng) -> int:
    """The action that leaves the other side worst off, and any of them if several do. To explore, all count alike."""
    explores = fraction(next_word(rng)) < player.epsilon
    if not explores:
        advised, is_forced, _, _ = hint(rules, position)
        if is_forced:  # Anyone blocks a line that lacks one piece, and a table would have to learn that of each.
            return advised
    chosen, lowest, ties = NO_ACTION, np.inf, 0
    action = next_action(rules, position, NO_ACTION)
    while action != NO_ACTION:
        utility = 0.0
        if not explores:
            after = result(rules, position, action)
            if is_lost(rules, after):
                return action
            number = look_up(table, after)
            if 0 <= number < len(player.utilities):
                utility = player.utilities[number]
        if utility < lowest:
            lowest, ties = utility, 0
        if utility == lowest:
            ties += 1
            if not below(rng, ties):
                chosen = action
        action = next_action(rules, position, action)
    return chosen
