"""How a plant's bark and leaves look: the settings `bark:`, `leaf shape:` and the rest.

Each setting takes a list. The turtle's `'` moves on to the next entry, and the last one holds from there on.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from PIL import ImageColor

from bocage.core.diagnostics import Place, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.geometry.colour import Colour
from bocage.language.document import Setting
from bocage.language.report import Report

BarkStyle = Literal["smooth", "furrowed", "plated", "papery", "ringed"]
LeafShape = Literal["broad", "lobed", "toothed", "narrow", "needles", "frond", "blossom", "fruit"]
Cards = Literal["single", "crossed"]

MOST_ENTRIES = 8
LARGEST_SPRAY = 40

_Entry = TypeVar("_Entry")


class Bark(NamedTuple):
    style: BarkStyle = "smooth"
    colour: Colour = (110, 86, 62)


class Foliage(NamedTuple):
    shape: LeafShape = "broad"
    colour: Colour = (88, 138, 54)
    spray: int = 1
    """How many leaves one `leaf` stands for, along a twig."""
    cards: Cards = "single"


@dataclass(frozen=True)
class Appearance:
    """Each is indexed by how many times `'` has been passed."""

    barks: tuple[Bark, ...] = (Bark(),)
    foliages: tuple[Foliage, ...] = (Foliage(),)


class _Word(NamedTuple):
    text: str
    at: Place
    setting: str

    def refused(self, hint: str) -> InvalidGrammar:
        return InvalidGrammar.at(self.at, "bad-setting", f"`{self.setting}` cannot be `{excerpt(self.text)}`.", hint)


def _one_of(choices: Any) -> Callable[[_Word], str]:
    allowed = get_args(choices)

    def read(word: _Word) -> str:
        if word.text not in allowed:
            raise word.refused(f"{did_you_mean(word.text, allowed)} The choices are {listing(allowed)}.".strip())
        return word.text

    return read


def _colour(word: _Word) -> Colour:
    name = word.text.replace(" ", "")
    if name not in ImageColor.colormap and not re.fullmatch(r"#(?:[0-9a-f]{3}){1,2}", name):
        otherwise = "Write a colour as in CSS: `#588a36` or `olivedrab`."
        raise word.refused(did_you_mean(name, ImageColor.colormap, otherwise))
    red, green, blue = ImageColor.getrgb(name)[:3]
    return red, green, blue


def _spray(word: _Word) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", word.text) or not 1 <= int(word.text) <= LARGEST_SPRAY:
        raise word.refused(f"It is the number of leaves on one card, from 1 to {LARGEST_SPRAY}.")
    return int(word.text)


class _Meaning(NamedTuple):
    part: type
    field: str
    read: Callable[[_Word], object]


_MEANINGS = {
    "bark": _Meaning(Bark, "style", _one_of(BarkStyle)),
    "bark colour": _Meaning(Bark, "colour", _colour),
    "leaf shape": _Meaning(Foliage, "shape", _one_of(LeafShape)),
    "leaf colour": _Meaning(Foliage, "colour", _colour),
    "leaf spray": _Meaning(Foliage, "spray", _spray),
    "leaf cards": _Meaning(Foliage, "cards", _one_of(Cards)),
}
_MEANINGS |= {"bark color": _MEANINGS["bark colour"], "leaf color": _MEANINGS["leaf colour"]}

SETTING_NAMES = frozenset(_MEANINGS)


def read_appearance(settings: Sequence[Setting], report: Report) -> Appearance:
    """Reads those of the settings that are in `SETTING_NAMES`, and passes over the others."""
    lists: dict[type, dict[str, list[object]]] = {Bark: {}, Foliage: {}}
    seen: dict[_Meaning, Setting] = {}
    for setting in settings:
        if meaning := _MEANINGS.get(setting.name):
            with report.recovering():
                if (first := seen.setdefault(meaning, setting)) is not setting:
                    message = f"`{setting.name}` is already set, on line {first.at.line}."
                    raise InvalidGrammar.at(setting.at, "duplicate-setting", message, "Keep one of the two.")
                lists[meaning.part][meaning.field] = [meaning.read(word) for word in _words(setting)]
    return Appearance(_entries(Bark, lists[Bark]), _entries(Foliage, lists[Foliage]))


def _words(setting: Setting) -> Iterator[_Word]:
    value, start = setting.value, 0
    for number, piece in enumerate(value.masked.split(",")):
        word = value.cut(start, start + len(piece))
        start += len(piece) + 1
        if not word.masked:
            hint = "Give one, or several with commas between. A `#` with a space after it starts a comment."
            raise InvalidGrammar.at(word.place(), "bad-setting", f"`{setting.name}` lacks a value.", hint)
        if number == MOST_ENTRIES:
            message = f"`{setting.name}` takes {MOST_ENTRIES} entries at most."
            raise InvalidGrammar.at(word.place(), "bad-setting", message, "Each one is a material of the mesh.")
        yield _Word(word.written(0, len(word.masked)).strip('"“”').lower(), word.place(), setting.name)


def _entries(part: Callable[..., _Entry], lists: dict[str, list[object]]) -> tuple[_Entry, ...]:
    count = max(map(len, lists.values()), default=1)
    return tuple(
        part(**{field: values[min(index, len(values) - 1)] for field, values in lists.items()})
        for index in range(count)
    )
