"""Reads symbols that are written together: `F1F1` in letter notation, `FF` in word notation."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal, TypeVar

from bocage.core.diagnostics import Place, excerpt, listing
from bocage.language.growth.syntax import GrowthDocument, Module, Pattern, Production
from bocage.language.report import Report
from bocage.language.symbols import EMPTY_WORDS, SymbolSplitter

Notation = Literal["letters", "words"]
Written = TypeVar("Written", Module, Pattern)

_LOOKS_LIKE_A_WORD = re.compile(r"[A-Za-z]?[a-z]*[aeiou][a-z]+|[A-Z]+[AEIOU][A-Z]{2,}")
_LONGEST_WORD = 40


def guess_notation(document: GrowthDocument) -> Notation:
    short_names = all(len(production.head.subject.name) == 1 for production in document.productions)
    return "letters" if short_names and not document.includes else "words"


class GrowthSymbolReader:
    """Cuts the words of one file into symbols."""

    def __init__(self, notation: Notation, guessed: bool, names: Collection[str], report: Report) -> None:
        self._letters = notation == "letters"
        self._guessed = guessed
        self._names = names
        self._splitter = SymbolSplitter(names)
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
                at = at.shifted(len(name))
            symbols += (replace(word, name=name, at=at) for name in names[-1:])
        return tuple(symbol for symbol in symbols if symbol.name in self._names or symbol.name != "ε")

    def _split(self, word: str, at: Place) -> list[str]:
        if word in self._names:
            return [word]
        if word in EMPTY_WORDS:
            return []
        if self._letters:
            return self._letter_run(word, at)
        run = self._splitter.spelled(word)
        if run and word != word.upper():
            if self._guessed:
                message = f"`{excerpt(word)}` is read as one word. It could be {listing(run)}."
                hint = "Put spaces between the symbols, or add `notation: words` to keep the one word."
                self._report.warn(at, "doubtful-notation", message, hint)
            return [word]
        return run or [word]

    def _letter_run(self, word: str, at: Place) -> list[str]:
        run = self._splitter.letters(word)
        strangers = {name for name in run if name not in self._names}
        if self._guessed and len(strangers) > 1 and len(word) < _LONGEST_WORD and _LOOKS_LIKE_A_WORD.fullmatch(word):
            otherwise = "For one word, give it a rule or add `notation: words`. For letters, add `notation: letters`."
            hint = self._report.suggest(word, [name for name in self._names if len(name) > 2], otherwise)
            self._report.warn(at, "doubtful-notation", f"`{word}` is read as letters. It could be one word.", hint)
        return run
