"""A mission as one line of text: `mission1 room(hall) put(enemy, ghoul {level: 3}, 2) room(stairs) exit()`.

The first word is the version. It fixes both this notation and the tiles that a seed gives.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.dungeons.mission.steps import ACTIONS, Argument, Step, step_of
from bocage.language.source import Source, normalise
from bocage.language.syntax import Scalar, TagValue
from bocage.language.values import show

Item = TypeVar("Item")

VERSION = "mission1"

_WORD = re.compile(r"[\w.+-]+")
_BEGINNING = re.compile(r"(?:\s|#[^\n]*+)*+(?:mission\d|(?:room|style)\s*\()")
_TOKEN_TEXT = re.compile(r'#[^\n]*+|"(?:[^"\\\n]|\\.)*+"')
_TOKEN = re.compile(r'#[^\n]*+|"(?:[^"\\\n]|\\.)*+"|[“„][^“”\n]*+[”“]|[\w.+-]++|\S')


def write_dna(steps: Iterable[Step]) -> str:
    return " ".join([VERSION, *map(_written, steps)])


def is_dna(text: str) -> bool:
    """As opposed to a grammar, which has rules."""
    return bool(_BEGINNING.match(text)) and not any(
        arrow in _TOKEN_TEXT.sub("", text) for arrow in ("->", "→", "=>", "::=")
    )


def read_dna(text: str) -> list[Step]:
    """Takes it on several lines, with comments, and without its version, as people edit it."""
    return list(_Reader(Source(normalise(text))).steps())


def as_field_error(mistake: InvalidGrammar, field: str) -> InvalidField:
    """DNA that came in a field is no grammar. The places are in that field's text, unless a grammar wrote it."""
    diagnostics = [] if field == "grammar" else mistake.diagnostics
    return InvalidField(
        f"`{field}`: {mistake.detail}", diagnostics, errors=[{"field": field, "message": mistake.detail}]
    )


def _written(step: Step) -> str:
    unnamed = iter(ACTIONS[step.action].parameters)
    following, parts = next(unnamed, None), []
    for name, (text, tags) in step.arguments.items():
        part = _word(text)
        if tags:
            part += f" {{{', '.join(f'{_word(tag)}: {_tag(value)}' for tag, value in tags.items())}}}"
        parts.append(part if name == following else f"{_word(name)} = {part}")
        following = next(unnamed, None) if name == following else None
    return f"{step.action}({', '.join(parts)})"


def _word(text: str) -> str:
    return text if _WORD.fullmatch(text) else json.dumps(text, ensure_ascii=not text.isprintable())


def _tag(value: TagValue) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_tag, value))}]"
    if isinstance(value, str):  # In quotes, text that spells a number stays text.
        return _word(value) if Argument(value).value == value else json.dumps(value)
    return repr(value) if isinstance(value, float) else show(value)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        tokens = [(found[0], found.start()) for found in _TOKEN.finditer(source.text) if found[0][0] != "#"]
        self._unread = [("", len(source.text.rstrip()))] * 2 + tokens[::-1]

    def steps(self) -> Iterator[Step]:
        if re.fullmatch(r"mission\d+", self._next) and not self._took(VERSION):
            raise self._mistake(f"`{VERSION}`", "It may come from a later release.")
        while self._next:
            at, action = self._source.place(self._unread[-1][1]), self._text("an action")
            self._take("(")
            yield step_of(action, self._listed(self._argument, ")"), at)
            self._took(",")

    @property
    def _next(self) -> str:
        return self._unread[-1][0]

    def _argument(self) -> tuple[str | None, Argument]:
        name, text = None, self._text("an argument")
        if self._took("="):
            name, text = text, self._text("a value")
        return name, Argument(text, dict(self._listed(self._tag, "}")) if self._took("{") else {})

    def _tag(self) -> tuple[str, TagValue]:
        name = self._text("a tag")
        self._take(":")
        return name, self._listed(self._scalar, "]") if self._took("[") else self._scalar()

    def _scalar(self) -> Scalar:
        is_bare, text = _WORD.fullmatch(self._next), self._text("a value")
        return Argument(text).value if is_bare else text

    def _listed(self, item: Callable[[], Item], end: str) -> list[Item]:
        items = []
        while not self._took(end):
            items.append(item())
            if self._next != end and not self._took(","):
                raise self._mistake(f"`,` or `{end}`", "Put text of several words in double quotes.")
        return items

    def _text(self, wanted: str) -> str:
        text = self._next
        if len(text) > 1 and text[0] in '"“„':
            try:
                text = json.loads(text, strict=False).encode().decode() if text[0] == '"' else text[1:-1]
            except ValueError:
                raise self._mistake(wanted, "Its backslashes must be as in JSON.") from None
        elif not _WORD.fullmatch(text):
            raise self._mistake(wanted)
        self._unread.pop()
        return text

    def _took(self, token: str) -> bool:
        return self._next == token and bool(self._unread.pop())

    def _take(self, token: str) -> None:
        if not self._took(token):
            raise self._mistake(f"`{token}`")

    def _mistake(self, wanted: str, hint: str = "") -> InvalidGrammar:
        token, offset = self._unread[-1]
        found = f"it has `{excerpt(token)}`" if token else "it ends"
        hint = hint or "A mission is a list of actions: `room(hall) key(red) lock(red) room(tomb) exit()`."
        return InvalidGrammar.at(self._source.place(offset), "syntax", f"Here {found}, where {wanted} is wanted.", hint)
