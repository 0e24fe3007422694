"""Runs the kernel for a request, and answers what it asks. Importing this loads numba."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import orjson

from bocage.core.errors import BocageError
from bocage.quests.batch import layout as at
from bocage.quests.batch.kernel import run_batch
from bocage.quests.batch.layout import NotForKernel, Unknown
from bocage.quests.batch.tables import Tables
from bocage.quests.derive.deriver import FIRST_STREAMS, Deriver
from bocage.quests.derive.results import digest_of, line_of
from bocage.quests.wording.modifiers import TextTooLong

_QUEST = b'{"id":"%b","text":%b,"fields":{%b},"symbols":[%b],"picks":{%b},"steps":[%b],"parts":[]}'
_PIECES = _QUEST.count(b"%b")
_OUT_BYTES = 1 << 20
_MOST_TABLE_BYTES = 48 << 20
_CREDIT, _STEPS_AN_INTERRUPTION = 80_000, 16
"""A return to Python takes as long as the expander does over that many steps. A grammar whose modifiers read a new
text each time may never stop asking, so the kernel is dropped once it has lost more than its credit."""
_CELLS_A_STEP = 256
"""The result is then begun again, which counts too, if it is a long one."""


class BatchRunner:
    def __init__(self, deriver: Deriver, tables: Tables, *, as_json: bool) -> None:
        self._tables, self._budget, self._as_json = tables, deriver.budget, as_json
        self._out = np.empty(_OUT_BYTES, np.uint8)
        self._credit = _CREDIT
        tables.budget = deriver.budget
        settings = {
            at.ROOT: tables.option(deriver.root),
            at.ESCAPES: tables.escapes(_in_json if as_json else line_of),
            at.IS_JSON: as_json,
            at.MOST_STEPS: min(deriver.max_steps, 2**62),
            at.FIELDS_MOST_STEPS: min(deriver.field_expander.max_steps, 2**62),
            at.MOST_CHARACTERS: deriver.budget.limits.max_text,
        }
        tables.set(settings)
        for address, label in zip((at.ROOT_PREFIX, at.FIELDS_PREFIX), FIRST_STREAMS, strict=True):
            prefix = deriver.randomness.prefix(label)
            tables.set(dict(enumerate([len(prefix), *prefix], address)))

    def results(self, first: int, count: int, most_bytes: int) -> list[bytes]:
        """From number `first`, up to the first that the expander must make. Near a limit, it must make them all."""
        self._run(first, count)
        size, work = self._tables.cells[at.FINISHED_OUT : at.FINISHED_WORK + 1].tolist()
        results = self._framed(self._out[:size].tobytes())
        if work > self._budget.work_left or sum(map(len, results)) > most_bytes:
            self._credit = 0
            return []
        self._budget.spend(work)
        self._credit += work
        return results

    def _run(self, first: int, count: int) -> None:
        tables = self._tables
        tables.cells[at.FINISHED : at.FINISHED_WORK + 1] = 0
        while self._credit > 0 and tables.footprint < _MOST_TABLE_BYTES:
            try:
                try:
                    run_batch(tables.cells, tables.text, self._out, first, count)
                    break
                except Unknown:
                    self._credit -= _STEPS_AN_INTERRUPTION + tables.cells_in_use // _CELLS_A_STEP
                    tables.fill_in()
            except (NotForKernel, BocageError, TextTooLong):  # The expander raises an error again, in its turn.
                self._credit -= _STEPS_AN_INTERRUPTION
                break

    def _framed(self, written: bytes) -> list[bytes]:
        if not self._as_json:
            return written.split(b"\n")[:-1]
        pieces = written.split(bytes([at.SEPARATOR]))[:-1]
        pieces[::_PIECES] = [digest_of(essence).encode() for essence in pieces[::_PIECES]]
        return [_QUEST % quest for quest in zip(*[iter(pieces)] * _PIECES, strict=True)]


@contextmanager
def runner_for(deriver: Deriver, *, as_json: bool) -> Iterator[BatchRunner]:
    """The variant's tables are taken from it meanwhile, so that another thread makes its own."""
    kept = deriver.variant.batch_tables
    try:
        tables = kept.pop()
    except IndexError:
        tables = Tables(deriver.variant, deriver.budget)
    yield BatchRunner(deriver, tables, as_json=as_json)
    kept[:] = [tables] if tables.footprint < _MOST_TABLE_BYTES else []


def _in_json(text: str) -> bytes:
    return orjson.dumps(text)[1:-1]
