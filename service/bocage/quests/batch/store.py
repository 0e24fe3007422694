"""Python's side of the kernel's memory: it puts records and values there, and fills in the tables."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import orjson

from bocage.language.values import NO_TAGS, Tags, phrase, show, tags_of
from bocage.quests.batch import layout as at
from bocage.quests.binding.slots import Unfinished
from bocage.quests.wording.joining import UNDECIDED, takes_a_space

Answer = Callable[[int], int]
"""Gives a table's entry, from the address of the registers that it reads."""

_BUCKETS = 1 << 14
_ROOM = 1 << 17
"""Cells, and bytes of text, that one result may take."""
_BYTES_AN_OBJECT = 400


class Store:
    def __init__(self, merge: Callable[[Tags, Tags], Tags]) -> None:
        self.cells = np.zeros(2 * _ROOM, np.int64)
        self.text = np.zeros(2 * _ROOM, np.uint8)
        self._merge = merge
        self._top, self._text_top = at.HEADER_SIZE, 0
        self._answers: dict[int, Answer] = {}
        self._addresses: dict[Any, int] = {}
        self._objects: dict[int, Any] = {}
        self._addresses[NO_TAGS] = untagged = self.record(0, 0, 0, 0)  # Its own JSON is text with no tags.
        self.set(dict(enumerate(self._fields_of(NO_TAGS), untagged)))
        self.set({at.BUCKETS: self.list([0] * _BUCKETS), at.EMPTY: self.value(""), at.SPACE: self.value(" ")})

    @property
    def footprint(self) -> int:
        return self.cells.nbytes + self.text.nbytes + (len(self._objects) + len(self._answers)) * _BYTES_AN_OBJECT

    @property
    def cells_in_use(self) -> int:
        """By the result at hand."""
        return self.cells.item(at.TOP) - self._top

    def set(self, contents: dict[int, int]) -> None:
        for address, content in contents.items():
            self.cells[address] = content

    def record(self, *fields: int) -> int:
        address, self._top = self._top, self._top + len(fields)
        if self._top + _ROOM > len(self.cells):
            self.cells = np.pad(self.cells, (0, self._top))
        self.cells[address : self._top] = fields
        self.cells[at.FLOOR] = self._top
        return address

    def list(self, items: Iterable[int]) -> int:
        listed = [*items]
        return self.record(len(listed), *listed)

    def table(self, answer: Answer, reads: Iterable[tuple[int, int]] = ()) -> int:
        address = self.record(0, self.list(item for read in reads for item in read))
        self._answers[address] = answer
        return address

    def fill_in(self) -> None:
        """Gives the entry that the kernel has just asked for."""
        table, registers, bucket = self.cells[at.ASKED : at.ASKED_BUCKET + 1].tolist()
        key = self._items(self.cells.item(at.TOP))
        answer = self._answers[table](registers)
        if key == [table]:
            self.cells[table + at.ONLY_ANSWER] = answer
        else:
            entry = self.record(self.cells.item(bucket), answer, len(key), *key)
            self.cells[bucket] = entry

    def value(self, value: Any) -> int:
        symbols = tuple(getattr(value, "symbols", None) or ())
        key = (type(value), repr(value), tags_of(value), symbols)
        if key not in self._addresses:
            shown = show(value)
            fields = (len(shown), self.tags(tags_of(value)), self.list(map(self.value, symbols)) if symbols else 0)
            self._addresses[key] = address = self.record(*self._written(shown.encode()), *fields, _flags(value))
            self._objects[address] = value
        return self._addresses[key]

    def json(self, value: Any, before: str = "", after: str = "") -> int:
        return self.value(before + orjson.dumps(value).decode() + after)

    def tags(self, tags: Tags) -> int:
        if tags not in self._addresses:
            self._addresses[tags] = address = self.record(*self._fields_of(tags))
            self._objects[address] = tags
        return self._addresses[tags]

    def read(self, cell: int) -> Any:
        """The value that a register or a slot holds. Read all before adding any, which overwrites the kernel's own."""
        return self._value_at(self.cells.item(cell))

    def _value_at(self, address: int) -> Any:
        if address < self._top:
            return self._objects[address]
        start, end, _, tags, symbols, _ = self.cells[address : address + at.VALUE_SIZE].tolist()
        terminals = [str(self._value_at(symbol)) for symbol in self._items(symbols)] if symbols else None
        return phrase(self.text[start:end].tobytes().decode(), self._objects.get(tags, NO_TAGS), terminals)

    def _items(self, address: int) -> Sequence[int]:
        items: Sequence[int] = self.cells[address + 1 : address + 1 + self.cells.item(address)].tolist()
        return items

    def _fields_of(self, tags: Tags) -> tuple[int, ...]:
        as_pick, as_essence = self.json(tags.values, ',"tags":', "}"), self.json(tags.values.get("id"), ",", "]")
        return as_pick, as_essence, bool(tags.values), self.table(partial(self._merged, tags), [(0, at.ITS_TAGS)])

    def _merged(self, outer: Tags, register: int) -> int:
        return self.tags(self._merge(outer, tags_of(self.read(register))))

    def _written(self, encoded: bytes) -> tuple[int, int]:
        start, self._text_top = self._text_top, self._text_top + len(encoded)
        if self._text_top + _ROOM > len(self.text):
            self.text = np.pad(self.text, (0, self._text_top))
        self.text.data[start : self._text_top] = encoded
        self.cells[at.TEXT_FLOOR] = self._text_top
        return start, self._text_top


def _flags(value: Any) -> int:
    if not isinstance(value, str):
        return at.NOT_TEXT
    if not value:
        return at.UNFINISHED * (type(value) is Unfinished)
    spacing = at.TAKES_A_SPACE * takes_a_space(value) | at.ENDS_IN_SPACE * value[-1].isspace()
    return spacing | at.UNDECIDED * (value in UNDECIDED)
