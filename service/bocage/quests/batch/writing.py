"""Writes a result out: as a line of text, or as the pieces of a `Quest`'s JSON, which the runner puts in a frame."""

import numpy as np

from bocage.core.kernels import helper, inlined
from bocage.quests.batch import layout as at
from bocage.quests.batch.layout import NotForKernel
from bocage.quests.batch.memory import Bytes, Cells, cells_of, look_up
from bocage.quests.batch.texts import copy_text
from bocage.quests.rules.work import CHARACTERS_A_STEP, FEW_STEPS

_QUOTE, _COMMA, _OPEN, _CLOSE, _NEWLINE, _ZERO, _NINE = b'",[]\n09'
_LONGEST_ESCAPE = len(r"\u0000")
_OPENS_A_PICK = np.frombuffer(b'{"text":', np.uint8)


@helper
def write_line(cells: Cells, text: Bytes, out: Bytes, value: int) -> None:
    _escaped(cells, text, out, value)
    _put(cells, out, _NEWLINE)


@helper
def write_quest(cells: Cells, text: Bytes, out: Bytes, value: int, fields: int) -> None:
    """What its id is a hash of; its text; and the insides of its fields, symbols, picks and steps."""
    _identity(cells, text, out, cells[at.IDENTITY], value)
    _put(cells, out, at.SEPARATOR)
    _value(cells, text, out, value, 0, at.AS_STRING)
    _put(cells, out, at.SEPARATOR)
    _form(cells, text, out, cells[at.FIELDS_FORM], fields, at.AS_STRING)
    _put(cells, out, at.SEPARATOR)
    if cells[value + at.SYMBOLS]:
        for symbol in cells_of(cells, cells[value + at.SYMBOLS]):
            _comma(cells, out)
            _value(cells, text, out, cells[symbol], 0, at.AS_STRING)
    elif cells[value + at.CHARACTERS]:
        _value(cells, text, out, value, 0, at.AS_STRING)
    _put(cells, out, at.SEPARATOR)
    link = cells[at.FIRST_RULE]
    while link:
        rule, link = cells[link + at.SUBJECT], cells[link + at.NEXT]
        if cells[rule + at.LISTED_AS]:
            _picks(cells, text, out, rule, cells[rule + at.LISTED_AS], at.AS_PICK)
    _put(cells, out, at.SEPARATOR)
    _steps(cells, text, out, at.AS_PICK)
    _put(cells, out, at.SEPARATOR)


@inlined
def _identity(cells: Cells, text: Bytes, out: Bytes, identity: int, value: int) -> None:
    """As `id_of` has it: the picks of the identity's rules, or else the steps, or else the text."""
    start = cells[at.OUT_TOP]
    _put(cells, out, _OPEN)
    for rule in cells_of(cells, identity, 2):
        if cells[cells[rule] + at.STAMP] == cells[at.ATTEMPT]:
            _picks(cells, text, out, cells[rule], cells[rule + 1], at.AS_ESSENCE)
            _put(cells, out, _CLOSE)
    if cells[at.OUT_TOP] == start + 1:
        _steps(cells, text, out, at.AS_ESSENCE)
    if cells[at.OUT_TOP] > start + 1:
        _put(cells, out, _CLOSE)
    else:
        cells[at.OUT_TOP] = start
        _value(cells, text, out, value, 0, at.AS_STRING)


@helper
def _picks(cells: Cells, text: Bytes, out: Bytes, rule: int, heading: int, style: int) -> None:
    _comma(cells, out)
    _copy(cells, text, out, heading)
    link = cells[rule + at.FIRST_PICK]
    while link:
        _comma(cells, out)
        _value(cells, text, out, cells[link + at.SUBJECT], cells[link + at.DETAIL], style)
        link = cells[link + at.NEXT]
    _put(cells, out, _CLOSE)


@helper
def _steps(cells: Cells, text: Bytes, out: Bytes, style: int) -> None:
    link, count, characters = cells[at.FIRST_STEP], 0, 0
    while link:
        form = cells[cells[link + at.SUBJECT] + (at.FIRST if style == at.AS_PICK else at.SECOND)]
        _comma(cells, out)
        characters += _form(cells, text, out, form, cells[link + at.DETAIL], style)
        link, count = cells[link + at.NEXT], count + 1
    if style == at.AS_PICK and count > FEW_STEPS:
        cells[at.WORK] += characters // CHARACTERS_A_STEP


@helper
def _form(cells: Cells, text: Bytes, out: Bytes, form: int, registers: int, style: int) -> int:
    """The characters in the registers that it wrote."""
    characters, last = 0, form + cells[form]
    for part in range(form + 1, last, 2):
        _copy(cells, text, out, cells[part])
        register = registers + cells[part + 1]
        value = cells[register]
        characters += cells[value + at.CHARACTERS]
        may_be_a_number = cells[value + at.CHARACTERS] and _ZERO <= text[cells[value + at.END] - 1] <= _NINE
        if style == at.AS_PICK and may_be_a_number:
            _copy(cells, text, out, look_up(cells, text, cells[at.ARGUMENTS], register))
        else:
            _value(cells, text, out, value, cells[value + at.TAGS], style)
    _copy(cells, text, out, cells[last])
    return characters


@helper
def _value(cells: Cells, text: Bytes, out: Bytes, value: int, tags: int, style: int) -> None:
    if style == at.AS_PICK:
        for byte in _OPENS_A_PICK:
            _put(cells, out, int(np.int64(byte)))
    elif style == at.AS_ESSENCE:
        _put(cells, out, _OPEN)
    _put(cells, out, _QUOTE)
    _escaped(cells, text, out, value)
    _put(cells, out, _QUOTE)
    if style != at.AS_STRING:
        _copy(cells, text, out, cells[tags + style])


@helper
def _escaped(cells: Cells, text: Bytes, out: Bytes, value: int) -> None:
    escapes, top = cells[at.ESCAPES] + 1, cells[at.OUT_TOP]
    start, end = cells[value + at.START], cells[value + at.END]
    if top + _LONGEST_ESCAPE * (end - start) > len(out):
        raise NotForKernel
    for position in range(start, end):
        byte = text[np.uint64(position)]
        escape = cells[np.uint64(escapes + byte)]
        if escape:
            top = copy_text(cells, text, escape, out, top)
        else:
            out[np.uint64(top)], top = byte, top + 1
    cells[at.OUT_TOP] = top


@helper
def _copy(cells: Cells, text: Bytes, out: Bytes, value: int) -> None:
    cells[at.OUT_TOP] = copy_text(cells, text, value, out, cells[at.OUT_TOP])


@helper
def _comma(cells: Cells, out: Bytes) -> None:
    """Before any item but the first of its list or piece."""
    last = out[cells[at.OUT_TOP] - 1]
    if last != _OPEN and last != at.SEPARATOR:
        _put(cells, out, _COMMA)


@inlined
def _put(cells: Cells, out: Bytes, byte: int) -> None:
    if cells[at.OUT_TOP] == len(out):
        raise NotForKernel
    out[cells[at.OUT_TOP]] = byte
    cells[at.OUT_TOP] += 1
