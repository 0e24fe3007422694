"""Reads symbols that are written together: `xAy` in letter notation, `PCCCR` in word notation."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from bocage.core.diagnostics import Place, correction, listing
from bocage.language import syntax
from bocage.language.document import Document
from bocage.language.report import Report
from bocage.language.symbols import EMPTY_WORDS, SymbolSplitter
from bocage.language.syntax import Piece, Word
from bocage.quests.rules.program import Notation

_LOOKS_LIKE_A_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z][a-z]*[aeiou][a-z]+|[A-Z][aeiou][a-z]")
_FIRST_NAME = re.compile(r"\w+")
_BRACKETED = re.compile(r"<([\w-]++)>")
_NAME_AMID_PUNCTUATION = re.compile(r"(?P<name>\w+(?:\.\w+)*)(?P<ending>[.!?;…]*|['’]s[.!?;]?)")


def guess_notation(document: Document) -> Notation:
    if document.tracery:
        return "tracery"
    if document.includes or any(len(rule.head.name) != 1 for rule in document.rules):
        return "words"
    alternatives = (alternative for rule in document.rules for alternative in rule.alternatives)
    worded = any(
        one.spaced or any(isinstance(piece, syntax.QuotedText) for piece in one.pieces) for one in alternatives
    )
    return "words" if worded else "letters"


class TextSymbolReader:
    """Cuts the words of one file into symbols."""

    def __init__(self, notation: Notation, guessed: bool, names: Collection[str], report: Report) -> None:
        self.reads_letters = notation == "letters"
        self._guessed = guessed
        self._names = names
        self._splitter = SymbolSplitter(names)
        self._initials = {name[:1] for name in names}
        self._are_all_letters = {len(name) for name in names if name} == {1}
        self._is_bnf = any(map(_BRACKETED.fullmatch, names))
        self._report = report
        self._doubted_line = 0

    def symbols(self, alternative: syntax.Alternative, values: Collection[str]) -> Iterator[Piece]:
        """`values` names the arguments and parameters. It may grow meanwhile, as an action binds its own."""
        if self.reads_letters and self._guessed:
            self._doubt_parentheses(alternative)
        for piece in alternative.pieces:
            if isinstance(piece, Word):
                yield from self._word(piece, values)
            elif isinstance(piece, syntax.Call) and piece.name not in self._names:
                yield from self._call(piece)
            elif self.reads_letters and (dotted := _dots_between_letters(piece, values)):
                yield from self._letter_run(dotted)
            else:
                yield piece

    def terminals(self, word: str, values: Collection[str]) -> Sequence[str]:
        """Those of a word in which there is plainly no name, and nothing to doubt; or else none."""
        if word in self._names or word in values or word in EMPTY_WORDS:
            return ()
        if self.reads_letters:
            return word if word.isalnum() and self._initials.isdisjoint(word) and "ε" not in word else ()
        if self._guessed and self._are_all_letters and not word.islower() and not self._initials.isdisjoint(word):
            return ()
        if word.isalnum():
            return () if word[0] in self._initials and word == word.upper() else (word,)
        first = _FIRST_NAME.match(word)
        return (word,) if first and "<" not in word and first[0] not in self._names and first[0] not in values else ()

    def _word(self, word: Word, values: Collection[str]) -> list[Piece]:
        if word.text in self._names or word.text in values:
            return [word]
        if word.text in EMPTY_WORDS:
            return []
        if self.reads_letters:
            self._doubt_letters(word)
            return self._letter_run(word)
        if word.text.isalnum() and self.terminals(word.text, ()):
            return [word]
        if word.text in ("(", ")"):
            hint = 'To group choices, give them a rule. A call has no space before its `(`. For text, write "(".'
            if word.text == "(" or not self._report.failed:
                self._report.error(word.at, "syntax", "Parentheses do not group symbols.", hint)
            return []
        if run := self._spelled_run(word) or self._bracketed_names(word):
            return run
        self._doubt_word(word)
        return self._name_with_more(word, values) or [word]

    def _call(self, call: syntax.Call) -> list[Piece]:
        """In `xA(3)` only the last symbol takes the arguments."""
        word = Word(call.name, call.at)
        run = self._letter_run(word) if self.reads_letters else self._spelled_run(word)
        if run and isinstance(last := run[-1], Word) and last.text in self._names:
            return [*run[:-1], replace(call, name=last.text, at=last.at)]
        return [call]

    def _letter_run(self, word: Word) -> list[Piece]:
        run = _placed(self._splitter.letters(word.text), word.at)
        return [
            one if one.text in self._names else syntax.QuotedText((one.text,), one.at)
            for one in run
            if one.text != "ε" or "ε" in self._names
        ]

    def _spelled_run(self, word: Word) -> list[Piece]:
        """The names that a word in capitals and digits spells; or none."""
        is_capitals = word.text.isalnum() and word.text == word.text.upper()
        return [*_placed(self._splitter.spelled(word.text), word.at)] if is_capitals else []

    def _bracketed_names(self, word: Word) -> list[Piece]:
        """In BNF, `<head><tail>` is two rules with nothing between them."""
        if "<" not in word.text:
            return []
        parts: list[syntax.TextPart] = []
        done = 0
        for found in _BRACKETED.finditer(word.text):
            at = word.at.shifted(found.start())
            if found[1] in self._names and found[0] not in self._names:
                hint = correction(
                    f'For the rule, write `{found[1]}`. For text, write "{found[0]}".', *found.group(0, 1)
                )
                self._report.error(at, "ambiguous", f"`{found[0]}` may be the rule `{found[1]}`, or text.", hint)
            elif self._is_bnf:
                parts += (word.text[done : found.start()], syntax.Hole(syntax.Name(found[0], at), (), at))
                done = found.end()
        return [syntax.QuotedText(tuple(filter(None, [*parts, word.text[done:]])), word.at)] if parts else []

    def _name_with_more(self, word: Word, values: Collection[str]) -> list[Piece]:
        """`giver.title`, `place.` and `hero's` are names with something after them, and not terminals."""
        found = _NAME_AMID_PUNCTUATION.fullmatch(word.text)
        name, *modifiers = found["name"].split(".") if found else [""]
        if not found or not (name in self._names or name in values):
            return []
        hole = syntax.Hole(syntax.Name(name, word.at), tuple(map(syntax.Modifier, modifiers)), word.at)
        first: Piece = syntax.QuotedText((hole,), word.at) if modifiers else Word(name, word.at)
        return [first, syntax.QuotedText((found["ending"],), word.at)] if found["ending"] else [first]

    def _doubt_parentheses(self, alternative: syntax.Alternative) -> None:
        """In letter notation a parenthesis is a letter, but one without its partner is more likely a slip."""
        marks = [piece for piece in alternative.pieces if isinstance(piece, Word) and piece.text in ("(", ")")]
        if len(marks) % 2 and marks[0].at.line != self._doubted_line:
            self._doubted_line = marks[0].at.line
            hint = "Give it its partner. If it is a letter of its own, add `notation: letters`."
            self._report.error(marks[0].at, "unclosed-bracket", f"This `{marks[0].text}` has no partner.", hint)

    def _doubt_letters(self, word: Word) -> None:
        rules = [letter for letter in word.text[:100] if letter in self._names]
        if self._guessed and rules and _LOOKS_LIKE_A_WORD.fullmatch(word.text):
            message = (
                f"`{word.text}` is read as letters, of which {listing(rules[:1])} is a rule. It could be one word."
            )
            hint = "For one word, add `notation: words` or put it in quotes. For letters, add `notation: letters`."
            self._report.warn(word.at, "doubtful-notation", message, hint)

    def _doubt_word(self, word: Word) -> None:
        if (
            not self._guessed
            or not self._are_all_letters
            or _LOOKS_LIKE_A_WORD.fullmatch(word.text)
            or word.text.islower()
        ):
            return
        if not word.text.isupper() and (rules := [letter for letter in word.text[:100] if letter in self._names]):
            message = (
                f"`{word.text}` is read as one word. It could be letters, of which {listing(rules[:1])} is a rule."
            )
            hint = "For letters, add `notation: letters`. For one word, add `notation: words`."
            self._report.warn(word.at, "doubtful-notation", message, hint)


def _dots_between_letters(piece: Piece, values: Collection[str]) -> Word | None:
    """In level DNA, `w..w` is four tiles and no range."""
    match piece:
        case syntax.NumberRange(syntax.Name(low), syntax.Name(high)) if low not in values and high not in values:
            return Word(f"{low}..{high}", piece.at)
    return None


def _placed(run: list[str], at: Place) -> Iterator[Word]:
    return map(Word, run, map(at.shifted, accumulate(map(len, run), initial=0)))
