"""`bocage trees`"""

import sys
from typing import Annotated

import typer

from bocage.cli import common
from bocage.cli.common import Fields, File, Folders, Grammar, Key, Output, Params, Seed
from bocage.jobs.table import TREES

_BINARY = ("glb", "png")


def trees(
    file: File,
    seed: Seed = None,
    key: Key = None,
    iterations: Annotated[
        int | None, typer.Option("--iterations", "-n", help="How many generations, in place of the grammar's own.")
    ] = None,
    param: Params = None,
    lods: Annotated[int | None, typer.Option(help="Levels of detail in a mesh file.", show_default="1")] = None,
    max_triangles: Annotated[int | None, typer.Option(help="A budget for the finest level of detail.")] = None,
    field: Fields = None,
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="json, glb, obj, svg, png or string.", show_default="json")
    ] = None,
    output: Output = None,
    grammars: Folders = None,
) -> None:
    """Grow a tree from a growth grammar. Give volumes as JSON: --set 'obstacles=[...]'."""
    from bocage.jobs import trees as job  # The other commands start faster without numba.

    grammar = Grammar.load(file, grammars)
    chosen = common.format_of(TREES, format, output, "json")
    if chosen in _BINARY and not output and sys.stdout.isatty():
        raise typer.BadParameter(f"A terminal cannot show {chosen}. Give a file: -o tree.{chosen}")
    options = {"seed": seed, "key": key, "iterations": iterations, "lods": lods, "max_triangles": max_triangles}
    with common.refusals_shown(grammar):
        order = grammar.order(TREES, options | {"format": chosen}, [*common.prefixed("params", param), *(field or ())])
        tree = job.grown(order)
        encoded = job.encode(order, tree)
        common.show_diagnostics(grammar, tree.warnings, common.errors)
        if order.request.seed is None:
            common.errors.print(f"seed: {order.seed}", style="dim")
        common.write(encoded.body + b"\n" * (chosen == "string" and not output and sys.stdout.isatty()), output)
