"""New levels from a model. Each is changed a part at a time, until it meets its counts and its targets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, excerpt, listing
from bocage.core.errors import InvalidField, SearchExhausted
from bocage.core.kernel_random import ArrayRng
from bocage.levels.files.palette import Tiles
from bocage.levels.learning.learn import Report
from bocage.levels.learning.model import Model
from bocage.levels.learning.repair import Repair, TileCount
from bocage.levels.learning.sampler import FREE
from bocage.levels.learning.setup import Canvas, Judge, judge_for, refusal_of, sampler_for
from bocage.levels.learning.wfc.sampler import Contradiction
from bocage.levels.problem import Range
from bocage.levels.scoring.objective import ScoredLevel
from bocage.levels.scoring.spec import LevelSpec


@dataclass(frozen=True)
class GenerateSpec:
    model: Model
    canvas: Canvas = field(default_factory=Canvas)
    count: int = 1
    tile_counts: Mapping[str, Range] = field(default_factory=dict)
    level: LevelSpec | None = None
    """The problem, and its targets."""


class LearntLevel(NamedTuple):
    tiles: Tiles
    verdict: ScoredLevel | None
    """Where there is a problem."""


class GenerateResult(NamedTuple):
    levels: list[LearntLevel]
    judge: Judge | None
    warnings: list[Diagnostic]
    is_cut_short: bool


def generate(
    spec: GenerateSpec, context: Context, report: Report | None = None, should_stop: Callable[[], bool] | None = None
) -> GenerateResult:
    """A level depends on its number, and not on `count`. Once `should_stop` is true, no further one is begun."""
    model, limits, warnings = spec.model, context.limits, list[Diagnostic]()
    fixed = spec.canvas.tiles(model, limits, warnings)
    limits.require("max_genes", spec.count * fixed.size, f"The number of cells in {spec.count:,} levels")
    counts = [_tile_count(key, wanted, model, fixed) for key, wanted in spec.tile_counts.items()]
    judge = judge_for(spec.level, model, fixed.shape, limits, warnings) if spec.level else None
    repair = Repair(model, sampler_for(model, fixed, limits, warnings), counts, judge, should_stop or bool)

    levels: list[LearntLevel] = []
    while len(levels) < spec.count and not (levels and repair.is_late()):
        try:
            tiles = repair.level(ArrayRng(context.randomness.below(2**64, b"learnt", len(levels))))
        except Contradiction as contradiction:
            raise refusal_of(contradiction, model, fixed) from None
        if missed := next((count for count in counts if count.excess(tiles)), None):
            if levels and repair.is_late():
                break
            found = f"The nearest has {missed.is_meant[tiles].sum():,}."
            raise SearchExhausted(f"`tile_counts.{excerpt(missed.key)}`: No level was found that meets it. {found}")
        levels.append(LearntLevel(tiles, judge and next(judge.objective.describe(judge.rows(tiles[None]), "fresh"))))
        if report:
            report({"stage": "generating", "done": len(levels), "total": spec.count})
    return GenerateResult(levels, judge, warnings + _shortfalls(levels, spec.count), repair.was_late)


def _tile_count(key: str, wanted: Range, model: Model, fixed: Tiles) -> TileCount:
    place, palette = f"tile_counts.{excerpt(key)}", model.examples.palette
    is_meant: NDArray[np.bool_] = np.array([tile.answers_to(key) for tile in palette])
    if not is_meant.any():
        names = dict.fromkeys(
            name for tile in palette for name in [each[0] for each in tile.names if each] or [tile.letter]
        )
        raise InvalidField.named(place, f"The examples have no such tile. They have {listing(names, most=30)}.")
    count = TileCount(key, is_meant, wanted.min or 0, inf if wanted.max is None else wanted.max)
    drawn, free = int(is_meant[fixed[fixed != FREE]].sum()), int((fixed == FREE).sum())
    if drawn > count.most:
        raise InvalidField.named(place, f"`fixed` has {drawn:,} already.")
    if drawn + free < count.least:
        raise InvalidField.named(place, f"The level has room for {drawn + free:,}.")
    return count


def _shortfalls(levels: list[LearntLevel], count: int) -> list[Diagnostic]:
    warnings = []
    if len(levels) < count:
        message = f"Time ran out after {len(levels):,} levels of {count:,}."
        warnings.append(diagnostic("warning", "cut-short", message, TOP, "Ask for fewer at once, with other keys."))
    if failed := [level.verdict for level in levels if level.verdict and not level.verdict.feasible]:
        missed = listing(dict.fromkeys(miss["target"] for verdict in failed for miss in verdict.missed))
        message = f"{len(failed):,} of {len(levels):,} levels miss a target: {missed}."
        hint = "Change the `targets`, or give the model to `evolve`, which searches for longer."
        warnings.append(diagnostic("warning", "not-feasible", message, TOP, hint))
    return warnings
