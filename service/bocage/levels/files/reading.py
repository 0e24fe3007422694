"""The one way in for a level's text, from a request, a command or Python."""

import re
from collections.abc import Sequence

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.dungeons.mission.dna import is_dna
from bocage.language.source import normalise
from bocage.levels.files import plain, slc
from bocage.levels.files.editor_maps import format_of, maps_in, rows_in, tiles_of
from bocage.levels.files.entries import Entry, Line, titled
from bocage.levels.files.xsb import Notation
from bocage.levels.forts.pieces import KINDS
from bocage.levels.grid import scrollers
from bocage.levels.grid.legends import legend_of
from bocage.levels.problem import Problem, Setup
from bocage.levels.problems import kind_named

_MOST_LINES, _MOST_LISTED = 60_000, 10_000
_LETTERS_FOR_A_GENE = 25
_DIGITS = "0123456789"


def entries_in(problem: str, setup: Setup) -> list[Entry]:
    """The levels of `setup.sample`, and at least one. What is wrong with a level is for its problem to say."""
    kind, text = kind_named(problem), setup.sample or ""
    if problem == "custom" and not setup.options:
        return [Entry([Line(1, text)])]  # Any text is its DNA, as it stands.
    if format_of(text) and (tiles := tiles_of(kind)):
        maps = maps_in(text, setup.limits, setup.field)
        return [_entry_of(rows_in(each, tiles, setup.legend, setup.field), each.title) for each in maps]
    lines = _lines_of(text, setup)
    if problem == "sokoban":
        return _puzzles(kind, lines, setup)
    return titled(lines, _levels_in(kind, lines, setup) or [lines])


def chosen_entries(problem: str, setup: Setup, level: int | None, *, only_one: bool = True) -> dict[int, Entry]:
    """The level of that number, or else all of them, by their numbers in the file."""
    entries = dict(enumerate(entries_in(problem, setup), 1))
    if level and level > len(entries):
        message = f"It is {level:,}, and the file has {len(entries):,}."
    elif only_one and not level and len(entries) > 1:
        titles = listing(entry.title for entry in entries.values() if entry.title)
        lead = f"The file has {len(entries):,} levels{f': {titles}' if titles else ''}."
        message = f"{lead} Choose one by its number, from 1."
    else:
        return {level: entries[level]} if level else entries
    error, listed = InvalidField.named("level", message), list(entries.items())[:_MOST_LISTED]
    error.extra["levels"] = [{"level": at, "title": entry.title, "line": entry.rows[0].number} for at, entry in listed]
    raise error


def template_in(problem: str, setup: Setup, free: str) -> Entry:
    """`setup.sample` is one level, in which `free` is a tile too."""
    kind, lines = kind_named(problem), _lines_of(setup.sample or "", setup)
    if problem == "sokoban":
        return Entry(lines, decode=_notation(kind, setup).expanded)
    levels = _levels_in(kind, lines, setup, free)
    return Entry(levels[0] if len(levels) == 1 else lines)


def _entry_of(rows: Sequence[str], title: str) -> Entry:
    return Entry([Line(number, row) for number, row in enumerate(rows, 1)], title)


def _lines_of(text: str, setup: Setup) -> list[Line]:
    text = normalise(text).rstrip("\n")
    if (count := text.count("\n")) > _MOST_LINES:
        raise InvalidField.named(setup.field, f"It has {count:,} lines, and may have {_MOST_LINES:,}. Split the file.")
    lines = text.split("\n")
    setup.limits.require("max_cells", max(map(len, lines)) // _LETTERS_FOR_A_GENE, "A 25th of a line's length")
    return [Line(number, line) for number, line in enumerate(lines, 1)]


def _levels_in(kind: type[Problem], lines: Sequence[Line], setup: Setup, free: str = "") -> plain.Levels:
    tiles = "".join([*(tile.letter for tile in kind.tiles), *setup.legend, free])
    match kind.name:
        case "dungeon":
            starts = [letter for letter, role in {"@": "start", **setup.legend}.items() if role in ("start", "@")]
            return plain.grids(lines, tiles, "".join(starts))
        case "maze" | "connect":
            return plain.grids(lines, tiles)
        case "platformer":
            return plain.grids(lines, tiles + scrollers.START_MARKS)
        case "course":
            return plain.single_lines(lines, tiles)
        case "mission":
            return _missions(lines)
        case "sticks":
            return plain.single_lines(lines, _DIGITS + free)
        case "queens":
            return _boards(plain.single_lines(lines, _DIGITS + free))
        case "track":
            return plain.records(lines, lambda track: len(track.replace("/", " ").split()) >= 9)
        case "siege":
            return plain.records(lines, lambda fort: "target" in fort.lower(), list(KINDS))
        case "custom" if isinstance(alphabet := setup.options.get("alphabet"), str):
            return (plain.single_lines if setup.options.get("length") else plain.grids)(lines, alphabet + free)
    return []


def _missions(lines: Sequence[Line]) -> plain.Levels:
    """Each begins with its version, which the first may lack, and runs on over any lines that have actions."""
    levels: list[list[Line]] = []
    for line in lines:
        text = line.text.strip()
        if re.match(r"mission\d", text) or (not levels and is_dna(text)):
            levels.append([])
        elif not (levels and re.match(r"[^;#]*[(),]", text)):
            continue
        levels[-1].append(Line(line.number, text, line.column + line.text.index(text)))
    return levels


def _boards(levels: plain.Levels) -> plain.Levels:
    """One board of queens may run over several lines, which then name columns that they are too short to have."""
    lines = [re.findall(r"[0-9]{1,9}", row.text) for [row] in levels]
    if max((int(word) for words in lines for word in words), default=0) > max(map(len, lines), default=0):
        return [[row for [row] in levels]]
    return levels


def _puzzles(kind: type[Problem], lines: list[Line], setup: Setup) -> list[Entry]:
    notation, text = _notation(kind, setup), "\n".join(line.text for line in lines)
    if text.lstrip().startswith("<") and "<" not in setup.legend:
        entries = slc.entries_in(text, setup.field)
    else:
        entries = titled(lines, notation.puzzles(lines) or [lines])
    return [entry._replace(decode=notation.dna_of) for entry in entries]


def _notation(kind: type[Problem], setup: Setup) -> Notation:
    letters = {tile.role: tile.letter for tile in kind.tiles}
    standard = {tile.letter: letters[tile.role] for tile in legend_of(kind.tiles, setup.legend, "-_").tiles}
    return Notation(standard, setup.limits, setup.field)
