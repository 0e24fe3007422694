"""DNA that only the caller's game can judge."""

from collections.abc import Collection
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from bocage.core.errors import InvalidField
from bocage.levels.genomes import Genome, Genomes, Grid, Letters, Permutation, Reals, Text, rows_of
from bocage.levels.grid.grids import Side
from bocage.levels.grid.legends import MOST_LETTERS
from bocage.levels.problem import Metrics, Options, Problem, Setup

_Bound = Annotated[float, Field(ge=-1e100, le=1e100)]


class Gene(Options):
    min: _Bound
    max: _Bound

    @model_validator(mode="before")
    @classmethod
    def _from_a_pair(cls, given: object) -> object:
        return {"min": given[0], "max": given[1]} if isinstance(given, list | tuple) and len(given) == 2 else given

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.max <= self.min:
            raise ValueError("`max` must be above `min`")
        return self


class CustomOptions(Options):
    alphabet: str | None = Field(default=None, min_length=1, max_length=MOST_LETTERS)
    """The letters of a sequence or a grid."""
    length: Side | None = None
    """Letters in a sequence."""
    width: Side | None = None
    """Columns in a grid."""
    height: Side | None = None
    """Rows in a grid."""
    genes: list[Gene] | None = Field(default=None, min_length=1, fail_fast=True)
    """The `min` and `max` of each real number, in place of an alphabet."""
    permutation: Side | None = None
    """DNA is the numbers from 1 to this, in any order."""


class Custom(Problem):
    name = "custom"
    description = "A sequence, a grid, a permutation, real numbers or a grammar's text, which the caller scores."
    example = "abba"
    options_model = CustomOptions
    symmetries = ("left_right", "top_bottom")
    scored_by_caller = True

    def __init__(self, setup: Setup) -> None:
        options = setup.read(CustomOptions)
        if setup.legend:
            raise InvalidField.named("legend", "`custom` has no roles. Give its letters in `options.alphabet`.")
        is_sized = options.length or options.width or options.height
        if options.genes and (options.alphabet or is_sized):
            raise InvalidField.named("options.genes", "Give `genes`, or an `alphabet` and a size, and not both.")
        if is_sized and not options.alphabet:
            raise InvalidField.named("options.alphabet", "A sequence or a grid needs its letters.")
        if options.permutation and (options.alphabet or options.genes):
            raise InvalidField.named("options.permutation", "It takes the place of `alphabet` and `genes`.")
        if options.permutation:
            self.genome = Permutation(options.permutation)
        elif options.genes:
            low, high = np.array([[gene.min for gene in options.genes], [gene.max for gene in options.genes]])
            self.genome = Reals(len(low), low, high)
        else:
            self.genome = _lettered(setup, options, options.alphabet) if options.alphabet else Text()
        setup.limits.require("max_cells", self.genome.length, "The number of genes")

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return {}


def _lettered(setup: Setup, options: CustomOptions, alphabet: str) -> Genome:
    if len(set(alphabet)) < len(alphabet) or not alphabet.isprintable():
        raise InvalidField.named("options.alphabet", "Its letters must be printable, and all different.")
    length, width, height = options.length or 0, options.width or 0, options.height or 0
    if length and (width or height):
        raise InvalidField.named("options.length", "Give a `length`, or a `width` and `height`, and not both.")
    if setup.sample is not None:
        rows = rows_of(setup.sample, alphabet)
        if length or (len(rows) == 1 and not width and not height):
            length = setup.size("length", length, len(setup.sample.rstrip("\r\n")))
        else:
            width, height = setup.size("width", width, len(rows[0])), setup.size("height", height, len(rows))
    if length:
        return Letters(length, alphabet, len(alphabet))
    if not (width and height):
        raise InvalidField.named("options", "With an `alphabet`, give a `length`, or a `width` and `height`.")
    return Grid(width * height, alphabet, len(alphabet), width, height)
