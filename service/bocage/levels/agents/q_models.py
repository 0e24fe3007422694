"""The two ways in which a Q-learner keeps the value of each move in each position: a table, and a small network."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.core.kernels import helper, implement, inlined
from bocage.levels.arenas.rules import CELL, GONE, THINGS, GridRules

Values: TypeAlias = NDArray[np.float32]

HIDDEN = 16
_ONE = np.float32(1)
_SPREAD_IN, _SPREAD_OUT = 0.001, 0.5
"""Small weights in and large ones out: a lesson then changes mostly what its own inputs give."""
_MOST_PAIRS = 16_381
"""A prime. Past it, pairs share inputs."""


class QTable(NamedTuple):
    rate: float
    values: Values
    """(positions, moves)"""


class QNetwork(NamedTuple):
    """One layer of softsign units. It has an input for the player's cell, and one for that cell with each thing's.

    A key or a crate matters only by where the player is. Given apart, the two make each lesson undo the others.
    """

    rate: float
    positions: NDArray[np.int64]
    cells: int
    from_inputs: Values
    """(inputs, units)"""
    to_moves: Values
    """(moves, units)"""
    units: Values
    values: Values
    """These two are for the position that was last looked at."""


QModel: TypeAlias = QTable | QNetwork


def new_network(grid: GridRules, positions: NDArray[np.int64], rate: float, rng: ArrayRng) -> QNetwork:
    cells, moves = len(grid.kinds), len(grid.steps)
    pairs = min(cells * cells, _MOST_PAIRS) if len(grid.start) > THINGS else 0
    from_inputs = rng.uniform(-_SPREAD_IN, _SPREAD_IN, (cells + pairs, HIDDEN)).astype(np.float32)
    # A Hadamard matrix's rows are at right angles, so that a lesson about one move leaves the others as they were.
    signs = [[(-1) ** (move & unit).bit_count() for unit in range(HIDDEN)] for move in range(moves)]
    to_moves = _SPREAD_OUT * np.array(signs, np.float32)
    units, values = np.empty(HIDDEN, np.float32), np.empty((1, moves), np.float32)
    return QNetwork(rate, positions, cells, from_inputs, to_moves, units, values)


def predict(model: QModel, position: int) -> int:
    """The row of the model's `values` that has those of the position. It holds until the model is next used."""
    raise NotImplementedError


def update(model: QModel, position: int, move: int, target: float) -> None:
    """Takes a value toward the target, by the model's rate."""
    raise NotImplementedError


@inlined
def _look_up(table: QTable, position: int) -> int:
    return position


@inlined
def _update_entry(table: QTable, position: int, move: int, target: float) -> None:
    table.values[position, move] += table.rate * (target - table.values[position, move])


@helper
def _feed_forward(network: QNetwork, position: int) -> int:
    inputs, units = network.positions[position], network.units
    weights = network.from_inputs[inputs[CELL]]
    for unit in range(HIDDEN):
        units[unit] = weights[unit]
    for thing in range(THINGS, len(inputs)):
        if inputs[thing] != GONE:
            _add(units, network.from_inputs[_pair(network, inputs[CELL], inputs[thing])])
    for unit in range(HIDDEN):
        units[unit] /= _ONE + abs(units[unit])
    for move in range(len(network.to_moves)):
        network.values[0, move] = _dot(units, network.to_moves[move])
    return 0


@helper
def _propagate_back(network: QNetwork, position: int, move: int, target: float) -> None:
    """The step is divided by the gradient's squared length, so the rate means what it does in a table."""
    error = target - network.values[_feed_forward(network, position), move]
    inputs, units, weights = network.positions[position], network.units, network.to_moves[move]
    length = _dot(units, units) + (1 + len(inputs) - THINGS) * _dot(weights, weights)
    step = np.float32(network.rate * error / length)
    for unit in range(HIDDEN):
        change = step * weights[unit] * (_ONE - abs(units[unit])) ** 2
        weights[unit] += step * units[unit]
        units[unit] = change
    _add(network.from_inputs[inputs[CELL]], units)
    for thing in range(THINGS, len(inputs)):
        if inputs[thing] != GONE:
            _add(network.from_inputs[_pair(network, inputs[CELL], inputs[thing])], units)


@inlined
def _pair(network: QNetwork, player: int, thing: int) -> int:
    return network.cells + (player * network.cells + thing) % _MOST_PAIRS


@inlined
def _add(totals: Values, parts: Values) -> None:
    for unit in range(HIDDEN):
        totals[unit] += parts[unit]


@inlined
def _dot(first: Values, second: Values) -> float:
    """Four sums run side by side, since the compiler may not reorder one."""
    a = b = c = d = np.float32(0)
    for unit in range(0, HIDDEN, 4):
        a += first[unit] * second[unit]
        b += first[unit + 1] * second[unit + 1]
        c += first[unit + 2] * second[unit + 2]
        d += first[unit + 3] * second[unit + 3]
    return float(a + b + c + d)


implement(predict, QTable, _look_up)
implement(predict, QNetwork, _feed_forward)
implement(update, QTable, _update_entry)
implement(update, QNetwork, _propagate_back)
