"""`bocage levels evolve` and `bocage levels search`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bocage.cli import common, level_files, messages, outputs, running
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
from bocage.jobs.orders import to_json
from bocage.jobs.schemas.runs import Moment, RunAnswer
from bocage.jobs.table import EVOLVE, JOBS, SEARCH, Job
from bocage.language.source import decode

_FORMATS = ("text", "json")
_TEXT_EXTENSIONS = ("", ".txt", ".text", ".dna", ".xsb", ".sok")

Count = Annotated[int | None, number("How many different levels.", "--count", "-n", default="1")]
Maximize = Annotated[str | None, typer.Option(metavar="EXPRESSION", help="What to raise among the feasible levels.")]
Fixed = Annotated[Path | None, input_file("A template, in which ? is free.")]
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
    fields |= {"fixed": fixed, "symmetry": symmetry, "targets": common.targets(target), "maximize": maximize}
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
    param: Params = None,
    algorithm: Annotated[str | None, choice("hill_climb, anneal or gradient.", default="anneal")] = None,
    dna: Annotated[Path | None, input_file("The level to start from.")] = None,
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
    fields |= {"fixed": fixed, "symmetry": symmetry, "targets": common.targets(target), "maximize": maximize}
    fields |= {"algorithm": algorithm, "dna": dna, "max_evaluations": max_evaluations}
    assignments = partial(common.assignments, field, options=option, params=param)
    _run(SEARCH, fields, assignments, _Files(grammar, grammars, state, plot, output), format, watch)


def _run(
    job: Job,
    given: dict[str, Any],
    assignments: Callable[[], list[tuple[str, str]]],
    files: _Files,
    format: str | None,
    watch: bool,
) -> None:
    chosen = _format_of(format, files.output)
    if files.plot and files.plot.suffix.lower() not in (".png", ".svg"):
        raise typer.BadParameter("A plot is a .png or an .svg file.", param_hint="--plot")
    if watch and files.state:
        raise typer.BadParameter("A run cannot go on from its state once an input has changed.", param_hint="--watch")

    def work(inputs: Inputs) -> None:
        outputs.require_folder(files.state, files.plot)
        options = {name: inputs.read_text(one) if isinstance(one, Path) else one for name, one in given.items()}
        options["grammar"] = files.grammar and inputs.read_grammar(files.grammar)
        options["state"] = decode(files.state.read_bytes()) if files.state and files.state.exists() else None
        order = inputs.order(job, options, assignments())
        with _progress_bar() as order.report:
            answer: RunAnswer = import_module(f"bocage.jobs.{job.name}").answer_to(order)
        order.seed = answer["seed"]  # A state has its own.
        inputs.show(order, answer["warnings"])
        _summarise(answer)
        dnas = answer.get("candidates") or [level["dna"] for level in answer["levels"]]
        body = to_json(answer) if chosen == "json" else level_files.join(dnas, given["problem"]).encode()
        inputs.write(body, files.output, in_place=True)
        if files.state:
            outputs.write(f"{answer['state']}\n".encode(), files.state)
        if files.plot:
            _plot(answer["history"], files.plot)

    running.run(work, files.output, watch=watch, folders=files.folders, in_place=True)


def _format_of(chosen: str | None, output: Path | None) -> str:
    """Games have extensions of their own for levels as text, so only one that means another format is refused."""
    extension = output.suffix.lower() if output else ""
    if extension[1:] in {name for job in JOBS for name in job.formats} - set(_FORMATS) and not chosen:
        hint = "`bocage levels render` makes a picture or a map of a level."
        raise typer.BadParameter(f"It writes text or json, not `{extension}`. {hint}", param_hint="--output")
    if not chosen and extension not in (".json", *_TEXT_EXTENSIONS):
        messages.note(f"No format has the extension `{extension}`, so the levels are written as text.", "yellow")
    return outputs.own_format_of(_FORMATS, chosen or ("json" if extension == ".json" else "text"), output)


@contextmanager
def _progress_bar() -> Iterator[Callable[[Moment], None]]:
    """The bar is the best fitness so far, since a run mostly ends when that is full, long before its budget."""
    columns = BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    with Progress(*columns, console=messages.errors, transient=True, disable=not messages.errors.is_terminal) as bar:
        task = bar.add_task("starting", total=None)

        def show(moment: Moment) -> None:
            score = "" if moment["best_score"] is None else f", score {moment['best_score']:g}"
            words = f"generation {moment['generation']:,}: fitness {moment['best']:.3f}{score}"
            bar.update(task, description=words, completed=moment["best"], total=1.001)  # A full bar stops its clock.

        yield show


def _summarise(answer: RunAnswer) -> None:
    if answer["stopped"] == "scoring":
        messages.note("Score these candidates, and go on with --state and --set scores=1,2,...")
    elif answer["stopped"] == "budget":
        feasible = sum(level["feasible"] for level in answer["levels"])
        messages.note(f"{feasible} feasible, after {answer['evaluations']:,} evaluations")
        for miss in answer["best"]["missed"]:
            wanted = f"{miss.get('min', '')}..{miss.get('max', '')}"
            value = "no value" if miss["value"] is None else miss["value"]
            messages.note(f"The best misses {miss['target']}={wanted}, with {value}.", "yellow")


def _plot(history: list[Moment], path: Path) -> None:
    from bocage.formats import chart, png, svg  # The other commands start faster without numpy.

    def series(*names: str) -> chart.Chart:
        rows: list[Any] = history
        return {name.replace("_", " "): [moment[name] for moment in rows] for name in names}

    has_scores = any(moment["best_score"] is not None for moment in history)
    charts = [series("best", "mean", "diversity"), *[series("best_score", "mean_score")] * has_scores]
    drawing = chart.draw_charts([moment["generation"] for moment in history], "generation", charts)
    outputs.write(png.encode_png(drawing) if path.suffix.lower() == ".png" else svg.encode_svg(drawing), path)
