"""`bocage levels learn` and `bocage levels generate`"""

from pathlib import Path
from typing import Annotated, Any, cast

import orjson
import typer

from bocage.cli import common, outputs, running
from bocage.cli.common import Fields, Key, Options, Output, Preset, Seed, Targets, Watch, choice, input_file, number
from bocage.cli.inputs import Inputs
from bocage.cli.levels import level_files, level_reports
from bocage.jobs.schemas.levels.learnt import LearnAnswer
from bocage.jobs.table import GENERATE, LEARN

_FORMATS = ("text", "json", "png", "tmx", "tmj", "ldtk", "csv")
_ONE_LEVEL_EACH = ("tmx", "tmj")
_MODEL = b"bocagemodel"

Method = Annotated[str | None, choice("patterns or gan.", default="patterns")]
PatternSize = Annotated[int | None, number("A pattern's side.", default="3, or else 2")]
Symmetry = Annotated[str | None, choice("Also learn the examples mirrored: left_right, top_bottom, both or all.")]
Anchors = Annotated[list[str] | None, choice("A side that matters, such as bottom; or none.", default="worked out")]


def _files(help: str) -> Any:
    return typer.Argument(metavar="FILE...", help=help, readable=False)


def _contents(inputs: Inputs, files: list[Path]) -> list[str | bytes]:
    """A name that is no file's may be that of bundled examples."""
    from bocage.levels.learning.inputs.examples import bundled  # The other commands start faster without numba.

    return [inputs.read(file) if file.is_file() or bundled(str(file)) == str(file) else str(file) for file in files]


def learn(
    files: Annotated[list[Path], _files("Example levels: text, CSV, Tiled, LDtk, or pictures of a pixel a tile.")],
    method: Method = None,
    pattern_size: PatternSize = None,
    symmetry: Symmetry = None,
    anchor: Anchors = None,
    seed: Seed = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(("model", "json"))] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Learn a model from example levels, for generate, evolve and search."""
    is_json = output and output.suffix.lower() == ".json"
    chosen = outputs.own_format_of(("model", "json"), format or ("json" if is_json else "model"), output)
    given = {"method": method, "pattern_size": pattern_size, "symmetry": symmetry, "anchor": anchor, "seed": seed}

    def work(inputs: Inputs) -> None:
        prepared = inputs.prepare(LEARN, given | {"examples": _contents(inputs, files)}, common.assignments(field))
        with level_files.examples_named(files), level_reports.stages_bar() as prepared.report:
            body = LEARN.respond(prepared).body
        answer: LearnAnswer = orjson.loads(body)
        if answer["method"] == "gan":
            inputs.show(prepared)
        level_reports.summarise_model(answer)
        inputs.write(body if chosen == "json" else f"{answer['model']}\n".encode(), output)

    running.run(work, output, watch=watch)


def generate(
    files: Annotated[list[Path], _files("A model that learn wrote, or example levels.")],
    count: Annotated[int | None, number("How many levels.", "--count", "-n", default="1")] = None,
    width: Annotated[int | None, number("Columns.", default="an example's")] = None,
    height: Annotated[int | None, number("Rows.", default="an example's")] = None,
    seed: Seed = None,
    key: Key = None,
    fixed: Annotated[Path | None, input_file("Fill in round this: rows in which ? is free, or a map.")] = None,
    tiles: Annotated[
        list[str] | None, typer.Option(metavar="TILE=MIN..MAX", help="How many of a tile: M=1, G=5..8.")
    ] = None,
    problem: Annotated[str | None, choice("Prove each level playable, as one of this problem.")] = None,
    preset: Preset = None,
    option: Options = None,
    target: Targets = None,
    method: Method = None,
    pattern_size: PatternSize = None,
    symmetry: Symmetry = None,
    anchor: Anchors = None,
    tileset_image: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A tileset's picture, in which to draw a PNG.")
    ] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Make levels in the style of examples. Several Tiled maps go to NAME-1.tmx, NAME-2.tmx and so on."""
    chosen = outputs.own_format_of(_FORMATS, format, output)
    given: dict[str, Any] = {"count": count, "width": width, "height": height, "seed": seed, "key": key}
    given |= {
        "tile_counts": common.targets(tiles),
        "problem": problem,
        "preset": preset,
        "targets": common.targets(target),
    }
    given |= {"method": method, "pattern_size": pattern_size, "symmetry": symmetry, "anchor": anchor}
    is_split = chosen in _ONE_LEVEL_EACH and outputs.is_file(output) and (count or 1) > 1

    def work(inputs: Inputs) -> None:
        from bocage.jobs.levels.generate import body_of, generated  # The other commands start faster without numba.

        read = _contents(inputs, files)
        [first, *others] = read
        is_model = not others and isinstance(first, bytes) and _MODEL in first[:64].replace(b"\0", b"")
        fields = given | ({"model": level_files.model_in(cast(bytes, first))} if is_model else {"examples": read})
        fields |= {"fixed": fixed and inputs.read_text(fixed), "format": chosen, "count": 1 if is_split else count}
        fields["tileset_images"] = _contents(inputs, tileset_image or []) or None
        prepared = inputs.prepare(GENERATE, fields, common.assignments(field, options=option))
        prepared.request = prepared.request.model_copy(update={"count": count} if is_split else {})
        with level_files.examples_named(files), level_reports.stages_bar() as prepared.report:
            model, result = generated(prepared)
        inputs.show(prepared)
        level_reports.show_warnings(result.warnings)
        if not (output and is_split):
            inputs.write(body_of(prepared, model, result), output)
            return
        names = [output.with_stem(f"{output.stem}-{at + 1}") for at in range(len(result.levels))]
        inputs.require_no_input(*names)
        for name, level in zip(names, result.levels, strict=True):
            inputs.write(body_of(prepared, model, result._replace(levels=[level])), name)

    running.run(work, output, watch=watch)
