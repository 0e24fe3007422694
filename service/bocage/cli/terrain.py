"""`bocage terrain`"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, Output, Watch
from bocage.cli.inputs import Inputs
from bocage.core.diagnostics import Diagnostic
from bocage.jobs.table import TERRAIN

_FORMATS = tuple(TERRAIN.formats)
_SRTM_NAME = re.compile(r"([NS])(\d\d)[EW]\d{3}", re.IGNORECASE)

Heightmap = Annotated[
    Path,
    typer.Argument(
        metavar="FILE",
        help="A PNG, TIFF, WebP, JPEG, .asc, .r16 or .hgt, or - for standard input.",
        exists=True,
        dir_okay=False,
        allow_dash=True,
    ),
]


def terrain(
    file: Heightmap,
    min_height: Annotated[float | None, common.metres("The height of black.", "0")] = None,
    max_height: Annotated[float | None, common.metres("The height of white.", "100")] = None,
    cell_size: Annotated[float | None, common.metres("From a pixel to the next.", "the file's, or 1")] = None,
    center: Annotated[str | None, typer.Option(metavar="X,Y", help="Where its middle is.", show_default="0,0")] = None,
    max_error: Annotated[
        float | None, common.metres("How far the mesh may miss; 0 keeps every pixel.", "0.5 or more")
    ] = None,
    encoding: Annotated[str | None, common.choice("terrain-rgb, terrarium, luma, or a raw file's type.")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Turn a heightmap into a mesh, or a shaded relief."""
    options: dict[str, Any] = {
        "min_height": min_height,
        "max_height": max_height,
        "cell_size": cell_size,
        "center": center and center.split(","),
        "max_error": max_error,
        "encoding": encoding,
        "format": outputs.format_of(_FORMATS, format, output),
    }

    def work(inputs: Inputs) -> None:
        assignments = common.assignments(field)
        told = {} if encoding else told_by_name(file, assignments)
        prepared = inputs.prepare(TERRAIN, options | told | {"heightmap": inputs.read(file)}, assignments)
        with messages.working("Meshing"):
            encoded = TERRAIN.respond(prepared)
        show_warnings(encoded.warnings)
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch)


def show_warnings(warnings: Iterable[Diagnostic]) -> None:
    for warning in warnings:
        messages.note(f"warning: {warning['message']} {warning['hint']}", "yellow")


def told_by_name(file: Path, assignments: list[tuple[str, str]], within: str = "") -> dict[str, Any]:
    """The fields that a raw file's name gives, and its bytes cannot. What the user sets comes first."""
    told: dict[str, Any] = {}
    if (suffix := file.suffix.lower()) in (".hgt", ".r32"):
        told["encoding"] = suffix[1:]
    if suffix == ".hgt" and (corner := _SRTM_NAME.search(file.name)):
        told["latitude"] = int(corner[2]) * (1 if corner[1].upper() == "N" else -1) + 0.5
    return {name: value for name, value in told.items() if within + name not in dict(assignments)}
