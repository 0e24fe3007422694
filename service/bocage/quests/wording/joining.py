"""The formulas that put an alternative's pieces together."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from bocage.core.limits import LONGEST_TEXT
from bocage.language.expressions import Formula, Parameters
from bocage.language.values import NO_TAGS, phrase, symbols_of
from bocage.quests.wording.modifiers import TextTooLong

Part = str | int
"""Fixed text, or the register that holds some."""

UNDECIDED = (".", "'", "'s")
"""Whether a text that starts so `takes_a_space` depends on how it goes on."""

_CLOSING = (*".,;:!?)]}’”»…%", "'s")
_FEW_REGISTERS = 8


def template(parts: Sequence[Part]) -> Formula:
    """Quoted text, which is one terminal."""
    pattern = "".join(part.replace("%", "%%") if isinstance(part, str) else "%s" for part in parts)
    registers = [part for part in parts if isinstance(part, int)]
    if not registers:
        return lambda values, parameters: pattern % ()
    read = itemgetter(*registers)
    return _bounded(lambda values, parameters: pattern % read(values), registers)


def sequence(parts: Sequence[Part], separator: str | None) -> Formula:
    """Symbols, with a separator between them or else spaced as words are."""
    join: Callable[[list[str]], str] = spaced if separator is None else separator.join

    def joined(values: Any, parameters: Parameters) -> str:
        pieces = [piece for part in parts if (piece := values[part] if isinstance(part, int) else part)]
        if separator and len(separator) * len(pieces) > LONGEST_TEXT:
            raise TextTooLong
        symbols: list[str] = []
        for piece in pieces:
            symbols += symbols_of(piece)
        return phrase(join(pieces), NO_TAGS, symbols)

    return _bounded(joined, [part for part in parts if isinstance(part, int)])


def spaced(pieces: list[str]) -> str:
    joined = pieces[:1]
    for piece in pieces[1:]:
        if takes_a_space(piece) and not joined[-1][-1].isspace():
            joined.append(" ")
        joined.append(piece)
    return "".join(joined)


def takes_a_space(piece: str) -> bool:
    """Whether one goes before it. Closing marks take none, though `.5` and `'silly'` do."""
    closes = piece.startswith(_CLOSING) and not (piece[0] in ".'" and piece[1 + (piece[0] == "'") :][:1].isalnum())
    return not (closes or piece[0].isspace())


def _bounded(formula: Formula, registers: list[int]) -> Formula:
    """A few texts may be joined and then measured. Thousands of copies of a long one must be measured first."""
    if len(registers) <= _FEW_REGISTERS:
        return formula

    def measured(values: Any, parameters: Parameters) -> Any:
        if sum(len(values[register]) for register in registers) > LONGEST_TEXT:
            raise TextTooLong
        return formula(values, parameters)

    return measured
