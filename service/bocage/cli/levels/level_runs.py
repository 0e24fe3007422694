"""`bocage levels evolve` and `bocage levels search`"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import orjson
import typer

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import (
    Fields,
    Folders,
    Key,
    Options,
    Output,
    Params,
    Preset,
    Problem,
    Seed,
    Targets,
    Watch,
    choice,
    input_file,
    number,
)
from bocage.cli.inputs import Inputs
from bocage.cli.levels import level_files, level_reports
from bocage.core.errors import NothingFits
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.schemas.levels.runs import RunAnswer, SearchRequest
from bocage.jobs.table import EVOLVE, JOBS, SEARCH, Job
from bocage.language.source import decode

_FORMATS = ("text", "json")
TEXT_EXTENSIONS = ("", ".txt", ".text", ".dna", ".xsb", ".sok")

Assignments = Callable[[], list[tuple[str, str]]]
Number = Annotated[
    int | None, typer.Option("--level", metavar="N", min=1, help="Only this level of the file, counted from 1.")
]
Count = Annotated[int | None, number("How many different levels.", "--count", "-n", default="1")]
Maximize = Annotated[str | None, typer.Option(metavar="EXPRESSION", help="What to raise among the feasible levels.")]
Fixed = Annotated[Path | None, input_file("A template, in which ? is free.")]
Model = Annotated[Path | None, input_file("Breed in the style of this model, from `bocage levels learn`.")]
Symmetry = Annotated[str | None, choice("left_right, top_bottom or both.")]
Source = Annotated[
    str | None, typer.Option("--grammar", metavar="FILE", help="Breed this text grammar: a file or a library name.")
]
State = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", dir_okay=False, help="Go on from this file, if it is there, and leave the state in it."
    ),
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Draw the history in this PNG or SVG file.")
]
Format = Annotated[str | None, common.formats(_FORMATS)]


class _Files(NamedTuple):
    grammar: str | None
    folders: list[Path] | None
    state: Path | None
    plot: Path | None
    output: Path | None


def evolve(
    problem: Problem,
    count: Count = None,
    seed: Seed = None,
    key: Key = None,
    preset: Preset = None,
    option: Options = None,
    target: Targets = None,
    maximize: Maximize = None,
    fixed: Fixed = None,
    symmetry: Symmetry = None,
    grammar: Source = None,
    model: Model = None,
    param: Params = None,
    algorithm: Annotated[str | None, choice("genetic, steady_state or map_elites.", default="genetic")] = None,
    population: Annotated[int | None, number("Levels alive at once.", default="100")] = None,
    generations: Annotated[int | None, number("The most generations to breed.")] = None,
    field: Fields = None,
    state: State = None,
    plot: Plot = None,
    format: Format = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Breed levels that meet their targets, by a genetic algorithm."""
    fields: dict[str, Any] = {"problem": problem, "count": count, "seed": seed, "key": key, "preset": preset}
    fields |= {
        "model": model,
        "fixed": fixed,
        "symmetry": symmetry,
        "targets": common.targets(target),
        "maximize": maximize,
    }
    fields |= {"algorithm": algorithm, "population": population, "generations": generations}
    assignments = partial(common.assignments, field, options=option, params=param)
    _run(EVOLVE, fields, assignments, _Files(grammar, grammars, state, plot, output), format, watch)


