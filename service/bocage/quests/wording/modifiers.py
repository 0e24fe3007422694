"""The modifiers, which are Tracery's: `{foe.a.capitalize}`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bocage.core.diagnostics import Place
from bocage.core.limits import LONGEST_TEXT
from bocage.language.expressions import Formula, Parameters, as_number
from bocage.language.values import show, tags_of
from bocage.quests.wording import english

Change = Callable[[str], str]

COUNTED = "counted"
ENGLISH_ONLY = ("a", "s", "firstS", "ed")

_MOST_REMEMBERED = 2048
_LONGEST_REMEMBERED = 80


class TextTooLong(Exception):
    """A text would be longer than any limit allows. It is raised before the text is built."""


@dataclass
class Irregulars:
    """The designer's own forms, by the lower-case word."""

    plural: dict[str, str] = field(default_factory=dict)
    past: dict[str, str] = field(default_factory=dict)
    article: dict[str, str] = field(default_factory=dict)


class _Remembered(dict[str, str]):
    def __init__(self, change: Change) -> None:
        self._change = change

    def __missing__(self, text: str) -> str:
        changed = self._change(str(text))
        if len(text) <= _LONGEST_REMEMBERED:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[str(text)] = changed
        return changed


def modifiers(own: Irregulars) -> dict[str, Change]:
    """One grammar's modifiers that take no arguments."""
    return {
        "a": _Remembered(lambda text: english.with_article(text, own.article)).__getitem__,
        "s": _Remembered(lambda text: english.plural(text, own.plural)).__getitem__,
        "firstS": _Remembered(lambda text: english.plural_first(text, own.plural)).__getitem__,
        "ed": _Remembered(lambda text: english.past(text, own.past)).__getitem__,
        "capitalize": english.capitalize,
        "capitalizeAll": _Remembered(english.capitalize_all).__getitem__,
        "uppercase": str.upper,
        "lowercase": str.lower,
        "inQuotes": '"{}"'.format,
        "comma": lambda text: str(text) if text.endswith((",", ".", "?", "!")) else text + ",",
        "beeSpeak": lambda text: re.sub("s", "zzz", str(text), count=1),
    }


def counted(source: int, count: Formula, plural: Change, at: Place) -> Formula:
    """The English noun in a register, in the form that goes with a number."""

    def form(registers: Any, parameters: Parameters) -> str:
        noun, tags = str(show(registers[source])), tags_of(registers[source]).values
        if abs(as_number(count(registers, parameters), at)) == 1:
            return show(tags.get("one", noun))
        return show(tags.get("other") or tags.get("s") or plural(noun))

    return form


def replacing(old: str, new: str) -> Change:
    def replace(text: str) -> str:
        if len(text) + text.count(old) * (len(new) - len(old)) > LONGEST_TEXT:
            raise TextTooLong
        return text.replace(old, new)

    return replace
