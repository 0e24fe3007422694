"""What making levels from a model needs: their size, a sampler, and a problem that can read their tiles."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, listing
from bocage.core.errors import BocageError, InvalidField, NothingFits, SearchExhausted
from bocage.core.limits import Limits
from bocage.levels.files.editor_maps import MapLegend, legend_of_letters, tiles_of
from bocage.levels.files.palette import Tiles
from bocage.levels.genomes import Genomes, Grid
from bocage.levels.learning.gan.sampler import LatentSampler
from bocage.levels.learning.inputs.fixed import at_cell, drawn_in
from bocage.levels.learning.model import Model
from bocage.levels.learning.sampler import FREE, Sampler
from bocage.levels.learning.wfc.sampler import Contradiction, PatternSampler
from bocage.levels.problem import Problem, Range
from bocage.levels.problems import kind_named
from bocage.levels.scoring.objective import Objective
from bocage.levels.scoring.spec import LevelSpec

_MARGIN = 2
_EXAMPLES_MEASURED = 8


@dataclass(frozen=True)
class Canvas:
    """The size of a level, and what is drawn on it already. `field` is where that stands in the request."""

    width: int | None = None
    height: int | None = None
    fixed: str | None = None
    free: str = "?"
    field: str = "fixed"

    def tiles(self, model: Model, limits: Limits, warnings: list[Diagnostic]) -> Tiles:
        """A smaller drawing lies at the left; and at the top, unless the level has ground."""
        if self.fixed is None:
            drawn, (height, width) = np.zeros((0, 0), np.int16), model.usual_shape
        else:
            drawn = drawn_in(self.fixed, self.free, model.examples, limits, self.field)
            height, width = drawn.shape
        height, width = self.height or height, self.width or width
        limits.require("max_cells", width * height, f"The number of cells in {width:,} x {height:,}")
        if len(drawn) > height or drawn.shape[1] > width:
            sizes = f"It is {drawn.shape[1]:,} x {len(drawn):,}, and the level is {width:,} x {height:,}."
            raise InvalidField.named(self.field, sizes)
        if self.free and self.free in model.examples.letters and (drawn == FREE).any():
            message = f"`{self.free}` is a tile too, and in `fixed` it has been read as a free cell."
            warnings.append(diagnostic("warning", "free-is-a-tile", message, TOP, "To fix one, choose another `free`."))
        rows = (
            (height - len(drawn), 0)
            if "bottom" in model.anchors or model.weights is not None
            else (0, height - len(drawn))
        )
        return np.pad(drawn, (rows, (0, width - drawn.shape[1])), constant_values=FREE)


def sampler_for(
    model: Model, fixed: Tiles, limits: Limits, warnings: list[Diagnostic], field: str = "fixed"
) -> Sampler:
    if model.weights is not None:
        if fixed.shape[model.is_tall] != model.breadth:
            side, given = "width" if model.is_tall else "height", fixed.shape[model.is_tall]
            raise InvalidField.named(
                side, f"It is {given:,}, and this GAN makes only {model.breadth:,}, as its examples have."
            )
        return LatentSampler(model.weights, len(model.examples.palette), fixed, model.is_tall)
    for side, cells in zip(("height", "width"), fixed.shape, strict=True):
        if cells < model.pattern_size:
            raise InvalidField.named(side, f"It is {cells}, and a pattern has {model.pattern_size}.")
    ground = [side for side in model.anchors if side == "bottom"]
    for anchors in (
        [model.anchors] if model.are_anchors_given else dict.fromkeys(map(tuple, (model.anchors, ground, ())))
    ):
        for margin in (_MARGIN, 0):
            try:
                sampler = PatternSampler(model.patterns, fixed, anchors, margin, limits)
            except Contradiction as found:
                contradiction = found
                continue
            if dropped := [side for side in model.anchors if side not in anchors]:
                message = f"No level of this size and drawing has edges like the examples' at: {listing(dropped)}."
                warnings.append(diagnostic("warning", "anchor-dropped", message, TOP, ""))
            return sampler
    raise refusal_of(contradiction, model, fixed, field)


def refusal_of(contradiction: Contradiction, model: Model, fixed: Tiles, field: str = "fixed") -> BocageError:
    size, row, column = model.pattern_size, contradiction.row, contradiction.column
    smaller = " A smaller `pattern_size` fits more." * (size > 2)
    if not contradiction.is_proved:
        message = f"No way was found to fill the level round row {row + 1}, column {column + 1}."
        return SearchExhausted(f"{message} Give more examples, or fix less.{smaller}")
    if (fixed != FREE).any():
        message = f"No pattern of the examples fits the {size} x {size} cells from here, with what is drawn round them."
        return at_cell(field, row, column, f"{message}{smaller}")
    message = f"The examples' patterns cannot fill {fixed.shape[1]:,} x {len(fixed):,} cells."
    return NothingFits(f"{message} Give more examples, another size or `anchor`, or `wrap: true`.{smaller}")


class Judge(NamedTuple):
    """A problem's view of learnt levels."""

    objective: Objective
    genes: Genomes
    """The problem's gene for each tile."""

    def rows(self, levels: Tiles) -> Genomes:
        return self.genes[levels.reshape(len(levels), -1)]


