"""From examples to a model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import isinf
from typing import Literal, NamedTuple

import numpy as np

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.levels.learning.gan.training import Losses, train, usual_steps
from bocage.levels.learning.inputs.examples import read_examples
from bocage.levels.learning.model import Model, Symmetry
from bocage.levels.learning.tuning import GOOD_ENOUGH, tuned
from bocage.levels.learning.wfc.patterns import Side

Report = Callable[[dict[str, object]], None]

_FEW_WINDOWS, _FEW_COLUMNS = 100, 300
_SHORTEST_FOR_A_GAN, _MOST_INPUTS = 8, 4000
_MOST_PATTERNS = 50_000


@dataclass(frozen=True)
class LearnSpec:
    """Its fields mean what those of a request do."""

    examples: Sequence[str | bytes]
    method: Literal["patterns", "gan"] = "patterns"
    pattern_size: int | None = None
    symmetry: Symmetry | None = None
    anchor: Sequence[Side] | None = None
    wrap: bool | None = None
    steps: int | None = None


class Learnt(NamedTuple):
    model: Model
    warnings: list[Diagnostic]
    is_cut_short: bool = False


def learn(
    spec: LearnSpec, context: Context, report: Report | None = None, should_stop: Callable[[], bool] | None = None
) -> Learnt:
    """Once `should_stop` is true, a GAN is as far as its training has come."""
    examples, warnings = read_examples(spec.examples, spec.pattern_size or 3, context.limits)
    model = Model(examples, spec.symmetry, spec.pattern_size or 3, are_anchors_given=spec.anchor is not None)
    if spec.method == "gan":
        learnt = _trained(model, spec.steps, context, report, should_stop)
    else:
        learnt = _with_patterns(model, spec)
    return learnt._replace(warnings=[*warnings, *_doubts(learnt.model), *learnt.warnings])


def _with_patterns(model: Model, spec: LearnSpec) -> Learnt:
    if (count := len(model.patterns.tiles)) > _MOST_PATTERNS:
        if spec.pattern_size is None:
            return _with_patterns(replace(model, pattern_size=2), replace(spec, pattern_size=2))
        message = f"They have {count:,} different patterns, and may have {_MOST_PATTERNS:,}. Few of them repeat."
        raise InvalidField.named("examples", f"{message} Leave out the layers of decoration, or `symmetry`.")
    model, flaw = tuned(model, spec.pattern_size, spec.wrap, spec.anchor)
    warnings = []
    if model.wrap and spec.wrap is None:
        message = "Too many patterns lead nowhere, so the examples are read as wrapping round at their edges."
        hint = "If opposite edges do not join, give more examples, or `wrap: false`."
        warnings.append(diagnostic("warning", "wrapped", message, TOP, hint))
    if flaw > GOOD_ENOUGH:
        found = "no larger level could be made" if isinf(flaw) else "levels were blank, copied, or unlike the examples"
        hint = "Give more or larger examples, in which each thing stands in several surroundings."
        warnings.append(diagnostic("warning", "little-to-learn", f"In a trial, {found}.", TOP, hint))
    return Learnt(model, warnings)


def _trained(
    model: Model, steps: int | None, context: Context, report: Report | None, should_stop: Callable[[], bool] | None
) -> Learnt:
    """A low example is raised to the height of the highest, with more of its top row."""
    tiles, strips = len(model.examples.palette), [level.T if model.is_tall else level for level in model.levels]
    if model.breadth * tiles > _MOST_INPUTS:
        size = f"{model.breadth:,} tiles across, of {tiles:,} kinds, make {model.breadth * tiles:,} inputs"
        raise InvalidField.named("method", f"{size}, and a GAN may have {_MOST_INPUTS:,}. Use `patterns`.")
    if (shortest := min(strip.shape[1] for strip in strips)) < _SHORTEST_FOR_A_GAN:
        message = (
            f"One is {shortest} tiles long, and a GAN needs {_SHORTEST_FOR_A_GAN}. Leave it out, or use `patterns`."
        )
        raise InvalidField.named("examples", message)
    strips = [np.pad(strip, ((model.breadth - len(strip), 0), (0, 0)), "edge") for strip in strips]
    total, done = steps or usual_steps(model.breadth * tiles), 0

    def note(step: int, losses: Losses) -> bool:
        nonlocal done
        done = step
        if report:
            rounded = {f"{name}_loss": round(getattr(losses, name), 4) for name in ("discriminator", "generator")}
            report({"stage": "training", "done": step, "total": total, **rounded})
        return bool(should_stop and should_stop())

    weights = train(strips, tiles, total, ArrayRng(context.randomness.below(2**64, b"training")), note)
    model = replace(model, weights=weights.astype(np.float16))
    if done == total:
        return Learnt(model, [])
    message = f"Time ran out after {done:,} steps of {total:,}, so the GAN is not fully trained."
    return Learnt(model, [diagnostic("warning", "cut-short", message, TOP, "Lower `steps`.")], is_cut_short=True)


def _doubts(model: Model) -> Iterator[Diagnostic]:
    examples = model.examples
    windows = sum((len(level) - 2) * (level.shape[1] - 2) for level in examples.levels)
    length = sum(level.shape[not model.is_tall] for level in examples.levels)
    if windows < _FEW_WINDOWS or (model.weights is not None and length < _FEW_COLUMNS):
        message = "The examples are too small to learn much from, so new levels will be much like them."
        yield diagnostic("warning", "small-examples", message, TOP, "Give more examples, or larger ones.")
    if len(examples.palette) == 1:
        yield diagnostic("warning", "one-tile", "The examples have only one tile.", TOP, "")
    if model.symmetry and examples.templates:
        message = "`symmetry` moves tiles, and does not flip their art, so an edge or a corner may face the wrong way."
        yield diagnostic("warning", "art-not-flipped", message, TOP, "")
