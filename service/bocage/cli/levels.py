"""`bocage levels`"""

from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from bocage.cli import common, help_pages, level_files, level_runs, messages, outputs, running
from bocage.cli.common import Fields, Key, Options, Output, Preset, Problem, Seed, Targets, Watch, choice, number
from bocage.cli.inputs import Inputs
from bocage.core.errors import BocageError, InvalidField
from bocage.jobs.orders import Encoded, prepare
from bocage.jobs.table import EVALUATE, PLAYTEST, PROBLEMS, RENDER, SOLVE, Job

_ANSWERS = ("jsonl", "json")
_RENDERINGS = ("text", "png", "svg", "tmj", "tmx", "tileset")
_PLAYS = (*_ANSWERS, "png", "svg", "gif")
_LISTS = ("text", "json")
_PNG_SIZE = slice(16, 24)
"""Where a PNG has its width and height."""

LevelFile = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="One level or several, a Sokoban collection, or - for standard input.", readable=False
    ),
]
Number = Annotated[
    int | None, typer.Option("--level", metavar="N", min=1, help="Only this level of the file, counted from 1.")
]


def problems(
    format: Annotated[str | None, common.formats(_LISTS)] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json, which has everything.")] = False,
    output: Output = None,
) -> None:
    """List the kinds of level, and their presets."""
    chosen = outputs.own_format_of(_LISTS, "json" if as_json else format, output)
    listed = PROBLEMS.respond(prepare(PROBLEMS.request())).body
    lines = []
    for problem in orjson.loads(listed)["problems"]:
        lines.append(f"{problem['name']:<12}{problem['description']}")
        lines += [f"  --preset {name:<10} {preset['description']}" for name, preset in problem["presets"].items()]
    with running.refusals_shown():
        outputs.write((listed if chosen == "json" else "\n".join(lines).encode()) + b"\n", output)


