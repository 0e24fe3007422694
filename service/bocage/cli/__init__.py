"""The `bocage` command. It exits with 0 when all is well, 1 when a job is refused, and 2 when it is misused."""

from typing import Annotated

import typer

from bocage.cli import check, levels, quests, roads, serve, terrain, trees
from bocage.core.version import ENGINE

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve.serve)
app.command()(quests.quests)
app.command()(trees.trees)
app.command()(roads.roads)
app.command()(terrain.terrain)
app.add_typer(levels.app, name="levels")
app.command()(check.check)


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
    """Procedural content from grammars."""


def main() -> None:
    app(prog_name="bocage")
