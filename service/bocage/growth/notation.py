"""Reads symbols that are written together: `F1F1` in letter notation, `FF` in word notation."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal, TypeVar

from bocage.core.diagnostics import Place, excerpt, listing
from bocage.language.growth_syntax import GrowthDocument, Module, Pattern, Production
from bocage.language.report import Report

Notation = Literal["letters", "words"]
Written = TypeVar("Written", Module, Pattern)

_EMPTY_WORDS = ("nil", "Nil", "NIL", "ε")
_LOOKS_LIKE_A_WORD = re.compile(r"[A-Za-z]?[a-z]*[aeiou][a-z]+|[A-Z]+[AEIOU][A-Z]{2,}")
_LONGEST_WORD = 40


def guess_notation(document: GrowthDocument) -> Notation:
    short_names = all(len(production.head.subject.name) == 1 for production in document.productions)
    return "letters" if short_names and not document.includes else "words"


class SymbolReader:
    """Cuts the words of one file into symbols."""

    def __init__(self, notation: Notation, guessed: bool, names: Collection[str], report: Report) -> None:
        self._letters = notation == "letters"
        self._guessed = guessed
        self._names = names
        self._lengths = sorted({len(name) for name in names}, reverse=True)
        self._report = report

    def production(self, written: Production) -> Production:
        head = replace(written.head, left=self.symbols(written.head.left), right=self.symbols(written.head.right))
        alternatives = (replace(one, modules=self.symbols(one.modules)) for one in written.alternatives)
        return replace(written, head=head, alternatives=tuple(alternatives))

    def symbols(self, words: Iterable[Written]) -> tuple[Written, ...]:
        """In `FA(3)` only the last symbol has the arguments."""
        symbols: list[Written] = []
        for word in words:
            names, at = self._split(word.name, word.at), word.at
            for name in names[:-1]:
                symbols.append(type(word)(name, at))
                at = at if at.within else at._replace(column=at.column + len(name))
            symbols += (replace(word, name=name, at=at) for name in names[-1:])
        return tuple(symbol for symbol in symbols if symbol.name in self._names or symbol.name != "ε")

    def _split(self, word: str, at: Place) -> list[str]:
        if word in self._names:
            return [word]
        if word in _EMPTY_WORDS:
            return []
        if self._letters:
            return self._letter_run(word, at)
        run = self._spelled_run(word)
        if run and word != word.upper():
            if self._guessed:
                message = f"`{excerpt(word)}` is read as one word. It could be {listing(run)}."
                hint = "Put spaces between the symbols, or add `notation: words` to keep the one word."
                self._report.warn(at, "doubtful-notation", message, hint)
            return [word]
        return run or [word]

    def _letter_run(self, word: str, at: Place) -> list[str]:
        run, start = [], 0
        while start < len(word):
            length = next((n for n in self._lengths if word[start : start + n] in self._names), 1)
            run.append(word[start : start + length])
            start += length
        strangers = {name for name in run if name not in self._names}
        if self._guessed and len(strangers) > 1 and len(word) < _LONGEST_WORD and _LOOKS_LIKE_A_WORD.fullmatch(word):
            otherwise = "For one word, give it a rule or add `notation: words`. For letters, add `notation: letters`."
            hint = self._report.suggest(word, [name for name in self._names if len(name) > 2], otherwise)
            self._report.warn(at, "doubtful-notation", f"`{word}` is read as letters. It could be one word.", hint)
        return run

    def _spelled_run(self, word: str) -> list[str]:
        """The names that a word spells, the longest first; or none."""
        next_start = {len(word): len(word)}
        for start in reversed(range(len(word))):
            ends = (start + n for n in self._lengths if start + n in next_start)
            if end := next((end for end in ends if word[start:end] in self._names), None):
                next_start[start] = end
        run, start = [], 0
        while start in next_start and start < len(word):
            run.append(word[start : next_start[start]])
            start = next_start[start]
        return run