def evaluate(
    problem: Problem,
    file: LevelFile,
    level: Number = None,
    preset: Preset = None,
    option: Options = None,
    target: Targets = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_ANSWERS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Measure levels against their targets. Each gets a line of JSON."""
    chosen = outputs.own_format_of(_ANSWERS, format, output)
    options = {"problem": problem, "preset": preset, "targets": common.targets(target)}

    def work(inputs: Inputs) -> None:
        levels = _levels_in(inputs, file, problem, level, only_one=chosen == "json")
        _answer_each(inputs, EVALUATE, levels, options, common.assignments(field, options=option), output)

    running.run(work, output, watch=watch)


def solve(
    problem: Problem,
    file: LevelFile,
    level: Number = None,
    preset: Preset = None,
    option: Options = None,
    max_nodes: Annotated[int | None, number("The most states to search.", default="1000000")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_ANSWERS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Find the moves that win levels. Each gets a line of JSON."""
    chosen = outputs.own_format_of(_ANSWERS, format, output)
    options = {"problem": problem, "preset": preset, "max_nodes": max_nodes}

    def work(inputs: Inputs) -> None:
        levels = _levels_in(inputs, file, problem, level, only_one=chosen == "json")
        _answer_each(inputs, SOLVE, levels, options, common.assignments(field, options=option), output)

    running.run(work, output, watch=watch)


def render(
    problem: Problem,
    file: LevelFile,
    level: Number = None,
    preset: Preset = None,
    option: Options = None,
    solution: Annotated[bool, typer.Option("--solution", help="Draw the solution on it.")] = False,
    tile_size: Annotated[int | None, number("A tile's side in pixels.", default="32")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_RENDERINGS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Draw a level. A Tiled map gets its tileset beside it, unless that file is there already."""
    chosen = outputs.format_of(_RENDERINGS, format, output)
    options = {"problem": problem, "preset": preset, "solution": solution or None, "tile_size": tile_size}

    def work(inputs: Inputs) -> None:
        [dna] = _levels_in(inputs, file, problem, level, only_one=True).values()

        def drawn_as(format: str) -> Encoded:
            given = options | {"dna": dna, "format": format}
            with messages.working("Drawing"):
                return RENDER.respond(inputs.order(RENDER, given, common.assignments(field, options=option)))

        encoded = drawn_as(chosen)
        inputs.write(encoded.body, output)
        if (status := encoded.headers.get("X-Solution", "solved")) != "solved":
            messages.note(f"No solution is drawn: the solver says `{status}`.", "yellow")
        if output and outputs.is_file(output) and chosen in ("tmj", "tmx"):
            _put_tileset_beside(output, problem, drawn_as("tileset").body)

    running.run(work, output, watch=watch)


def playtest(
    problem: Problem,
    file: LevelFile,
    level: Number = None,
    preset: Preset = None,
    option: Options = None,
    agent: Annotated[str | None, choice("Who plays.", default="the problem's first")] = None,
    episodes: Annotated[int | None, number("How many times it plays.", default="the agent's own")] = None,
    demonstration: Annotated[
        list[str] | None, typer.Option(metavar="MOVES", help="A recorded play, as `solve` writes it, to train on.")
    ] = None,
    picture: Annotated[str | None, choice("curve, heatmap or failures in a PNG or an SVG; replay in a GIF.")] = None,
    seed: Seed = None,
    key: Key = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_PLAYS)] = None,
    output: Output = None,
    watch: Watch = False,
) -> None:
    """Have an agent play levels. Each gets a line of JSON, or one gets a picture."""
    chosen = outputs.own_format_of(_PLAYS, format, output)
    options: dict[str, Any] = {"problem": problem, "preset": preset, "agent": agent}
    options |= {"episodes": episodes, "picture": picture, "seed": seed, "key": key}

    def work(inputs: Inputs) -> None:
        levels = _levels_in(inputs, file, problem, level, only_one=chosen != "jsonl")
        given = options | {"demonstrations": [*map(_moves, demonstration)] if demonstration else None}
        given["format"] = "json" if chosen in _ANSWERS else chosen
        _answer_each(inputs, PLAYTEST, levels, given, common.assignments(field, options=option), output)

    running.run(work, output, watch=watch)


app = help_pages.group(
    "Evolve, measure, solve, playtest and draw levels.",
    problems,
    level_runs.evolve,
    level_runs.search,
    evaluate,
    solve,
    playtest,
    render,
)


def _levels_in(inputs: Inputs, file: Path, problem: str, number: int | None, *, only_one: bool) -> dict[int, str]:
    """By their numbers in the file."""
    levels = dict(enumerate(level_files.split(inputs.read_text(file), problem), 1))
    if number and number > len(levels):
        raise InvalidField.named("--level", f"It is {number:,}, and the file has {len(levels):,}.")
    if only_one and not number and len(levels) > 1:
        raise InvalidField.named("--level", f"The file has {len(levels):,} levels. Choose one for this format.")
    return {number: levels[number]} if number else levels


def _answer_each(
    inputs: Inputs,
    job: Job,
    levels: dict[int, str],
    options: dict[str, Any],
    assignments: list[tuple[str, str]],
    output: Path | None,
) -> None:
    """Standard output gets each answer as it comes, and a file gets all or none."""
    bodies = []
    for position, dna in levels.items():
        order = inputs.order(job, options | {"dna": dna}, assignments)
        try:
            with messages.working(f"Level {position:,} of {len(levels):,}" if len(levels) > 1 else "Working"):
                body = job.respond(order).body + b"\n" * (options.get("format", "json") == "json")
        except BocageError as refusal:
            if len(levels) > 1:
                refusal.add_note(f"level {position:,}")
            raise
        if outputs.is_file(output):
            bodies.append(body)
        else:
            outputs.write(body)
    inputs.show(order)
    if bodies:
        inputs.write(b"".join(bodies), output)


def _moves(play: str) -> Any:
    """Letters, or a list in JSON."""
    try:
        return orjson.loads(play) if play.startswith("[") else play
    except orjson.JSONDecodeError as error:
        raise InvalidField.named("--demonstration", f"It is not valid JSON, at character {error.pos + 1}.") from None


def _put_tileset_beside(map_file: Path, problem: str, tileset: bytes) -> None:
    from bocage.jobs.render import tileset_name  # The other commands start faster without numba.

    tiles = map_file.with_name(tileset_name(problem))
    if not tiles.exists():
        outputs.write(tileset, tiles)
    elif tiles.read_bytes()[_PNG_SIZE] != tileset[_PNG_SIZE]:
        messages.note(
            f"`{tiles.name}` is there already, and does not fit this map's `legend` or tile size. "
            "Remove it, or write the map to another folder.",
            "yellow",
        )
