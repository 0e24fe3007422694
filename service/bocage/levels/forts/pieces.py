"""A fort's DNA: `kind x y w h` for each piece. `x` and `y` are its centre, in metres, and the ground is at `y` = 0."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.levels.genomes import Genome, Genomes, Kind, padded
from bocage.levels.mistakes import word_mistake

BLOCK, STONE, ROOF, TARGET = 1, 2, 3, 4
KINDS = {"block": BLOCK, "stone": STONE, "roof": ROOF, "target": TARGET}
MOST_PIECES = 200
FURTHEST = 500
SNUG = 0.02
"""Pieces that overlap by less than this only touch."""

_NAMES = {kind: name for name, kind in KINDS.items()}
_BOUNDS = {"x": (-FURTHEST, FURTHEST), "y": (-FURTHEST, FURTHEST), "w": (0.1, 50), "h": (0.1, 50)}
_LINE, _WORD = re.compile(r"#[^\r\n]*|[^\r\n/#]+"), re.compile(r"\S+")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Piece(NamedTuple):
    kind: int
    x: float
    y: float
    w: float
    h: float

    @property
    def left(self) -> float:
        return self.x - self.w / 2

    @property
    def right(self) -> float:
        return self.x + self.w / 2

    @property
    def bottom(self) -> float:
        return self.y - self.h / 2

    @property
    def top(self) -> float:
        return self.y + self.h / 2

    @property
    def outline(self) -> list[tuple[float, float]]:
        """The corners about its centre. A roof is a triangle."""
        x, y = self.w / 2, self.h / 2
        return [(-x, -y), (x, -y), (0, y)] if self.kind == ROOF else [(-x, -y), (x, -y), (x, y), (-x, y)]


Fort = Sequence[Piece]
GENES = len(Piece._fields)


def fort_of(genes: Genomes) -> tuple[Piece, ...]:
    return tuple(Piece(int(kind), *box) for kind, *box in genes.reshape(-1, GENES).tolist() if kind)


@dataclass(frozen=True)
class Pieces(Genome):
    """Five `float64` genes for each piece, and then zeros to fill out the row."""

    kind: ClassVar[Kind] = "pieces"
    length: int

    @property
    def room(self) -> int:
        return self.length // GENES

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        return self.packed([read_fort(dna, field) for dna in dnas])

    def write(self, genes: Genomes) -> str:
        return "\n".join(
            " ".join([_NAMES[kind], *(repr(number).removesuffix(".0") for number in box)])
            for kind, *box in fort_of(genes)
        )

    def packed(self, forts: Iterable[Fort]) -> Genomes:
        return padded([[gene for piece in fort for gene in piece] for fort in forts], 0, np.float64, self.length)

    def distances(self, ones: Genomes, others: Genomes) -> NDArray[np.float64]:
        """The share of two forts' pieces that only one of them has, whatever the order of the lines."""
        pairs = zip(*(map(set, map(fort_of, side)) for side in np.broadcast_arrays(ones, others)), strict=True)
        return np.array([len(one ^ other) / (len(one) + len(other)) for one, other in pairs])


def read_fort(dna: str, field: str) -> list[Piece]:
    """Passes over blank lines, and comments from `#`. A `/` ends a line too, as it does in a grid."""
    fort: list[Piece] = []
    for line in _LINE.finditer(dna):
        if line[0].startswith("#") or not (words := [*_WORD.finditer(dna, *line.span())]):
            continue
        if len(fort) == MOST_PIECES:
            raise word_mistake(field, words[0], f"A fort may have {MOST_PIECES} pieces at most.")
        fort.append(_piece(words, field))
    if not fort:
        raise InvalidField.named(field, "It is empty.")
    return fort


def _piece(words: list[re.Match[str]], field: str) -> Piece:
    name, *numbers = texts = [word[0] for word in words]
    if len(words) != GENES:
        form = "`kind x y w h`, with spaces between, as in `block 0 1 0.4 2`"
        raise word_mistake(field, words[0], f"`{excerpt(' '.join(texts))}` is not a piece. Write {form}.")
    if name.lower() not in KINDS:
        hint = did_you_mean(name, KINDS, f"The kinds are {listing(KINDS)}.")
        raise word_mistake(field, words[0], f"`{excerpt(name)}` is not a kind of piece. {hint}")
    for word, (letter, (low, high)) in zip(words[1:], _BOUNDS.items(), strict=True):
        if not (_NUMBER.fullmatch(word[0]) and low <= float(word[0]) <= high):
            message = f"`{letter}` is `{excerpt(word[0])}`. It must be a number from {low} to {high}."
            raise word_mistake(field, word, message)
    return Piece(KINDS[name.lower()], *map(float, numbers))
