"""The expected size of each generation, by arithmetic, for a grammar that is simple enough."""

import math
from collections.abc import Iterator

import numpy as np

from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.tables import AXIOM, Action, Op, Record

TOO_MANY = 1e100
"""A forecast ends with the first size over this."""


def is_random(program: GrowthProgram) -> bool:
    pooled = program.tables.rules["alternatives"]
    draws = program.code.uses((0, len(program.code.instructions)), (Op.RANDOM, Op.WHOLE, Op.GAUSS, Op.NOISE))
    return draws or bool((pooled["end"] - pooled["first"] > 1).any())


def expected_sizes(program: GrowthProgram, bound: BoundProgram) -> Iterator[tuple[float, float]] | None:
    """Modules and segments for as long as rules apply. None if the odds of a rewrite depend on more than its symbol."""
    tables = program.tables
    if program.functional or len(tables.contexts) or (tables.symbols["action"] == Action.CUT).any():
        return None
    parents, shares = np.zeros(len(tables.items), int), np.zeros(len(tables.items))
    for number, symbol in enumerate(tables.symbols):
        if symbol["rules"]["first"] == symbol["rules"]["end"]:
            continue
        rule = tables.rules[symbol["rules"]["first"]]
        alternatives = tables.alternatives[slice(*rule["alternatives"])]
        weights = [_weight(one["weight"], program, bound) for one in alternatives]
        if rule["guard"]["first"] < rule["guard"]["end"] or not (min(weights) >= 0 and 0 < sum(weights) < math.inf):
            return None
        for alternative, share in zip(alternatives, np.divide(weights, sum(weights)), strict=True):
            parents[slice(*alternative["items"])], shares[slice(*alternative["items"])] = number, share
    return _generations(program, parents, shares)


def _weight(span: Record, program: GrowthProgram, bound: BoundProgram) -> float:
    match program.code.instructions[slice(*span)]:
        case []:
            return 1.0
        case [(Op.CONSTANT, slot, _)]:
            return bound.constants[slot]
    return math.nan


def _generations(program: GrowthProgram, parents: np.ndarray, shares: np.ndarray) -> Iterator[tuple[float, float]]:
    symbols = program.tables.symbols
    stays = symbols["rules"]["first"] == symbols["rules"]["end"]
    counts = np.zeros(len(symbols))
    counts[AXIOM] = 1
    while counts[~stays].any() and counts.sum() < TOO_MANY:
        counts = counts * stays + np.bincount(program.tables.items["symbol"], counts[parents] * shares, len(symbols))
        yield float(counts.sum()), float(counts[symbols["draws"]].sum())
