"""The quick way for a D0L-system, in which a symbol always becomes the same symbols: rewriting is only copying."""

from typing import NamedTuple

import numpy as np

from bocage.core.kernels import kernel
from bocage.growth.tables import NONE, Action, Table, Tables

_CHUNK = 8
"""Symbols are copied this many at a time, needed or not, which spares a branch that is hard to predict."""


class Substitution(NamedTuple):
    """What each symbol becomes, which is itself if it has no rule."""

    successors: Table
    """All of them, end to end."""
    first: Table
    length: Table
    segments: Table
    has_rule: Table


def substitution_of(tables: Tables) -> Substitution | None:
    """None if any symbol has arguments, a choice of rules, or cuts its branch."""
    symbols = tables.symbols
    has_rule = symbols["rules"]["first"] < symbols["rules"]["end"]
    varies = (symbols["arity"] > 0) | (symbols["action"] == Action.CUT) | (has_rule & (symbols["certain"] == NONE))
    if varies.any():
        return None
    taken, itself = tables.alternatives[symbols["certain"]], np.arange(len(symbols))
    return Substitution(
        np.concatenate([tables.items["symbol"], itself, np.zeros(_CHUNK)]).astype(np.uint16),
        np.where(has_rule, taken["items"]["first"], len(tables.items) + itself).astype(np.uint64),
        np.where(has_rule, taken["items"]["end"] - taken["items"]["first"], 1).astype(np.int64),
        np.where(has_rule, taken["segments"], symbols["draws"]).astype(np.int64),
        has_rule.astype(np.int64),
    )


def substituted(rules: Substitution, symbols: Table, size: int) -> Table:
    new = np.empty(size + _CHUNK, np.uint16)
    _copy_successors(rules, symbols, new)
    return new[:size]


@kernel
def measure(rules: Substitution, symbols: Table) -> tuple[int, int, int]:
    """The next generation's symbols and segments, and how many symbols a rule applies to."""
    made = segments = rewritten = 0
    for at in range(len(symbols)):
        made += rules.length[symbols[at]]
        segments += rules.segments[symbols[at]]
        rewritten += rules.has_rule[symbols[at]]
    return made, segments, rewritten


@kernel
def _copy_successors(rules: Substitution, symbols: Table, new: Table) -> None:
    """Unsigned indexes spare numba's test for a negative one."""
    made = np.uint64(0)
    for at in range(len(symbols)):
        source, end = rules.first[symbols[at]], made + np.uint64(rules.length[symbols[at]])
        while made < end:
            for offset in range(_CHUNK):
                new[made + np.uint64(offset)] = rules.successors[source + np.uint64(offset)]
            made, source = made + np.uint64(_CHUNK), source + np.uint64(_CHUNK)
        made = end
