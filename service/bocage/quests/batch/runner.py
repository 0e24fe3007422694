"""Runs the kernel on one variant, and answers what it asks. Importing this loads numba."""

import struct

import numpy as np
import orjson

from bocage.core.errors import BocageError
from bocage.quests.batch import layout as at
from bocage.quests.batch.kernel import run_batch
from bocage.quests.batch.layout import NotForKernel, Unknown
from bocage.quests.batch.tables import Tables
from bocage.quests.derive.deriver import FIRST_STREAMS, Deriver
from bocage.quests.derive.results import digest_of, line_of
from bocage.quests.rules.program import DEFAULT_MAX_STEPS
from bocage.quests.wording.modifiers import TextTooLong

_QUEST = b'{"id":"%b","text":%b,"fields":{%b},"symbols":[%b],"picks":{%b},"steps":[%b],"parts":[]}'
_PIECES = _QUEST.count(b"%b")
_SEPARATOR = bytes([at.SEPARATOR])
_HEADER = struct.Struct(f"={at.ROOT_PREFIX - at.ESCAPES}q" + 2 * f"q{8 * (at.PREFIX_SIZE - 1)}s")
"""The part that each call sets."""
_OUT_BYTES = 1 << 19
_MOST_TABLE_BYTES = 48 << 20
_NO_LIMIT = 2**62

_MOST_CREDIT, _A_RETURN, _CELLS_A_STEP = 160_000, 32, 256
"""In steps of the expander. A return to Python costs some, and so does beginning a long result again. The kernel earns
the steps that it does. With no credit left, as when a modifier reads a new text each time, it is tried only seldom."""


class BatchRunner:
    """For one thread at a time."""

    def __init__(self, deriver: Deriver) -> None:
        self._tables = Tables(deriver.variant, deriver.budget)
        self._out = np.empty(_OUT_BYTES, np.uint8)
        self._escapes = self._tables.escapes(line_of), self._tables.escapes(_in_json)
        self._credit = _MOST_CREDIT

    @staticmethod
    def load() -> None:
        """Runs the kernel on no results."""
        run_batch(np.zeros(at.HEADER_SIZE, np.int64), np.zeros(1, np.uint8), np.zeros(1, np.uint8), 0, 0)

    @property
    def footprint(self) -> int:
        return self._tables.footprint + _OUT_BYTES

    def results(self, deriver: Deriver, first: int, count: int, most_bytes: int, *, as_json: bool) -> list[bytes]:
        """From number `first`, as far as one that the expander must make, or that would pass a limit."""
        if self._credit <= 0:
            self._credit += 1
            return []
        tables, budget = self._tables, deriver.budget
        self._begin(deriver, as_json)
        self._run(first, count)
        size, work = tables.cells.item(at.FINISHED_OUT), tables.cells.item(at.FINISHED_WORK)
        written = self._out.data[:size].tobytes()
        results = _framed(written) if as_json else written.split(b"\n")[:-1]
        if sum(map(len, results)) > most_bytes:
            return []
        budget.spend(work)
        self._credit = min(self._credit + work, _MOST_CREDIT)
        return results

    def _begin(self, deriver: Deriver, as_json: bool) -> None:
        tables, budget, steps = self._tables, deriver.budget, min(deriver.max_steps, _NO_LIMIT)
        tables.budget, root = budget, tables.option(deriver.root)
        limits = steps, max(steps, DEFAULT_MAX_STEPS), budget.limits.max_text, min(budget.work_left, _NO_LIMIT)
        quest, fields = map(deriver.randomness.prefix, FIRST_STREAMS)
        header = self._escapes[as_json], as_json, root, *limits, 0, 0, 0, len(quest), quest, len(fields), fields
        _HEADER.pack_into(tables.cells.data, at.ESCAPES * tables.cells.itemsize, *header)

    def _run(self, first: int, count: int) -> None:
        tables = self._tables
        while self._credit > 0:
            try:
                try:
                    run_batch(tables.cells, tables.text, self._out, first, count)
                    break
                except Unknown:
                    self._credit -= _A_RETURN + tables.cells_in_use // _CELLS_A_STEP
                    if tables.footprint > _MOST_TABLE_BYTES:
                        break
                    tables.fill_in()
            except (NotForKernel, BocageError, TextTooLong):  # The expander raises an error again, in its turn.
                self._credit -= _A_RETURN + tables.cells_in_use // _CELLS_A_STEP
                break
            tables.budget.spend(0)  # The job may be called off.


def _framed(written: bytes) -> list[bytes]:
    pieces = written.split(_SEPARATOR)
    starts = range(0, len(pieces) - 1, _PIECES)
    return [_QUEST % (digest_of(pieces[start]).encode(), *pieces[start + 1 : start + _PIECES]) for start in starts]


def _in_json(text: str) -> bytes:
    return orjson.dumps(text)[1:-1]
