"""`bocage land`"""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, Key, Output, Seed, Watch
from bocage.cli.inputs import Inputs
from bocage.jobs.preparing import Encoded
from bocage.jobs.table import LAND
from bocage.land.results import ShapeName

_FORMATS = tuple(LAND.formats)

Size = Annotated[str | None, typer.Option(metavar="WIDTH[,HEIGHT]", help="In metres.", show_default="6000")]


def land(
    shape: Annotated[
        str | None, typer.Argument(metavar="[SHAPE]", help=f"{', '.join(get_args(ShapeName))}.", show_default="coast")
    ] = None,
    seed: Seed = None,
    key: Key = None,
    size: Size = None,
    sketch: Annotated[Path | None, common.input_file("A picture to follow: dark is sea, and bright is high.")] = None,
    relief: Annotated[float | None, common.metres("The highest point.", "suits the shape")] = None,
    cell_size: Annotated[float | None, common.metres("From a height to the next.", "a side over 512")] = None,
    rivers: Annotated[float | None, common.number("More or fewer rivers.", default="1")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Make land that rivers have shaped."""
    options: dict[str, Any] = {"shape": shape, "seed": seed, "key": key, "size": size and common.sides(size)}
    options |= {"relief": relief, "cell_size": cell_size, "rivers": rivers}
    options["format"] = outputs.format_of(_FORMATS, format, output)

    def work(inputs: Inputs) -> None:
        prepared = inputs.prepare(LAND, options | {"sketch": sketch and inputs.read(sketch)}, common.assignments(field))
        with messages.working("Eroding"):
            encoded = LAND.respond(prepared)
        inputs.show(prepared)
        show_heights(encoded)
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch)


def show_heights(encoded: Encoded) -> None:
    """What a file of heights cannot hold, and whoever opens it needs."""
    if "X-Min-Height" in encoded.headers:
        told = "black: {X-Min-Height} m, white: {X-Max-Height} m, cell: {X-Cell-Size} m, columns: {X-Columns}"
        messages.note(told.format_map(encoded.headers))