def search(
    problem: Problem,
    count: Count = None,
    seed: Seed = None,
    key: Key = None,
    preset: Preset = None,
    option: Options = None,
    target: Targets = None,
    maximize: Maximize = None,
    fixed: Fixed = None,
    symmetry: Symmetry = None,
    grammar: Source = None,
    model: Model = None,
    param: Params = None,
    algorithm: Annotated[str | None, choice("hill_climb, anneal or gradient.", default="anneal")] = None,
    dna: Annotated[Path | None, input_file("The level to start from.")] = None,
    level: Number = None,
    max_evaluations: Annotated[int | None, number("The most levels to score.")] = None,
    field: Fields = None,
    state: State = None,
    plot: Plot = None,
    format: Format = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Find levels that meet their targets, by local search."""
    fields: dict[str, Any] = {"problem": problem, "count": count, "seed": seed, "key": key, "preset": preset}
    fields |= {
        "model": model,
        "fixed": fixed,
        "symmetry": symmetry,
        "targets": common.targets(target),
        "maximize": maximize,
    }
    fields |= {"algorithm": algorithm, "dna": dna, "level": level, "max_evaluations": max_evaluations}
    assignments = partial(common.assignments, field, options=option, params=param)
    _run(SEARCH, fields, assignments, _Files(grammar, grammars, state, plot, output), format, watch)


def _run(
    job: Job, given: dict[str, Any], assignments: Assignments, files: _Files, format: str | None, watch: bool
) -> None:
    chosen = _format_of(format, files.output)
    if files.plot and files.plot.suffix.lower() not in (".png", ".svg"):
        raise typer.BadParameter("A plot is a .png or an .svg file.", param_hint="--plot")
    if watch and files.state:
        raise typer.BadParameter("A run cannot go on from its state once an input has changed.", param_hint="--watch")

    written = [path.resolve() for path in (files.output, files.state, files.plot) if path and outputs.is_file(path)]
    if len(set(written)) < len(written):
        raise typer.BadParameter("--output, --state and --plot each need a file of their own.")
    mended = given["dna"] if _is_same(given.get("dna"), files.output) and chosen == "text" and not watch else None

    def work(inputs: Inputs) -> None:
        outputs.require_folder(files.state, files.plot)
        options = dict(given)
        options["fixed"] = given["fixed"] and inputs.read_text(given["fixed"])
        options["model"] = given["model"] and level_files.model_in(inputs.read(given["model"]))
        options["grammar"] = files.grammar and inputs.read_grammar(files.grammar)
        inputs.require_no_input(files.output)
        start = inputs.read(given["dna"]) if given.get("dna") else None
        options["dna"] = None if start is None else decode(start)
        prepared = inputs.prepare(job, options, assignments())
        inputs.require_no_input(files.state, files.plot, None if mended else files.output)
        if files.state and files.state.exists():
            prepared = inputs.prepare(job, options | {"state": inputs.read_text(files.state)}, assignments())
        with level_files.level_as_a_flag():
            rows = _rows_to_replace(prepared) if mended else []
            with level_reports.progress_bar() as prepared.report:
                encoded = job.respond(prepared)
        answer: RunAnswer = orjson.loads(encoded.body)
        prepared.seed = answer["seed"]  # A state has its own.
        inputs.show(prepared, answer["warnings"])
        level_reports.show_warnings(() if inputs.grammar else answer["warnings"])
        level_reports.summarise(answer)
        texts = answer.get("candidates") or [*map(level_files.text_of, answer["levels"])]
        if not mended or start is None:
            body = encoded.body if chosen == "json" else level_files.join(texts, given["problem"]).encode()
            inputs.write(body, files.output)
        elif answer["best"]["feasible"]:
            inputs.write(level_files.with_rows_replaced(start, rows, texts[0]), mended, in_place=True)
        if files.state:
            inputs.write(f"{answer['state']}\n".encode(), files.state, in_place=True)
        if files.plot:
            inputs.write(level_reports.plot(answer["history"], files.plot), files.plot)
        if mended and not answer["best"]["feasible"]:
            raise NothingFits(f"No level that was found meets the targets, so `{mended}` is as it was.")

    running.run(work, files.output, watch=watch, folders=files.folders, in_place=bool(mended))


def _is_same(file: Path | None, output: Path | None) -> bool:
    return bool(file and output and file.is_file() and output.is_file() and file.samefile(output))


def _rows_to_replace(prepared: PreparedRequest[SearchRequest]) -> list[int]:
    from bocage.jobs.levels.convert import entries_of  # The other commands start faster without numba.
    from bocage.levels.files.editor_maps import format_of

    request = prepared.request
    faults = {
        "it is a map": bool(format_of(request.dna or "")),
        "its letters are a model's": request.model is not None,
        "one level can only be replaced by one": request.count > 1,
        "the candidates have not been scored yet": request.scoring == "caller" or request.problem == "custom",
        "it is XML": request.problem == "sokoban" and (request.dna or "").lstrip().startswith("<"),
    }
    if fault := next((words for words, holds in faults.items() if holds), None):
        raise typer.BadParameter(f"It is an input, and {fault}. Write to another file.", param_hint="--output")
    [entry] = entries_of(prepared).values()
    return [row.number for row in entry.rows]


def _format_of(chosen: str | None, output: Path | None) -> str:
    """Games have extensions of their own for levels as text, so only one that means another format is refused."""
    extension = output.suffix.lower() if output else ""
    if extension[1:] in {"slc", *(name for job in JOBS for name in job.formats)} - set(_FORMATS) and not chosen:
        hint = "`bocage levels render` makes a picture or a map of a level."
        hint = "Sokoban programs read text too: name it .xsb or .sok." if extension == ".slc" else hint
        raise typer.BadParameter(f"It writes text or json, not `{extension}`. {hint}", param_hint="--output")
    if not chosen and extension not in (".json", *TEXT_EXTENSIONS):
        messages.note(f"No format has the extension `{extension}`, so the levels are written as text.", "yellow")
    return outputs.own_format_of(_FORMATS, chosen or ("json" if extension == ".json" else "text"), output)
