"""`bocage levels`"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from bocage.cli import common, help_pages, messages, outputs, running
from bocage.cli.common import Fields, Key, Options, Output, Preset, Problem, Seed, Targets, Watch, choice, number
from bocage.cli.inputs import Inputs
from bocage.cli.levels import level_files, level_models, level_runs
from bocage.cli.levels.level_runs import Assignments, Number
from bocage.core.errors import InvalidField
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.levels.render import RenderRequest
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
    fields = {"problem": problem, "preset": preset, "targets": common.targets(target), "level": level, "format": chosen}
    _answer_each(EVALUATE, file, fields, partial(common.assignments, field, options=option), output, watch)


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
    fields = {"problem": problem, "preset": preset, "max_nodes": max_nodes, "level": level, "format": chosen}
    _answer_each(SOLVE, file, fields, partial(common.assignments, field, options=option), output, watch)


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
    is_text = output and output.suffix.lower() in level_runs.TEXT_EXTENSIONS[1:]
    chosen = outputs.format_of(_RENDERINGS, format or ("text" if is_text else None), output)
    options = {"problem": problem, "preset": preset, "solution": solution or None, "tile_size": tile_size}

    def work(inputs: Inputs) -> None:
        given = options | {"dna": inputs.read_text(file), "level": level, "format": chosen}
        prepared = inputs.prepare(RENDER, given, common.assignments(field, options=option))
        with level_files.level_as_a_flag(), messages.working("Drawing"):
            if output and outputs.is_file(output) and chosen in ("tmj", "tmx"):
                encoded = _map_with_tileset(inputs, prepared, output)
            else:
                encoded = RENDER.respond(prepared)
        inputs.write(encoded.body, output)
        if (status := encoded.headers.get("X-Solution", "solved")) != "solved":
            messages.note(f"No solution is drawn: the solver says `{status}`.", "yellow")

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
    fields: dict[str, Any] = {"problem": problem, "preset": preset, "agent": agent, "level": level, "format": chosen}
    fields |= {"episodes": episodes, "picture": picture, "seed": seed, "key": key}
    with running.refusals_shown():
        fields["demonstrations"] = [*map(_moves, demonstration)] if demonstration else None
    _answer_each(PLAYTEST, file, fields, partial(common.assignments, field, options=option), output, watch)


app = help_pages.group(
    "Evolve, learn, measure, solve, playtest and draw levels.",
    problems,
    level_runs.evolve,
    level_runs.search,
    level_models.learn,
    level_models.generate,
    evaluate,
    solve,
    playtest,
    render,
)


def _answer_each(
    job: Job, file: Path, fields: dict[str, Any], assignments: Assignments, output: Path | None, watch: bool
) -> None:
    """Standard output gets each answer as it comes, and a file gets all or none."""

    def work(inputs: Inputs) -> None:
        prepared, bodies = inputs.prepare(job, fields | {"dna": inputs.read_text(file)}, assignments()), []
        with level_files.level_as_a_flag():
            for body in _bodies(job, prepared):
                if outputs.is_file(output):
                    bodies.append(body)
                else:
                    inputs.write(body, None)
        inputs.show(prepared)
        if bodies:
            inputs.write(b"".join(bodies), output)

    running.run(work, output, watch=watch)


def _bodies(job: Job, prepared: PreparedRequest[Any]) -> Iterator[bytes]:
    if prepared.request.format not in _ANSWERS:
        with messages.working("Working"):
            body = job.respond(prepared).body
        yield body
        return
    from bocage.jobs.levels.answers import answers  # The other commands start faster without numba.

    each = answers(prepared, only_one=prepared.request.format != "jsonl")
    for position in count(prepared.request.level or 1):
        with messages.working(f"Level {position:,}"):
            answer = next(each, None)
        if answer is None:
            return
        yield to_json(answer) + b"\n"


def _moves(play: str) -> Any:
    """Letters, or a list in JSON."""
    try:
        return orjson.loads(play) if play.startswith("[") else play
    except orjson.JSONDecodeError as error:
        raise InvalidField.named("--demonstration", f"It is not valid JSON, at character {error.pos + 1}.") from None


def _map_with_tileset(inputs: Inputs, prepared: PreparedRequest[RenderRequest], map_file: Path) -> Encoded:
    def drawn(**changes: object) -> Encoded:
        return RENDER.respond(replace(prepared, request=prepared.request.model_copy(update=changes)))

    tileset = drawn(format="tileset", solution=False).body
    tiles = _tileset_beside(map_file, prepared.request, tileset)
    encoded = drawn(tileset=prepared.request.tileset or tiles.name)
    if not tiles.exists():
        inputs.write(tileset, tiles)
    return encoded


def _tileset_beside(map_file: Path, request: RenderRequest, tileset: bytes) -> Path:
    """One that is there may have been painted over, so it is kept. A map that it does not fit gets one of its own."""
    from bocage.jobs.levels.render import tileset_name  # The other commands start faster without numba.

    usual = map_file.parent / (request.tileset or tileset_name(request.problem))
    if request.tileset or not usual.is_file() or (found := usual.read_bytes()) == tileset:
        return usual
    if found[_PNG_SIZE] == tileset[_PNG_SIZE] and not request.legend:
        return usual
    return usual.with_stem(f"{usual.stem}-{sha256(tileset).hexdigest()[:6]}")
