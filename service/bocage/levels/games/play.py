"""Games between players that go by a table of values, and learning those values from the games' ends."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import fraction, word
from bocage.core.kernels import helper, kernel
from bocage.levels.dice import Dice, below
from bocage.levels.games import lines, piles  # noqa: F401  The kernel's cache is keyed on what its module imports.
from bocage.levels.games.game import (
    DRAW,
    LOSS,
    NO_ACTION,
    WIN,
    Position,
    Rules,
    advice,
    is_lost,
    next_action,
    place_of,
    result,
)
from bocage.levels.games.table import ABSENT, Table, entered, found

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


class Course(NamedTuple):
    """Room for one game. Its length is the most moves that are played."""

    positions: Positions
    """(moves + 1, 2), from the start."""
    actions: NDArray[np.int64]


class Records(NamedTuple):
    """Recorded games, laid end to end."""

    positions: Positions
    firsts: NDArray[np.int64]
    """For each game, where its positions start."""
    lengths: NDArray[np.int64]
    outcomes: NDArray[np.int64]

    def share(self, part: int, parts: int) -> "Records":
        """One hand, when the games are dealt out in turn."""
        return Records(self.positions, *(column[part::parts].copy() for column in self[1:]))


class Log(NamedTuple):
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
    rules: Rules, table: Table, first: Player, second: Player, rate: float, dice: Dice, course: Course, log: Log
) -> bool:
    """Fills the log. With a `rate`, the first player learns from both sides. False if the table has no more room."""
    best, chance = Player(first.utilities, first.visits, 0.0), Player(first.utilities, first.visits, AT_RANDOM)
    for game in range(len(log.outcomes)):
        outcome, length = _play(rules, table, first, second, dice, course)
        log.outcomes[game], log.lengths[game] = outcome, length
        for move in range(length):
            place = place_of(rules, (course.positions[move, 0], course.positions[move, 1]), course.actions[move])
            log.visits[place] += 1
            log.failures[place] += move == length - 2 and abs(outcome) == WIN
        if rate:
            if not _learn(table, first, course.positions, length, outcome, rate):
                return False
            if game % 2:
                log.beat_chance[game] = _play(rules, table, chance, best, dice, course)[0] == LOSS
            else:
                log.beat_chance[game] = _play(rules, table, best, chance, dice, course)[0] == WIN
    return True


@kernel
def study(table: Table, player: Player, records: Records, rate: float) -> bool:
    """Learns from each record once. False if the table has no more room."""
    for game in range(len(records.firsts)):
        positions = records.positions[records.firsts[game] :]
        if not _learn(table, player, positions, records.lengths[game], records.outcomes[game], rate):
            return False
    return True


@kernel
def follow(rules: Rules, actions: NDArray[np.int64], records: Records) -> None:
    """Plays out each record's legal actions, to fill in its positions and outcome. Its length is cut at the end."""
    for game in range(len(records.firsts)):
        first = records.firsts[game]
        course, length, outcome = Course(records.positions[first:], actions[first:]), 0, UNFINISHED
        while length < records.lengths[game] and outcome == UNFINISHED:
            outcome = _advance(rules, course, length)
            length += 1
        records.lengths[game], records.outcomes[game] = length, outcome


@helper
def _learn(table: Table, player: Player, positions: Positions, length: int, outcome: int, rate: float) -> bool:
    """Moves each position of a game toward the outcome for the side that faced it."""
    utility = DRAW if outcome == UNFINISHED else outcome
    for move in range(length):
        number = entered(table, (positions[move, 0], positions[move, 1]))
        if number == ABSENT:
            return False
        player.utilities[number] += rate * (utility - player.utilities[number])
        player.visits[number] += 1
        utility = -utility
    return True


@helper
def _play(rules: Rules, table: Table, first: Player, second: Player, dice: Dice, course: Course) -> tuple[int, int]:
    for move in range(len(course.actions)):
        position = course.positions[move, 0], course.positions[move, 1]
        course.actions[move] = _choose(rules, table, second if move % 2 else first, position, dice)
        outcome = _advance(rules, course, move)
        if outcome != UNFINISHED:
            return outcome, move + 1
    return UNFINISHED, len(course.actions)


@helper
def _advance(rules: Rules, course: Course, move: int) -> int:
    position = result(rules, (course.positions[move, 0], course.positions[move, 1]), course.actions[move])
    course.positions[move + 1, 0], course.positions[move + 1, 1] = position
    if is_lost(rules, position):
        return LOSS if move % 2 else WIN
    return DRAW if next_action(rules, position, NO_ACTION) == NO_ACTION else UNFINISHED


@helper
def _choose(rules: Rules, table: Table, player: Player, position: Position, dice: Dice) -> int:
    """The action that leaves the other side worst off, and any of them if several do. To explore, all count alike."""
    dice.thrown[0] += 1
    explores = fraction(word(dice.key, dice.thrown[0])) < player.epsilon
    if not explores:
        advised, is_forced, _, _ = advice(rules, position)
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
            number = found(table, after)
            if 0 <= number < len(player.utilities):
                utility = player.utilities[number]
        if utility < lowest:
            lowest, ties = utility, 0
        if utility == lowest:
            ties += 1
            if not below(dice, ties):
                chosen = action
        action = next_action(rules, position, action)
    return chosen