def size_in(spec: LevelSpec, side: str) -> int | None:
    """A size among the problem's options. The problem itself says what is wrong with a bad one."""
    given = str(spec.options.get(side, ""))
    return int(given) or None if given.isascii() and given.isdecimal() and len(given) < 10 else None


def judge_for(
    spec: LevelSpec, model: Model, shape: tuple[int, ...], limits: Limits, warnings: list[Diagnostic]
) -> Judge:
    spec, letters = _in_letters(spec, model)
    problem = _problem(spec, letters, shape, limits)
    assert isinstance(problem.genome, Grid)
    if unknown := [letter for letter in letters if letter not in problem.genome.alphabet]:
        roles = listing((tile.role for tile in problem.tiles), most=30)
        raise InvalidField.named("legend", f"These tiles have no role: {listing(unknown)}. The roles are {roles}.")
    genes = problem.genome.genes_of(letters, "legend")
    targets = dict(_targets_of_the_examples(spec, problem, model, letters, limits, warnings))
    return Judge(Objective(replace(spec, targets={**targets, **spec.targets}), problem, limits), genes)


def _in_letters(spec: LevelSpec, model: Model) -> tuple[LevelSpec, str]:
    """The letter by which the problem knows each tile. Text has its own, and a map's come through the legend."""
    kind, examples = kind_named(spec.problem), model.examples
    if kind.scored_by_caller:
        return replace(spec, options={"alphabet": examples.letters, **spec.options}), examples.letters
    if not (tiles := tiles_of(kind)):
        raise InvalidField.named("problem", f"A learnt level is a grid of tiles, and one of `{kind.name}` is not.")
    if examples.source == "text":
        return spec, examples.letters
    legend = MapLegend(tiles, spec.legend)
    named = [[*tile.names, [tile.letter] * (tile.letter in spec.legend)] for tile in examples.palette]
    letters = legend.letters(named)
    if None in letters:
        raise legend.unknown(named[letters.index(None)], "legend")
    return replace(spec, legend=legend_of_letters(spec.legend)), "".join(filter(None, letters))


def _problem(spec: LevelSpec, letters: str, shape: tuple[int, ...], limits: Limits) -> Problem:
    """A sample sets its size, and shows it the letters."""
    sample = np.resize([*dict.fromkeys(letters)], shape)
    return spec.problem_for(limits, "\n".join(map("".join, sample.tolist())), "model")


def _targets_of_the_examples(
    spec: LevelSpec, problem: Problem, model: Model, letters: str, limits: Limits, warnings: list[Diagnostic]
) -> Iterator[tuple[str, Range | None]]:
    """A problem's exact targets say what can be played. Its ranges are a taste, which yields to the examples."""
    chosen = {*map(str.strip, spec.targets), *(problem.presets[spec.preset].targets if spec.preset else ())}
    tastes = [name for name, (low, high) in problem.targets.items() if low != high and name not in chosen]
    plain = LevelSpec(
        spec.problem, {name: it for name, it in spec.options.items() if name not in ("width", "height")}, spec.legend
    )
    misses, pipes = [], []
    for level in model.examples.levels[:_EXAMPLES_MEASURED]:
        with suppress(BocageError):  # An option, such as `start`, may not suit an example's size.
            own = Objective(plain, _problem(plain, letters, level.shape, limits), limits)
            assert isinstance(own.problem.genome, Grid)
            [measured] = own.describe(own.problem.genome.genes_of(letters, "legend")[level.reshape(1, -1)], "quick")
            misses.append({miss["target"] for miss in measured.missed})
            pipes.append(measured.metrics.get("pipes", 0) / level.shape[1])
    if dropped := [name for name in tastes if 2 * sum(name in missed for missed in misses) > len(misses)]:
        message = (
            f"Most examples miss these default targets of `{problem.name}`, so they are left out: {listing(dropped)}."
        )
        warnings.append(diagnostic("warning", "targets-left-out", message, TOP, "To keep one, give it in `targets`."))
        yield from ((name, None) for name in dropped)
    if model.weights is not None and any(pipes) and "pipes" not in chosen and isinstance(problem.genome, Grid):
        # The easiest way to have no broken pipe is to have no pipe.
        yield "pipes", Range(ceil(np.median(pipes) * problem.genome.width))
