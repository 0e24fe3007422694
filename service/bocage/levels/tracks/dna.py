"""A track's DNA: `x y width` for each control point."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.levels.genomes import Genomes, Reals

FEWEST_POINTS, MOST_POINTS = 3, 1000
FURTHEST = 10_000
NARROWEST, WIDEST = 1, 100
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
    if "," in dna:
        raise InvalidField.named(field, "It has a comma. Put spaces between the numbers, as in `20 35.5 8`.")
    lines = [(number, line.split()) for number, line in enumerate(re.split(r"\r\n?|\n|/", dna), 1) if line.strip()]
    if len(lines) == 1 and len(words := lines[0][1]) % 3 == 0:
        lines = [(1, words[start : start + 3]) for start in range(0, len(words), 3)]
    for number, words in lines:
        if len(words) != 3:
            raise InvalidField.named(field, f"Line {number} must have 3 numbers, `x y width`, and has {len(words):,}.")
    if not FEWEST_POINTS <= len(lines) <= MOST_POINTS:
        message = f"A track has from {FEWEST_POINTS} to {MOST_POINTS:,} points, and this has {len(lines):,}."
        raise InvalidField.named(field, message)
    return np.array(
        [
            [_number(word, column, number, field, is_template) for word, column in zip(words, _COLUMNS, strict=True)]
            for number, words in lines
        ]
    )


def _number(word: str, column: str, line: int, field: str, is_template: bool) -> float:
    low, high = _COLUMNS[column]
    with suppress(ValueError):
        if low <= (number := float(word)) <= high:
            return number
    if is_template and len(word) == 1 and not word.isdigit():
        return np.nan
    message = f"Line {line}: `{column}` is `{excerpt(word)}`. It must be a number from {low:,} to {high:,}."
    raise InvalidField.named(field, message)
