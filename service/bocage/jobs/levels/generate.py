"""New levels, in the style of a model or of examples."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.formats.png import encode_image
from bocage.jobs.levels.convert import level_of, spec_of
from bocage.jobs.levels.learn import UNCACHED, found_tiles, learnt_from
from bocage.jobs.levels.learn import warm_up as warm_up
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.levels.learnt import GenerateAnswer, GenerateRequest, NewLevel, Progress
from bocage.levels.learning.generate import GenerateResult, GenerateSpec, LearntLevel, generate
from bocage.levels.learning.learn import Learnt
from bocage.levels.learning.model import Model, decode
from bocage.levels.learning.output import as_file, own_formats, sheet_of
from bocage.levels.learning.setup import Canvas, size_in
from bocage.levels.learning.windows import copied
from bocage.levels.problem import Range

_ANSWERS = ("json", "events")
_DECIMALS = 4


class Generated(NamedTuple):
    model: Model
    result: GenerateResult


def generate_levels(
    request: GenerateRequest, *, limits: Limits | None = None, progress: Callable[[Progress], None] | None = None
) -> GenerateAnswer:
    """The answer that `POST /v1/levels/generate` gives. `progress` is called as each level is made."""
    if request.format not in _ANSWERS:
        raise InvalidField.named("format", "`generate_levels` gives JSON. For a file, call `export_levels`.")
    prepared = replace(prepare(request, limits=limits), report=progress)
    return _answer(*generated(prepared), prepared.seed)


def export_levels(request: GenerateRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/levels/generate` gives, in the request's format."""
    return respond(prepare(request, limits=limits)).body


def respond(prepared: PreparedRequest[GenerateRequest]) -> Encoded:
    model, result = generated(prepared)
    headers = {"X-Seed": str(prepared.seed)} | (UNCACHED if result.is_cut_short else {})
    is_answer = prepared.request.format in _ANSWERS
    return Encoded.of(body_of(prepared, model, result), result.warnings, headers, has_them=is_answer)


def generated(prepared: PreparedRequest[GenerateRequest]) -> Generated:
    request = prepared.request
    learnt = learnt_from(prepared) if request.model is None else Learnt(decode(request.model, prepared.limits), [])
    if request.format not in (formats := [*_ANSWERS, "text", "png", *own_formats(learnt.model.examples)]):
        message = f"No example is in `{request.format}`. These levels can be written as {listing(formats)}."
        raise InvalidField.named("format", message)
    result = generate(_spec(request, learnt.model), prepared.context(), prepared.report, prepared.should_stop)
    is_cut_short = learnt.is_cut_short or result.is_cut_short
    return Generated(
        learnt.model, result._replace(warnings=learnt.warnings + result.warnings, is_cut_short=is_cut_short)
    )


def body_of(prepared: PreparedRequest[GenerateRequest], model: Model, result: GenerateResult) -> bytes:
    request, levels = prepared.request, [level.tiles for level in result.levels]
    if request.format in _ANSWERS:
        return to_json(_answer(model, result, prepared.seed))
    if request.format == "png":
        art = request.tileset_images or ()
        return encode_image(sheet_of(model.examples, levels, result.judge, art, request.tile_size, prepared.limits))
    return as_file(model.examples, levels, request.format).encode()


def _spec(request: GenerateRequest, model: Model) -> GenerateSpec:
    level, width, height = None if request.problem is None else spec_of(request), request.width, request.height
    if level:
        width, height = width or size_in(level, "width"), height or size_in(level, "height")
    counts = {key: Range(wanted.min, wanted.max) for key, wanted in request.tile_counts.items()}
    return GenerateSpec(model, Canvas(width, height, request.fixed, request.free), request.count, counts, level)


def _answer(model: Model, result: GenerateResult, seed: int) -> GenerateAnswer:
    return {
        "levels": [_described(model, level) for level in result.levels],
        "divergence": round(model.windows.divergence([level.tiles for level in result.levels]), _DECIMALS),
        "tiles": found_tiles(model),
        "seed": seed,
        "engine": ENGINE,
        "warnings": result.warnings,
    }


def _described(model: Model, level: LearntLevel) -> NewLevel:
    verdict: Any = level_of(level.verdict) if level.verdict else {}
    described: NewLevel = verdict | {
        "dna": model.examples.written(level.tiles),
        "divergence": round(model.windows.divergence([level.tiles]), _DECIMALS),
        "copied": copied(level.tiles, model.examples.levels),
    }
    return described
