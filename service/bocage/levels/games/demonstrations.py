"""Reads recorded games, and checks every move."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.levels.games.game import NO_ACTION, Game, IllegalMove, Move
from bocage.levels.games.play import UNFINISHED, Demonstrations, follow

_NUMBERS = re.compile(r"\s*([0-9]{1,9}(\s+[0-9]{1,9})*\s*)?")


class _Reading(NamedTuple):
    field: str
    moves: list[Move]
    actions: list[int]
    """Those before the first illegal move."""
    fault: str


def read_demonstrations(game: Game, written: Sequence[Any], field: str) -> Demonstrations:
    """Each is a list of moves, from the level's position to the end of the game."""
    readings = [_read(game, record, f"{field}.{number}") for number, record in enumerate(written)]
    actions = np.array([action for reading in readings for action in (*reading.actions, NO_ACTION)], np.int64)
    lengths = np.array([len(reading.actions) for reading in readings], np.int64)
    positions = np.tile(np.array(game.start), (len(actions), 1))
    games = Demonstrations(positions, np.cumsum(lengths + 1) - lengths - 1, lengths, np.empty_like(lengths))
    follow(game.rules, actions, games)
    for reading, length, outcome in zip(readings, lengths.tolist(), games.outcomes.tolist(), strict=True):
        if length < len(reading.moves):
            reason = reading.fault if outcome == UNFINISHED else "The game is over."
            raise _refusal(reading.field, length + 1, reading.moves[length], reason)
        if outcome == UNFINISHED:
            raise InvalidField.named(reading.field, "It stops before the game is over, so it has no result to learn.")
    return games


def _read(game: Game, record: Any, field: str) -> _Reading:
    reading = _Reading(field, _moves_in(record, field), [], "")
    try:
        for action in game.actions_of(reading.moves):
            reading.actions.append(action)
    except IllegalMove as illegal:
        return reading._replace(fault=str(illegal))
    return reading


def _moves_in(record: Any, field: str) -> list[Move]:
    if isinstance(record, str) and _NUMBERS.fullmatch(record):
        return [*map(int, record.split())]
    if not isinstance(record, list):
        raise InvalidField.named(field, "A game is a list of moves, or a text of numbers with spaces between them.")
    for number, move in enumerate(record, 1):
        if not all(type(part) is int for part in (move if isinstance(move, list | tuple) else [move])):
            raise _refusal(field, number, move, "A move is made of whole numbers.")
    return record


def _refusal(field: str, number: int, move: Any, reason: str) -> InvalidField:
    message = f"Move {number:,}, `{excerpt(json.dumps(move, default=str))}`, is illegal. {reason}"
    return InvalidField(f"`{field}`: {message}", errors=[{"field": field, "message": message}], move=number)
