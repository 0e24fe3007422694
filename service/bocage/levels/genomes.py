"""DNA as numbers. A population is one array, with a row of genes for each level."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from bocage.core.diagnostics import TOP, Place, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.levels.mistakes import mistake, place_of_word, refuse_commas, tile_mistake

Genomes: TypeAlias = NDArray[Any]
"""(levels, genes), in C order."""

Kind = Literal["grid", "sequence", "permutation", "reals", "text", "pieces"]

BLANK = 255
"""The gene that fills out a sequence that is shorter than others of its population."""


class Locks(NamedTuple):
    """The genes that may not change, and their values."""

    mask: NDArray[np.bool_]
    values: Genomes


def locked(genomes: Genomes, locks: Locks | None) -> Genomes:
    return np.where(locks.mask, locks.values, genomes) if locks else genomes


class Genome(ABC):
    """One form of DNA. `field` is always the place in the request for an error to name."""

    kind: ClassVar[Kind]
    length: int

    @abstractmethod
    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes: ...

    @abstractmethod
    def write(self, genes: Genomes) -> str:
        """The DNA of one row."""

    def random(self, rng: ArrayRng, count: int) -> Genomes:
        """Text comes from a grammar, and a problem builds its own forts, as pieces strewn at random never stand."""
        raise NotImplementedError


@dataclass(frozen=True)
class Letters(Genome):
    """A sequence. Each gene is a `uint8`, which indexes the alphabet."""

    kind: ClassVar[Kind] = "sequence"
    length: int
    alphabet: str
    usable: int
    """How many of the first letters breeding may write. The others are only read."""

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        rows = [self.genes_of(dna.rstrip("\r\n"), field) for dna in dnas]
        if not all(map(len, rows)):
            raise InvalidField.named(field, "It is empty.")
        return padded(rows, BLANK, np.uint8)

    def write(self, genes: Genomes) -> str:
        return genes.tobytes().decode("latin-1").translate(self._letters)

    def random(self, rng: ArrayRng, count: int) -> Genomes:
        return np.asarray(rng.integers(self.usable, size=(count, self.length), dtype=np.uint8))

    def template(self, fixed: str, free: str, field: str = "fixed") -> Locks:
        """Locks every gene of a template but those that are `free`."""
        extended = self if free in self.alphabet else replace(self, alphabet=self.alphabet + free)
        genes = extended.read([fixed], field)[0]
        if len(genes) != self.length:
            raise InvalidField.named(field, f"It has {len(genes):,} letters, and a level has {self.length:,}.")
        mask = genes != extended.alphabet.index(free)
        return Locks(mask, genes * mask)

    def genes_of(self, letters: str, field: str, row: int = 1, start: Place = TOP) -> Genomes:
        """`start` is where the row stands in its text."""
        if unknown := set(letters).difference(self.alphabet):
            column = min(map(letters.index, unknown))
            raise tile_mistake(field, start, row, column + 1, not_a_tile(letters[column], self.alphabet))
        return np.frombuffer(letters.translate(self._genes).encode("latin-1"), np.uint8)

    @cached_property
    def _genes(self) -> dict[int, int]:
        return {ord(letter): gene for gene, letter in enumerate(self.alphabet)}

    @cached_property
    def _letters(self) -> dict[int, str | None]:
        return {**dict(enumerate(self.alphabet)), BLANK: None}


@dataclass(frozen=True)
class Grid(Letters):
    """Rows of letters, laid end to end."""

    kind: ClassVar[Kind] = "grid"
    width: int
    height: int
    filler: str = ""
    """The letter that ends a short row. Without one, rows must be alike in length."""
    run_lengths: bool = False

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        genomes = np.empty((len(dnas), self.height, self.width), np.uint8)
        for cells, dna in zip(genomes, dnas, strict=True):
            rows = rows_of(dna, self.alphabet, self.run_lengths)
            if len(rows) != self.height:
                raise InvalidField.named(field, f"It has {len(rows):,} rows, and a level has {self.height:,}.")
            if set(dna).issubset(self.alphabet + "\n") and all(len(row) == self.width for row in rows):
                cells[:] = self.genes_of("".join(rows), field).reshape(cells.shape)
                continue
            for number, (row, start) in enumerate(zip(rows, starts_of(dna, rows), strict=True), 1):
                genes = self.genes_of(row.ljust(self.width, self.filler) if self.filler else row, field, number, start)
                if len(genes) != self.width:
                    place = Place(start.line, start.column + min(len(genes), self.width))
                    message = f"Row {number} has {len(genes):,} tiles, and the level is {self.width:,} wide."
                    raise mistake(field, place, message)
                cells[number - 1] = genes
        return genomes.reshape(len(dnas), self.length)

    def write(self, genes: Genomes) -> str:
        letters = super().write(genes)
        return "\n".join(letters[start : start + self.width] for start in range(0, self.length, self.width))


def padded(rows: Sequence[Sequence[float] | Genomes], filler: int, dtype: DTypeLike, least: int = 0) -> Genomes:
    """Rows of different lengths as one array, with at least so many columns."""
    genomes = np.full((len(rows), max([least, *map(len, rows)])), filler, dtype)
    for genes, row in zip(genomes, rows, strict=True):
        genes[: len(row)] = row
    return genomes


def not_a_tile(letter: str, tiles: str) -> str:
    shown = f"`{letter}`" if letter.isprintable() else f"U+{ord(letter):04X}"
    return f"{shown} is not a tile. The tiles are {listing(tiles, most=30)}."


def starts_of(dna: str, rows: list[str]) -> Iterator[Place]:
    """Where each row starts, since a `/` ends one without ending the line."""
    line, column, offset = 1, 1, 0
    for row in rows:
        yield Place(line, column)
        offset += len(row) + 1
        line, column = (line, column + len(row) + 1) if dna[offset - 1 : offset] == "/" else (line + 1, 1)


def rows_of(dna: str, alphabet: str, run_lengths: bool = False) -> list[str]:
    """Nothing is trimmed but the line break at the end of a file, as a space may be a tile."""
    if run_lengths and set(alphabet).isdisjoint("0123456789|"):
        dna = re.sub(r"([1-9][0-9]?)([^0-9\r\n|/])", lambda run: run[2] * int(run[1]), dna).replace("|", "\n")
    return re.split(r"\r\n?|\n" if "/" in alphabet else r"\r\n?|\n|/", dna.rstrip("\r\n"))


@dataclass(frozen=True)
class Permutation(Genome):
    """Each gene is an `int32`, from 0. DNA counts from 1, and may repeat a number, which breeding never does."""

    kind: ClassVar[Kind] = "permutation"
    length: int

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        allowed, rule = range(1, self.length + 1), f"It must be a whole number from 1 to {self.length}."
        rows = [(dna, _words(dna, self.length, field)) for dna in dnas]
        return np.array([whole_numbers(*row, allowed, field, "Number", rule) for row in rows], np.int32) - 1

    def write(self, genes: Genomes) -> str:
        return " ".join(map(str, (genes + 1).tolist()))

    def random(self, rng: ArrayRng, count: int) -> Genomes:
        return rng.permuted(np.tile(np.arange(self.length, dtype=np.int32), (count, 1)), axis=1)


@dataclass(frozen=True, eq=False)
class Reals(Genome):
    """Each gene is a `float64` within its bounds. DNA has all their digits, so it reads back exactly."""

    kind: ClassVar[Kind] = "reals"
    length: int
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    per_line: int = 0

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        rows = ((dna, _words(dna, self.length, field)) for dna in dnas)
        return np.array([[self._gene(dna, word, at, field) for at, word in enumerate(row)] for dna, row in rows])

    def write(self, genes: Genomes) -> str:
        words, step = [*map(repr, genes.tolist())], self.per_line or self.length
        return "\n".join(" ".join(words[start : start + step]) for start in range(0, self.length, step))

    def random(self, rng: ArrayRng, count: int) -> Genomes:
        return rng.uniform(self.low, self.high, (count, self.length))

    def _gene(self, dna: str, word: str, place: int, field: str) -> float:
        low, high = self.low[place], self.high[place]
        with suppress(ValueError):
            if isfinite(gene := float(word)) and low <= gene <= high:
                return gene
        message = f"Number {place + 1} is `{excerpt(word)}`. It must be from {low:g} to {high:g}."
        raise mistake(field, place_of_word(dna, place), message)


@dataclass(frozen=True)
class Text(Genome):
    """Any text, which only a grammar can breed. Each gene is a code point, and -1 fills out a row."""

    kind: ClassVar[Kind] = "text"
    length: int = 0

    def read(self, dnas: Sequence[str], field: str = "dna") -> Genomes:
        return padded([[*map(ord, dna)] for dna in dnas], -1, np.int32)

    def write(self, genes: Genomes) -> str:
        return "".join(map(chr, genes[genes >= 0].tolist()))


def whole_numbers(dna: str, words: list[str], allowed: range, field: str, noun: str, rule: str) -> list[int]:
    for at, word in enumerate(words):
        if not (word.isascii() and word.isdecimal() and len(word) < 10 and int(word) in allowed):
            raise mistake(field, place_of_word(dna, at), f"{noun} {at + 1} is `{excerpt(word)}`. {rule}")
    return [*map(int, words)]


def _words(dna: str, expected: int, field: str) -> list[str]:
    refuse_commas(dna, field, "2 4 1 3")
    words = dna.split()
    if len(words) != expected:
        message = f"It has {len(words):,} numbers, and a level has {expected:,}."
        raise mistake(field, place_of_word(dna, expected), message)
    return words
