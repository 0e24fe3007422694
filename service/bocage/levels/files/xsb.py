"""Reads Sokoban puzzles as such files are found (`.xsb`, `.sok`): with titles, comments, run lengths and decoration."""

import re
from collections.abc import Iterable, Mapping, Sequence

from bocage.core.limits import Limits
from bocage.levels.files.enclosure import is_open, outside_of
from bocage.levels.files.entries import Line, indent_of, runs_of
from bocage.levels.genomes import not_a_tile
from bocage.levels.mistakes import place_at, tile_mistake

_SIGNS = "0123456789()|/"
_NO_TILES, _NO_SIGNS = str.maketrans("", "", "#@+$*. "), str.maketrans("", "", f"{_SIGNS}pPbB")
_BANNER = re.compile(r"(?:[#*\s\d|]|[^\W\d]{3,}+)*+")
_SOK_LETTERS = str.maketrans("pPbB", "@+$*")
_WORD = re.compile(r"[^\W\d_pPbB]{2}|[^\W\d_]{2}(?<![pPbB]{2})")
_NUMBERING = re.compile(r"#\s*+\d++[\s.):]*+|[^#@+$*\d]*+\d[^#@+$*]*+")
_NOTES = re.compile(r"\s*comment([-_ ]?end)?\s*:(.*)", re.IGNORECASE)
_RUN = re.compile(r"(\d{1,5})(?:\(([^()\d]*)\)|([^\d()\n|/]))")
_SPELT_OUT = re.compile(r"([^\d()\n|/])\1\1")
_WALL_RUN = re.compile(r"(?:^|[\n|/])\d+#(?:$|[\n|/])")
_DEEPEST_GROUP = 8


