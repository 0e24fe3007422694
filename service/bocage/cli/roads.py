"""`bocage roads`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.cli import common
from bocage.cli.common import Fields, File, Folders, Grammar, Key, Output, Params, Seed
from bocage.jobs.table import ROADS

_BINARY = ("glb", "png")


def roads(
    file: File,
    seed: Seed = None,
    key: Key = None,
    size: Annotated[
        str | None, typer.Option(metavar="WIDTH[,HEIGHT]", help="The map, in metres.", show_default="3000")
    ] = None,
    param: Params = None,
    loops: Annotated[bool | None, typer.Option(help="Close loops.", show_default="as the grammar says")] = None,
    lots: Annotated[bool, typer.Option("--lots", help="Cut the blocks into lots.")] = False,
    show_loops: Annotated[bool, typer.Option("--show-loops", help="Draw the added loops in red.")] = False,
    terrain: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A PNG heightmap. Scale it with --set terrain.cell_size=30."),
    ] = None,
    density: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A PNG of where people live.")
    ] = None,
    field: Fields = None,
    format: Annotated[
        str | None,
        typer.Option("--format", "-f", help="json, geojson, graphml, osm, svg, png or glb.", show_default="json"),
    ] = None,
    output: Output = None,
    grammars: Folders = None,
) -> None:
    """Grow a town from a road grammar. Give polygons as JSON: --set 'water=[...]'."""
    from bocage.jobs import roads as job  # The other commands start faster without numba.

    grammar = Grammar.load(file, grammars)
    chosen = common.format_of(ROADS, format, output, "json")
    if chosen in _BINARY and not output and sys.stdout.isatty():
        raise typer.BadParameter(f"A terminal cannot show {chosen}. Give a file: -o town.{chosen}")
    with common.refusals_shown(grammar):
        options: dict[str, Any] = {
            "seed": seed,
            "key": key,
            "format": chosen,
            "size": _sides(size) if size else None,
            "loops": None if loops is None else {"enabled": loops},
            "lots": {"enabled": True} if lots else None,
            "show_loops": show_loops or None,
            "terrain": {"heightmap": terrain.read_bytes()} if terrain else None,
            "density": {"image": density.read_bytes()} if density else None,
        }
        order = grammar.order(ROADS, options, [*common.prefixed("params", param), *(field or ())])
        town = job.grown(order)
        encoded = job.encode(order, town)
        common.show_diagnostics(grammar, town.warnings, common.errors)
        if town.stopped == "max_segments":
            common.errors.print(f"Growth ended at `max_segments`, {order.request.max_segments:,}.", style="dim")
        if order.request.seed is None:
            common.errors.print(f"seed: {order.seed}", style="dim")
        common.write(encoded.body, output)


def _sides(size: str) -> list[str]:
    sides = size.replace("x", ",").split(",")
    return sides * 2 if len(sides) == 1 else sides
