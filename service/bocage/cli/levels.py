"""`bocage levels`"""

import re
import sys
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from bocage.cli import common, level_runs
from bocage.cli.common import Fields, Output
from bocage.core.errors import InvalidField
from bocage.jobs.fields import from_text, merge
from bocage.jobs.orders import Order, prepare
from bocage.jobs.schemas.common import validated
from bocage.jobs.table import EVALUATE, PLAYTEST, PROBLEMS, RENDER, SOLVE, Job
from bocage.language.source import decode

app = typer.Typer(no_args_is_help=True, help="Evolve, measure, solve, playtest and draw levels.")
app.command()(level_runs.evolve)
app.command()(level_runs.search)

_PNG_SIZE = slice(16, 24)
"""Where a PNG has its width and height."""

Problem = Annotated[str, typer.Argument(metavar="PROBLEM", help="A name from `bocage levels problems`.")]
LevelFile = Annotated[
    str, typer.Argument(metavar="FILE", help="One level or several, a Sokoban collection, or - for standard input.")
]
Number = Annotated[int | None, typer.Option("--level", min=1, help="Only this level of the file, counted from 1.")]
Preset = Annotated[str | None, typer.Option(help="A named set of targets.")]
MaxNodes = Annotated[int | None, typer.Option(help="The most states to search.", show_default="1000000")]


@app.command()
def problems(as_json: Annotated[bool, typer.Option("--json", help="Show everything about each.")] = False) -> None:
    """List the kinds of level, and their presets."""
    listed = PROBLEMS.respond(prepare(PROBLEMS.request())).body
    if as_json:
        common.write(listed + b"\n", None)
        return
    for problem in orjson.loads(listed)["problems"]:
        typer.echo(f"{problem['name']:<12}{problem['description']}")
        for name, preset in problem["presets"].items():
            typer.echo(f"  --preset {name:<11}{preset['description']}")


@app.command()
def evaluate(
    problem: Problem, file: LevelFile, level: Number = None, preset: Preset = None, field: Fields = None
) -> None:
    """Measure a level against its targets. Each level of a collection gets a line of JSON."""
    _answer_each(EVALUATE, problem, file, level, {"preset": preset}, field)


@app.command()
def solve(
    problem: Problem, file: LevelFile, level: Number = None, max_nodes: MaxNodes = None, field: Fields = None
) -> None:
    """Find the moves that win a level. Each level of a collection gets a line of JSON."""
    _answer_each(SOLVE, problem, file, level, {"max_nodes": max_nodes}, field)


@app.command()
def render(
    problem: Problem,
    file: LevelFile,
    level: Number = None,
    solution: Annotated[bool, typer.Option("--solution", help="Draw the solution on it.")] = False,
    tile_size: Annotated[int | None, typer.Option(help="A tile's side in pixels.", show_default="32")] = None,
    field: Fields = None,
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="png, svg, text, tmj, tmx or tileset.", show_default="text")
    ] = None,
    output: Output = None,
) -> None:
    """Draw a level. A Tiled map gets its tileset beside it, unless that file is there already."""
    from bocage.jobs.render import tileset_name  # The other commands start faster without numba.

    chosen = common.format_of(RENDER, format, output, "text")
    if chosen in ("png", "tileset") and not output and sys.stdout.isatty():
        raise typer.BadParameter("A terminal cannot show a PNG. Give a file: -o level.png")
    with common.refusals_shown():
        dna = _one_level_in(file, problem, level)
        options = {"problem": problem, "dna": dna, "solution": solution or None, "tile_size": tile_size}
        encoded = RENDER.respond(_order(RENDER, options | {"format": chosen}, field))
        common.write(encoded.body, output)
        if (status := encoded.headers.get("X-Solution", "solved")) != "solved":
            common.errors.print(f"No solution is drawn: the solver says `{status}`.")
        if output and chosen in ("tmj", "tmx"):
            tiles = output.with_name(tileset_name(problem))
            tileset = RENDER.respond(_order(RENDER, options | {"format": "tileset"}, field)).body
            if not tiles.exists():
                common.write(tileset, tiles)
            elif tiles.read_bytes()[_PNG_SIZE] != tileset[_PNG_SIZE]:
                common.errors.print(
                    f"`{tiles.name}` is there already, and does not fit this map's `legend` or tile size. "
                    "Remove it, or write the map to another folder."
                )


@app.command()
def playtest(
    problem: Problem,
    file: LevelFile,
    agent: Annotated[str | None, typer.Option(help="Who plays.", show_default="the problem's first")] = None,
    episodes: Annotated[int | None, typer.Option(help="How many times it plays.")] = None,
    demonstration: Annotated[list[str] | None, typer.Option(help="A recorded play, to train on first.")] = None,
    picture: Annotated[str | None, typer.Option(help="curve, heatmap, failures or replay.")] = None,
    level: Number = None,
    seed: common.Seed = None,
    key: common.Key = None,
    field: Fields = None,
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="json, png, svg or gif.", show_default="json")
    ] = None,
    output: Output = None,
) -> None:
    """Have an agent play a level. A PNG or an SVG has its learning curve or a heat map, and a GIF its replay."""
    chosen = common.format_of(PLAYTEST, format, output, "json")
    if chosen in ("png", "gif") and not output and sys.stdout.isatty():
        raise typer.BadParameter(f"A terminal cannot show a picture. Give a file: -o play.{chosen}")
    options = {"agent": agent, "episodes": episodes, "demonstrations": demonstration or None, "picture": picture}
    with common.refusals_shown():
        options |= {"problem": problem, "dna": _one_level_in(file, problem, level), "format": chosen}
        order = _order(PLAYTEST, options | {"seed": seed, "key": key}, field)
        common.write(PLAYTEST.respond(order).body, output)
        if seed is None and chosen != "json":
            common.errors.print(f"seed: {order.seed}", style="dim")


def _answer_each(job: Job, problem: str, file: str, level: int | None, options: dict[str, Any], field: Fields) -> None:
    with common.refusals_shown():
        for dna in _levels_in(file, problem, level):
            common.write(job.respond(_order(job, options | {"problem": problem, "dna": dna}, field)).body + b"\n", None)


def _one_level_in(file: str, problem: str, number: int | None) -> str:
    dna, *others = _levels_in(file, problem, number)
    if others:
        raise InvalidField.named("--level", f"The file has {len(others) + 1:,} levels. Choose one.")
    return dna


def _levels_in(file: str, problem: str, number: int | None) -> list[str]:
    text = decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    levels = _split(text, problem) or [text]
    if number and number > len(levels):
        raise InvalidField.named("--level", f"It is {number:,}, and the file has {len(levels):,}.")
    return [levels[number - 1]] if number else levels


def _split(text: str, problem: str) -> list[str]:
    """Sokoban's DNA need have no walls round it, so a file is a collection only if it is more than one board."""
    from bocage.levels.xsb import is_collection, read_collection

    if problem == "sokoban":
        return read_collection(text) if is_collection(text) else []
    if problem in level_runs.ONE_LINE_PROBLEMS:
        lines = [line for line in text.splitlines() if line]
        is_one_column = problem == "queens" and all(line.strip().isdecimal() for line in lines)
        return [] if is_one_column else lines
    return re.split(r"(?:\r?\n){2,}", text.strip("\r\n"))


def _order(job: Job, options: dict[str, Any], assignments: Fields) -> Order[Any]:
    fields = from_text(job.request, map(common.split_assignment, assignments or ()))
    merge(fields, {name: value for name, value in options.items() if value is not None})
    return prepare(validated(job.request, fields), limits=common.load_settings().job_limits)