class Notation:
    """`standard` has XSB's own letter for each letter of the game's."""

    def __init__(self, standard: Mapping[str, str], limits: Limits, field: str) -> None:
        self._letters, self._limits, self._field = "".join(standard), limits, field
        self._wall = next(iter(standard))
        self._standard = str.maketrans({"\xa0": " "} | dict(standard))
        self._has_runs = set(standard).isdisjoint("0123456789|")

    def puzzles(self, lines: Sequence[Line]) -> list[list[Line]]:
        texts = [self._plain(line.text) for line in _without_notes(lines)]
        padded = ["", *texts, ""]
        are_rows = [_is_row(*three) for three in zip(padded, texts, padded[2:], strict=False)]
        rows = [line._replace(text=line.text[: len(text)]) for line, text in zip(lines, texts, strict=True)]
        runs = runs_of(rows, lambda row: are_rows[row.number - 1])
        parts = [part for run in runs for part in self._parted(run)]
        puzzles = [part for part in parts if not _BANNER.fullmatch(self._text_of(part))]
        whole = [row for part in parts for row in part]
        if len(parts) > 1 and self._is_cut_in_two(puzzles, whole):
            return [whole]
        return puzzles or parts

    def dna_of(self, text: str) -> str:
        """A board whose player can come to its edge is DNA as it is bred, and its spaces are all floor."""
        self._require_room(len(text))
        if set("@+").isdisjoint(self._plain(text)) and set("pPbB").isdisjoint(self._letters):
            text = text.translate(_SOK_LETTERS) if re.search("[pP]", text) else text
        text = text.replace("\xa0", " ")
        self._refuse_other_letters(text)
        rows = re.split("\n" if "/" in self._letters else "[\n/]", self.expanded(text))
        if is_open([*map(self._plain, rows)]):
            return "\n".join(rows)
        rows = [row.rstrip(" ") if " " in self._letters else row for row in rows]
        indent = len(indent_of([*map(self._plain, rows)]))
        rows = [row[indent:] for row in rows]
        self._limits.require("max_cells", len(rows) * max(map(len, rows)), "The number of cells")
        outside = outside_of([*map(self._plain, rows)])
        return "\n".join(
            "".join(self._wall if (x, y) in outside else letter for x, letter in enumerate(row))
            for y, row in enumerate(rows)
        )

    def expanded(self, text: str) -> str:
        """`3#` is `###`, `2(#-)` is `#-#-`, and `|` ends a row."""
        self._require_room(len(text))
        if not self._has_runs:
            return text
        if (run := _RUN.search(text)) and _SPELT_OUT.search(text) and not _WALL_RUN.search(text):
            message = (
                f"`{run[1]}` is not a tile, and the rest of the level is written out in full. If it is a run length, "
                "write every run so, as `3#` for `###`, or none."
            )
            raise self._mistake(text, run.start(), message)
        written, size = text, len(text)

        def repeated(run: re.Match[str]) -> str:
            nonlocal size
            size += int(run[1]) * len(run[2] or run[3] or "")
            self._require_room(size)
            return (run[2] or run[3] or "") * int(run[1])

        for _ in range(_DEEPEST_GROUP):
            text = _RUN.sub(repeated, text)
        if (left := re.search(r"[\d()]", text)) and left[0] not in self._letters:
            raise self._mistake(written, written.rindex(left[0]), f"`{left[0]}` has no tile or group to repeat.")
        return text.replace("|", "\n").rstrip("\n")

    def _parted(self, run: list[Line]) -> list[list[Line]]:
        """Between walled puzzles, a line of spaces or dashes is no row."""
        texts = [self._plain(row.text) for row in run]
        if len(run) > 1 and all("|" in text and re.search("[@+]", text) for text in texts):
            return [[row] for row in run]
        parts = runs_of(run, lambda row: re.search(r"[^-_\s]", self._plain(row.text)))
        if parts != [run] and self._is_small(run) and is_open(texts):
            has_one_player = len(re.findall("[@+]", "".join(texts))) == 1
            if len(set(map(len, texts))) == 1 or (has_one_player and is_open([*filter(str.strip, texts)])):
                return [run]
        return [_without_tabs(part) for part in parts]

    def _is_cut_in_two(self, puzzles: list[list[Line]], whole: list[Line]) -> bool:
        """By a stray empty line: the one player's part is open, and the parts together are not."""
        with_players = [part for part in puzzles if re.search("[@+]", self._text_of(part))]
        if len(with_players) != 1 or not self._is_small(whole):
            return False
        return is_open(self._text_of(with_players[0]).split("\n")) and not is_open(self._text_of(whole).split("\n"))

    def _require_room(self, letters: int) -> None:
        self._limits.require("max_cells", letters // 3, f"A third of the length of `{self._field}`")

    def _is_small(self, rows: list[Line]) -> bool:
        return sum(len(row.text) for row in rows) <= 3 * self._limits.max_cells

    def _plain(self, text: str) -> str:
        """In XSB's letters, without its comment."""
        body, mark, _ = text.translate(self._standard).partition(";")
        return body.rstrip() if mark else body

    def _text_of(self, rows: Iterable[Line]) -> str:
        return "\n".join(self._plain(row.text) for row in rows)

    def _refuse_other_letters(self, text: str) -> None:
        allowed = self._letters + "\n/" + _SIGNS * self._has_runs
        if wrong := re.search(f"[^{re.escape(allowed)}]", text):
            raise self._mistake(text, wrong.start(), not_a_tile(wrong[0], self._letters))

    def _mistake(self, text: str, offset: int, message: str) -> Exception:
        *above, row = re.split("[\n|/]", text[:offset])
        return tile_mistake(self._field, place_at(text, offset - len(row)), len(above) + 1, len(row) + 1, message)


def _without_notes(lines: Sequence[Line]) -> list[Line]:
    """From `Comment:` to `Comment-End:` is text, even where it looks like a puzzle."""
    kept, start = list(lines), None
    for at, line in enumerate(lines):
        if not (mark := _NOTES.match(line.text)):
            continue
        if not mark[1]:
            start = at
        elif start is not None:
            kept[start:at], start = [Line(0, "")] * (at - start), None
    return kept


def _without_tabs(rows: list[Line]) -> list[Line]:
    indent = len(indent_of([row.text for row in rows], "\t"))
    return [Line(row.number, re.sub(r"\t\s*$", "", row.text[indent:]), row.column + indent) for row in rows]


def _is_row(above: str, text: str, below: str) -> bool:
    """A row with a slip in it is still one. Taken for a title, it would cut its puzzle in two."""
    if not (bare := text.strip()):
        return bool(text)
    if _WORD.search(bare):
        is_between = all(re.fullmatch(r"\s*[#*].*[#*]\s*", line) for line in (above, below))
        return bare[0] == bare[-1] == "#" and (is_between or " " not in bare)
    if _NUMBERING.fullmatch(bare) and not (bare[0] == "#" and "#" in above and "#" in below):
        return False
    others = bare.translate(_NO_TILES)
    return len(bare) - len(others) >= max(len(others.translate(_NO_SIGNS)), 1)
