"""`bocage dungeons`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, Folders, Key, Output, Params, Pins, Seed, Start, Watch, number
from bocage.cli.inputs import Inputs
from bocage.jobs.table import DUNGEONS

_FORMATS = ("text", *(name for name in DUNGEONS.formats if name != "text"))


def dungeons(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="A grammar or mission file, a library grammar, or - for standard input."),
    ],
    seed: Seed = None,
    key: Key = None,
    param: Params = None,
    pin: Pins = None,
    start: Start = None,
    max_size: Annotated[str | None, typer.Option(metavar="WIDTH,HEIGHT", help="The largest map, in tiles.")] = None,
    template: Annotated[
        list[str] | None, typer.Option(metavar="KIND=FILE", help="A room of your own, as rows or a Tiled map.")
    ] = None,
    solution: Annotated[bool, typer.Option("--solution", help="Draw the solution.")] = False,
    labels: Annotated[bool, typer.Option("--labels", help="Write the rooms' names on a picture.")] = False,
    tile_size: Annotated[int | None, number("A tile's side in pixels.", default="16")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Lay out a dungeon, from a dungeon grammar or a mission. A Tiled map gets its tileset beside it."""
    options: dict[str, Any] = {"seed": seed, "key": key, "start": start, "tile_size": tile_size}
    options |= {"solution": solution or None, "labels": labels or None}
    options |= {"max_size": max_size and max_size.lower().replace("x", ",").split(",")}
    options["format"] = outputs.format_of(_FORMATS, format, output)

    def work(inputs: Inputs) -> None:
        given = options | {
            "grammar": inputs.read_grammar(file),
            "templates": _templates(inputs, template or []) or None,
        }
        assignments = common.assignments(field, params=param, pin=pin)
        prepared = inputs.prepare(DUNGEONS, given, assignments)
        request = prepared.request
        tileset = None
        if request.format in ("tmx", "tmj") and output and outputs.is_file(output) and not request.tileset:
            tileset = output.with_name(
                f"floor-tiles-{request.tile_size}.png" if request.tile_size else "floor-tiles.png"
            )
            prepared.request = request.model_copy(update={"tileset": tileset.name})
        with messages.working("Digging"):
            encoded = DUNGEONS.respond(prepared)
        inputs.show(prepared, encoded.warnings)
        inputs.write(encoded.body, output)
        if tileset and not tileset.exists():  # One that is there may have been painted over.
            prepared.request = request.model_copy(update={"format": "tileset"})
            inputs.write(DUNGEONS.respond(prepared).body, tileset)

    running.run(work, output, watch=watch, folders=grammars)


def _templates(inputs: Inputs, assignments: list[str]) -> dict[str, list[str]]:
    templates: dict[str, list[str]] = {}
    for assignment in assignments:
        kind, equals, path = assignment.partition("=")
        if not (kind and equals and path):
            raise typer.BadParameter(f"Write it as in vault={assignment}", param_hint="--template")
        templates.setdefault(kind, []).append(inputs.read_text(Path(path)) + "\n")
    return templates
