"""How the commands write levels as text. `bocage.levels.files` reads that back."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bocage.core.errors import BocageError, InvalidField
from bocage.jobs.schemas.levels.common import Level
from bocage.language.source import decode, normalise

_ONE_A_LINE = ("queens", "course", "sticks", "custom")
"""Other levels have an empty line between them."""


def text_of(level: Level) -> str:
    return level.get("xsb", level["dna"])


def join(texts: Sequence[str], problem: str) -> str:
    is_one_line = problem in _ONE_A_LINE and "\n" not in texts[0]
    return ("\n" if is_one_line else "\n\n").join(texts) + "\n"


def with_rows_replaced(file: bytes, numbers: Sequence[int], level: str) -> bytes:
    """The file's other levels, its titles and its line ends stay. `numbers` are those of the level's lines."""
    text = decode(file)
    lines = dict(enumerate(normalise(text).split("\n"), 1))
    for number in numbers[1:]:
        del lines[number]
    lines[numbers[0]] = level.rstrip("\n")
    written = "\n".join(lines.values()).replace("\n", "\r\n" if "\r\n" in text else "\n")
    return codecs.BOM_UTF8 * file.startswith(codecs.BOM_UTF8) + written.encode()


def model_in(file: bytes) -> str:
    """The file is a model, or the JSON of the answer that has one."""
    text = decode(file)
    return found[1] if (found := re.search(r'"model"\s*:\s*"([^"]*)"', text)) else text


@contextmanager
def examples_named(files: Sequence[Path]) -> Iterator[None]:
    """An error names an example by its file, and not by its number."""
    try:
        yield
    except BocageError as error:
        named = re.sub(r"`examples\.(\d+)`", lambda found: f"`{files[int(found[1])]}`", error.detail)
        raise type(error)(named) from None


@contextmanager
def level_as_a_flag() -> Iterator[None]:
    try:
        yield
    except InvalidField as error:
        if "levels" not in error.extra:
            raise
        raise InvalidField.named("--level", error.extra["errors"][0]["message"]) from None
