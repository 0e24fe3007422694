"""`bocage roads`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, Folders, Key, Output, Params, Seed, Watch, input_file
from bocage.cli.inputs import Inputs
from bocage.cli.terrain import show_warnings, told_by_name
from bocage.jobs.table import ROADS

_FORMATS = tuple(ROADS.formats)
_OF_THE_MAP = ("shapes-left-out", "terrain-fitted", "no-latitude", "no-cell-size")
"""These warnings have no line in the grammar to point at."""


def roads(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE", help="A grammar's file or library name. With --connect it is optional.", show_default=False
        ),
    ] = None,
    seed: Seed = None,
    key: Key = None,
    size: Annotated[
        str | None, typer.Option(metavar="WIDTH[,HEIGHT]", help="The map, in metres.", show_default="3000")
    ] = None,
    param: Params = None,
    loops: Annotated[bool | None, typer.Option(help="Close loops.", show_default="as the grammar says")] = None,
    lots: Annotated[bool, typer.Option("--lots", help="Cut the blocks into lots.")] = False,
    roadside: Annotated[bool, typer.Option("--roadside", help="Add lots along the other roads too.")] = False,
    buildings: Annotated[bool, typer.Option("--buildings", help="Put buildings on the lots.")] = False,
    building_rules: Annotated[
        str | None, typer.Option(metavar="FILE", help="A grammar whose `building` rule chooses them.")
    ] = None,
    land: Annotated[
        str | None, typer.Option(metavar="SHAPE", help="Stand on island, coast, valley, hills or mountains.")
    ] = None,
    connect: Annotated[
        list[str] | None, typer.Option(metavar="X,Y", help="A place to join by road. Give two or more.")
    ] = None,
    show_loops: Annotated[bool, typer.Option("--show-loops", help="Draw the added loops in red.")] = False,
    terrain: Annotated[Path | None, input_file("A heightmap. Scale it with --set terrain.cell_size=30.")] = None,
    density: Annotated[Path | None, input_file("A picture of where people live.")] = None,
    boundary: Annotated[Path | None, input_file("GeoJSON: the map's outline, in place of --size.")] = None,
    water: Annotated[list[Path] | None, input_file("GeoJSON: what only a bridge may cross.")] = None,
    no_build: Annotated[list[Path] | None, input_file("GeoJSON: what no road may enter.")] = None,
    existing: Annotated[list[Path] | None, input_file("GeoJSON: roads that are there already.")] = None,
    units: Annotated[str | None, common.choice("Of the GeoJSON: metres or degrees.", default="metres")] = None,
    lonlat: Annotated[str | None, typer.Option(metavar="LON,LAT", help="Where the origin is on the Earth.")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Grow a town from a road grammar."""
    if not (file or connect or field):
        raise typer.BadParameter("Give a grammar, or places to --connect.", param_hint="FILE")
    options: dict[str, Any] = {
        "seed": seed,
        "key": key,
        "format": outputs.format_of(_FORMATS, format, output),
        "size": common.sides(size) if size else None,
        "loops": None if loops is None else {"enabled": loops},
        "lots": {"roadside": roadside or None} if lots or roadside else None,
        "land": land and {"shape": land},
        "connect": connect and [place.split(",") for place in connect],
        "show_loops": show_loops or None,
        "units": units,
        "lonlat": lonlat and lonlat.split(","),
    }

    def work(inputs: Inputs) -> None:
        assignments = common.assignments(field, params=param)
        files: dict[str, Any] = {
            # The road grammar is read last, since diagnostics point into the last one.
            "buildings": {"grammar": inputs.read_grammar(building_rules)}
            if building_rules
            else {}
            if buildings
            else None,
            "grammar": file and inputs.read_grammar(file),
            "terrain": terrain
            and {"heightmap": inputs.read(terrain), **told_by_name(terrain, assignments, "terrain.")},
            "density": density and {"image": inputs.read(density)},
            "boundary": boundary and inputs.read_text(boundary),
        }
        for name, paths in (("water", water), ("no_build", no_build), ("existing", existing)):
            texts = [inputs.read_text(path) for path in paths or ()]
            files[name] = texts[0] if len(texts) == 1 else texts or None
        prepared = inputs.prepare(ROADS, options | files, assignments)
        with messages.working("Growing"):
            encoded = ROADS.respond(prepared)
        inputs.show(prepared, [one for one in encoded.warnings if one["code"] not in _OF_THE_MAP])
        show_warnings(one for one in encoded.warnings if one["code"] in _OF_THE_MAP)
        if encoded.headers.get("X-Stopped") == "max_segments" or b'"stopped":"max_segments"' in encoded.body:
            messages.note(f"Growth ended at `max_segments`, {prepared.request.max_segments:,}.")
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch, folders=grammars)
