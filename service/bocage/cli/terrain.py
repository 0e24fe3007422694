"""`bocage terrain`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, Output, Watch
from bocage.cli.inputs import Inputs
from bocage.jobs.table import TERRAIN

_FORMATS = tuple(TERRAIN.formats)

Heightmap = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A PNG, or - for standard input.", exists=True, dir_okay=False, allow_dash=True
    ),
]


def _metres(help: str, default: str) -> Any:
    return typer.Option(metavar="METRES", help=help, show_default=default)


def terrain(
    file: Heightmap,
    min_height: Annotated[float | None, _metres("The height of black.", "0")] = None,
    max_height: Annotated[float | None, _metres("The height of white.", "100")] = None,
    cell_size: Annotated[float | None, _metres("From a pixel to the next.", "1")] = None,
    center: Annotated[str | None, typer.Option(metavar="X,Y", help="Where its middle is.", show_default="0,0")] = None,
    max_error: Annotated[float | None, _metres("How far the mesh may miss; 0 keeps every pixel.", "0.5")] = None,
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
        "format": outputs.format_of(_FORMATS, format, output),
    }

    def work(inputs: Inputs) -> None:
        order = inputs.order(TERRAIN, options | {"heightmap": inputs.read(file)}, common.assignments(field))
        with messages.working("Meshing"):
            encoded = TERRAIN.respond(order)
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch)
