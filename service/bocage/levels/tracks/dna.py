"""A track's DNA: `x y width` for each control point."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.levels.genomes import Genomes, Reals
from bocage.levels.mistakes import refuse_commas, word_mistake

FEWEST_POINTS, MOST_POINTS = 3, 1000
FURTHEST = 10_000
NARROWEST, WIDEST = 1, 100
_LINE, _WORD = re.compile(r"[^\r\n/]+"), re.compile(r"\S+")
_COLUMNS = {"x": (-FURTHEST, FURTHEST), "y": (-FURTHEST, FURTHEST), "width": (NARROWEST, WIDEST)}


@dataclass(frozen=True, eq=False)
class ControlPoints(Reals):
    """Breeding keeps within `low` and `high`. DNA that is read may lie beyond them."""

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        genomes = np.empty((len(dnas), self.length))
        for genes, dna in zip(genomes, dnas, strict=True):
            points = points_of(dna, field)
            if points.size != self.length:
                raise InvalidField.named(field, f"It has {len(points):,} points, and a level has {self.length // 3:,}.")
            genes[:] = points.ravel()
        return genomes


def points_of(dna: str, field: str, *, is_template: bool = False) -> Genomes:
    """A row for each point. What a template leaves free is NaN."""
    refuse_commas(dna, field, "20 35.5 8")
    lines = [words for line in _LINE.finditer(dna) if (words := [*_WORD.finditer(dna, *line.span())])]
    if len(lines) == 1 and len(words := lines[0]) % 3 == 0:
        lines = [words[start : start + 3] for start in range(0, len(words), 3)]
    for words in lines:
        if len(words) != 3:
            raise word_mistake(field, words[0], f"A point has 3 numbers, `x y width`, and this has {len(words):,}.")
    if not FEWEST_POINTS <= len(lines) <= MOST_POINTS:
        message = f"A track has from {FEWEST_POINTS} to {MOST_POINTS:,} points, and this has {len(lines):,}."
        raise InvalidField.named(field, message)
    return np.array([[_number(*pair, field, is_template) for pair in zip(row, _COLUMNS, strict=True)] for row in lines])


def _number(found: re.Match[str], column: str, field: str, is_template: bool) -> float:
    word, (low, high) = found[0], _COLUMNS[column]
    with suppress(ValueError):
        if low <= (number := float(word)) <= high:
            return number
    if is_template and len(word) == 1 and not word.isdigit():
        return np.nan
    raise word_mistake(field, found, f"`{column}` is `{excerpt(word)}`. It must be a number from {low:,} to {high:,}.")
