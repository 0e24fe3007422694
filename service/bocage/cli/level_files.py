"""How one file holds several levels. What `join` writes, `split` reads back."""

import re
from collections.abc import Callable, Sequence

_ONE_A_LINE = ("queens", "course", "sticks")
"""Other levels have an empty line between them."""

_PARAGRAPH = re.compile(r"^(?:.*\S.*\n?)+", re.MULTILINE)


def join(dnas: Sequence[str], problem: str) -> str:
    is_one_line = problem in (*_ONE_A_LINE, "custom") and "\n" not in dnas[0]
    return ("\n" if is_one_line else "\n\n").join(dnas) + "\n"


def split(text: str, problem: str) -> list[str]:
    """At least one level. Whatever is wrong with it is for the problem to say."""
    text = re.sub(r"\r\r?\n|\r", "\n", text).rstrip("\x1a")
    if problem == "sokoban":
        return _puzzles(text) or [text]
    if problem in _ONE_A_LINE:
        return _lines(text, problem) or [text]
    if problem in _IS_WHOLE:
        return _paragraphs(text, _IS_WHOLE[problem]) or [text]
    return re.split(r"\n{2,}", text.strip("\n"))


def _puzzles(text: str) -> list[str]:
    """Sokoban's DNA need have no walls round it, so a file is a collection only if it is more than one board."""
    from bocage.levels.xsb import is_collection, read_collection  # The other commands start faster without numpy.

    return read_collection(text) if is_collection(text) else []


def _lines(text: str, problem: str) -> list[str]:
    """A course's legend may make a tile of a space."""
    lines = [line for line in text.splitlines() if (line if problem == "course" else line.strip())]
    is_one_column = problem == "queens" and all(line.strip().isdecimal() for line in lines)
    return [] if is_one_column else lines


def _paragraphs(text: str, is_whole: Callable[[str], bool]) -> list[str]:
    """These levels may have empty lines of their own, so a file is several only if each paragraph is a whole level.

    Each keeps its line in the file, which is where a mistake is then said to be.
    """
    found = [one for one in _PARAGRAPH.finditer(text) if _uncommented(one[0]).strip()]
    if len(found) < 2 or not all(is_whole(_uncommented(one[0])) for one in found):
        return []
    return ["\n" * text.count("\n", 0, one.start()) + one[0] for one in found]


def _uncommented(text: str) -> str:
    return re.sub("#.*", "", text)


_IS_WHOLE: dict[str, Callable[[str], bool]] = {
    "siege": lambda fort: "target" in fort.lower(),
    "track": lambda track: len(track.replace("/", " ").split()) >= 9,
}
