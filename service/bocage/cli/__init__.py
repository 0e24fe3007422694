"""The `bocage` command."""

from typing import Annotated

import typer

from bocage.cli import (
    check,
    dungeons,
    help_pages,
    land,
    quests,
    roads,
    serve,
    terrain,
    translations,
    trees,
    worlds,
)
from bocage.cli.levels import commands as levels
from bocage.core.version import ENGINE

app = help_pages.group(
    "Procedural content from grammars.",
    serve.serve,
    worlds.world,
    quests.quests,
    trees.trees,
    roads.roads,
    land.land,
    terrain.terrain,
    dungeons.dungeons,
    check.check,
    translations.translations,
    epilog="Try `bocage quests village -n 3`, or `bocage trees oak -o oak.png`.\n\n"
    "The exit code is 0 when all is well, 1 when a job is refused, and 2 when the command is misused.",
)
app.add_typer(levels.app, name="levels")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(ENGINE)
        raise typer.Exit


@app.callback()
def _bocage(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    app(prog_name="bocage")
