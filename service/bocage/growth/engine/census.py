"""A string as the count of each of its symbols: its Parikh vector.

While every symbol always becomes the same symbols, that gives each later generation's size and work exactly, and at
once. So a limit can be met without growing up to it.
"""

from typing import NamedTuple

import numpy as np

from bocage.growth.tables import NONE, Action, Table, Tables


class Unforeseeable(Exception):
    """What a symbol becomes depends on chance, its arguments, its neighbours or the turtle."""


class Rewriting(NamedTuple):
    """One generation's figures, as the kernels would count them."""

    applies: bool
    old_modules: int
    modules: int
    numbers: int
    segments: int
    instructions: int


class Census:
    def __init__(self, tables: Tables, string: Table) -> None:
        symbols = tables.symbols
        self._has_rule = symbols["rules"]["first"] < symbols["rules"]["end"]
        is_certain = symbols["certain"] != NONE
        self._varies = (self._has_rule & ~is_certain) | symbols["senses"] | (symbols["action"] == Action.CUT)
        taken = tables.alternatives[symbols["certain"]]
        first, lengths = taken["items"]["first"], (taken["items"]["end"] - taken["items"]["first"]) * is_certain
        self._parents = np.repeat(np.arange(len(symbols)), lengths)
        items = np.arange(len(self._parents)) + np.repeat(first + lengths - lengths.cumsum(), lengths)
        self._children = tables.items["symbol"][items]
        instructions = (taken["code"]["end"] - taken["code"]["first"]) * (taken["numbers"] > 0)
        self._yields = np.where(
            is_certain,
            [lengths, taken["numbers"], taken["segments"], instructions],
            [np.ones_like(lengths), symbols["arity"], symbols["draws"], np.zeros_like(lengths)],
        )
        self._counts = np.bincount(string, minlength=len(symbols))

    def rewrite(self) -> Rewriting:
        counts = self._counts
        if counts[self._varies].any():
            raise Unforeseeable
        made = np.bincount(self._children, counts[self._parents], len(counts))
        self._counts = counts * ~self._has_rule + made.astype(np.int64)
        return Rewriting(bool(counts[self._has_rule].any()), int(counts.sum()), *(self._yields @ counts).tolist())
