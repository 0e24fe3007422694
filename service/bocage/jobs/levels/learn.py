"""A model, from example levels."""

from collections.abc import Callable
from dataclasses import fields, replace

from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.levels.learnt import FoundTile, LearnAnswer, LearningFields, LearnRequest, Progress
from bocage.levels.learning.inputs.pictures import name_of
from bocage.levels.learning.learn import LearnSpec, Learnt, learn
from bocage.levels.learning.model import Model, encode
from bocage.levels.learning.output import colours_of, own_formats

UNCACHED = {"Cache-Control": "no-store"}


def learn_levels(
    request: LearnRequest, *, limits: Limits | None = None, progress: Callable[[Progress], None] | None = None
) -> LearnAnswer:
    """The answer that `POST /v1/levels/learn` gives. `progress` is called as a GAN is trained."""
    prepared = replace(prepare(request, limits=limits), report=progress)
    return _answer(learnt_from(prepared), prepared)


def respond(prepared: PreparedRequest[LearnRequest]) -> Encoded:
    learnt = learnt_from(prepared)
    headers = {"X-Seed": str(prepared.seed)} | (UNCACHED if learnt.is_cut_short else {})
    return Encoded(to_json(_answer(learnt, prepared)), headers, learnt.warnings)


def learnt_from(prepared: PreparedRequest[LearningFields]) -> Learnt:
    spec = LearnSpec(**{field.name: getattr(prepared.request, field.name) for field in fields(LearnSpec)})
    return learn(spec, prepared.context(), prepared.report, prepared.should_stop)


def found_tiles(model: Model) -> list[FoundTile]:
    examples, found = model.examples, []
    for tile, count, colour in zip(examples.palette, model.tile_counts.tolist(), colours_of(examples), strict=True):
        names = [*dict.fromkeys(name for layer in tile.names for name in layer)]
        found.append(FoundTile(letter=tile.letter, count=count, colour=name_of(colour), names=names))
        if examples.templates:
            found[-1]["layers"] = [*tile.values]
    return found


def _answer(learnt: Learnt, prepared: PreparedRequest[LearnRequest]) -> LearnAnswer:
    model, (height, width) = learnt.model, learnt.model.usual_shape
    tilesets = model.examples.blank_map(prepared.limits).tilesets if model.examples.templates else ()
    answer: LearnAnswer = {
        "model": encode(model),
        "method": "patterns" if model.weights is None else "gan",
        "tiles": found_tiles(model),
        "layers": [*model.examples.layers] if model.examples.templates else [],
        "tilesets": [tileset.picture or tileset.name for tileset in tilesets],
        "formats": own_formats(model.examples),
        "width": width,
        "height": height,
        "seed": prepared.seed,
        "engine": ENGINE,
        "warnings": learnt.warnings,
    }
    if model.weights is None:
        answer["pattern_size"], answer["patterns"] = model.pattern_size, len(model.patterns.tiles)
        answer["anchor"], answer["wrap"] = [*model.anchors], model.wrap
    return answer


def warm_up() -> None:
    learn_levels(LearnRequest(examples=["crypts"], seed=0))
