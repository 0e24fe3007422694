"""`bocage terrain`"""

from typing import Annotated

import typer

from bocage.cli import common
from bocage.cli.common import Output
from bocage.jobs.orders import prepare
from bocage.jobs.schemas.common import validated
from bocage.jobs.table import TERRAIN


def terrain(
    file: Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="A PNG, or - for standard input.")],
    min_height: Annotated[float | None, typer.Option(help="The height of black.", show_default="0")] = None,
    max_height: Annotated[float | None, typer.Option(help="The height of white.", show_default="100")] = None,
    cell_size: Annotated[float | None, typer.Option(help="Metres between pixels.", show_default="1")] = None,
    center: Annotated[str | None, typer.Option(metavar="X,Y", help="Where its middle is.", show_default="0,0")] = None,
    max_error: Annotated[float | None, typer.Option(help="In metres; 0 keeps every pixel.", show_default="0.5")] = None,
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="json, glb, obj or png.", show_default="json")
    ] = None,
    output: Output = None,
) -> None:
    """Turn a heightmap into a mesh, or a shaded relief."""
    options = {
        "heightmap": file.read(),
        "min_height": min_height,
        "max_height": max_height,
        "cell_size": cell_size,
        "center": center and center.split(","),
        "max_error": max_error,
        "format": common.format_of(TERRAIN, format, output, "json"),
    }
    with common.refusals_shown():
        request = validated(TERRAIN.request, {name: value for name, value in options.items() if value is not None})
        common.write(TERRAIN.respond(prepare(request, limits=common.load_settings().job_limits)).body, output)
