"""Expressions over a level's metrics, worked out for a whole population."""

from collections.abc import Callable
from functools import lru_cache
from math import isnan, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.language import syntax
from bocage.language.expressions import Formula, as_number, compile_expression, constant, register
from bocage.language.functions import CONSTANTS
from bocage.language.parsing.parser import Fragment, parse
from bocage.language.parsing.scanner import mask
from bocage.language.source import Source
from bocage.levels.genomes import Genomes, Grid, Letters, Text
from bocage.levels.problem import Metrics, Problem
from bocage.levels.scoring.difficulty import DifficultyScorer

_LONGEST = 1000


class Quantity:
    """A metric, or an expression over the metrics, agents' figures, `count("x")`, and a grid's `width` and `height`.

    Where it has no value, as after a division by zero, it is NaN.
    """

    def __init__(self, text: str, problem: Problem, field: str, difficulty: DifficultyScorer) -> None:
        self.text = text
        self.needs: set[str] = set()
        self._problem, self._field, self._difficulty = problem, field, difficulty
        self._inputs: list[Callable[[Genomes, Metrics], NDArray[Any]]] = []
        if len(text) > _LONGEST:
            raise InvalidField.named(field, f"An expression may have {_LONGEST:,} characters.")
        try:
            self._node = _parsed(text)
            self._formula = compile_expression(self._node, self._resolve)
        except InvalidGrammar as mistake:
            first = mistake.diagnostics[0]
            raise InvalidField.named(field, f"Column {first['column']}: {first['message']} {first['hint']}") from None
        node = self._node
        is_count = isinstance(node, syntax.Call) and node.name == "count"
        self._is_bare = bool(self._inputs) and (is_count or isinstance(node, syntax.Name | syntax.TagOf))

    def values(self, genomes: Genomes, metrics: Metrics) -> NDArray[np.float64]:
        inputs = [read(genomes, metrics) for read in self._inputs]
        if self._is_bare:
            return inputs[0].astype(np.float64)
        rows = list(zip(*(column.tolist() for column in inputs), strict=True)) if inputs else [()] * len(genomes)
        known = {row: nan if any(map(isnan, row)) else self._value(row) for row in set(rows)}
        return np.array([known[row] for row in rows], np.float64)

    def _value(self, row: tuple[float, ...]) -> float:
        try:
            return as_number(self._formula(row, {}), self._node.at)
        except InvalidGrammar as mistake:
            if mistake.diagnostics[0]["code"] == "not-a-number":
                raise InvalidField.named(self._field, mistake.diagnostics[0]["message"]) from None
            return nan

    def _resolve(self, node: syntax.Expression) -> Formula | None:
        problem, difficulty = self._problem, self._difficulty
        match node:
            case syntax.Name(name) if name in problem.metrics:
                return self._metric(name)
            case syntax.Name(name) if difficulty.register(name, self._field):
                return self._metric(name)
            case syntax.TagOf(syntax.Name(agent), tag) if difficulty.register(f"{agent}.{tag}", self._field):
                return self._metric(f"{agent}.{tag}")
            case syntax.Name("width" | "height" as side) if isinstance(problem.genome, Grid):
                return constant(getattr(problem.genome, side))
            case syntax.Name(name) | syntax.TagOf(syntax.Name(name)) if name not in CONSTANTS:
                names = [*problem.metrics, *difficulty.names()]
                known = f"Its metrics are {listing(names, most=30)}." if names else "It has none."
                message = f"`{problem.name}` has no metric `{excerpt(name)}`."
                raise InvalidField.named(self._field, f"{message} {did_you_mean(name, names, known)}")
            case syntax.Call("count", (syntax.Argument(None, syntax.QuotedText(literal=str(letters))),)) if letters:
                genes = self._genes_of(letters)
                return self._input(lambda genomes, metrics: sum((genomes == gene).sum(axis=1) for gene in genes))
            case syntax.Call("count"):
                raise InvalidField.named(self._field, '`count` takes tiles in quotes, as in `count("#")`.')
        return None

    def _metric(self, name: str) -> Formula:
        self.needs.add(name)
        return self._input(lambda genomes, metrics: metrics[name])

    def _genes_of(self, letters: str) -> set[int]:
        genome = self._problem.genome
        if isinstance(genome, Text):
            return set(map(ord, letters))
        if not isinstance(genome, Letters):
            raise InvalidField.named(self._field, "This DNA is made of numbers, so it has no tiles to `count`.")
        for letter in letters:
            if letter not in genome.alphabet:
                message = f"`{letter}` is not a tile. The tiles are {listing(genome.alphabet, most=30)}."
                raise InvalidField.named(self._field, message)
        return set(map(genome.alphabet.index, letters))

    def _input(self, read: Callable[[Genomes, Metrics], Any]) -> Formula:
        self._inputs.append(read)
        return register(len(self._inputs) - 1)


@lru_cache(maxsize=128)
def _parsed(text: str) -> syntax.Expression:
    """Most requests have the same few targets, and parsing them takes longer than measuring a level."""
    node: syntax.Expression = parse("expression", Fragment(Source(text), 0, mask(text)))
    return node
