"""`bocage levels evolve` and `bocage levels search`"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bocage.cli import common
from bocage.cli.common import Fields, Folders, Grammar, Key, Output, Params, Seed
from bocage.jobs.fields import from_text, merge
from bocage.jobs.library import Library
from bocage.jobs.orders import prepare, to_json
from bocage.jobs.schemas.common import validated
from bocage.jobs.schemas.runs import Moment, RunAnswer
from bocage.jobs.table import EVOLVE, SEARCH, Job
from bocage.language.source import decode

ONE_LINE_PROBLEMS = ("queens", "course")
"""A file has one of their levels on each line. Other levels have an empty line between them."""

Problem = Annotated[str, typer.Argument(metavar="PROBLEM", help="A problem's name, such as dungeon.")]
Count = Annotated[int | None, typer.Option("--count", "-n", help="How many different levels.", show_default="1")]
Preset = Annotated[str | None, typer.Option(help="A set of targets and options that the problem offers.")]
Options = Annotated[list[str] | None, typer.Option("--option", "-O", metavar="NAME=VALUE", help="A problem's option.")]
Targets = Annotated[
    list[str] | None,
    typer.Option("--target", "-t", metavar="METRIC=MIN..MAX", help="A target: route=30..40, route=30.., keys=1."),
]
Maximize = Annotated[str | None, typer.Option(help="An expression to raise among the feasible levels.")]
Fixed = Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="A template, in which ? is free.")]
Symmetry = Annotated[str | None, typer.Option(help="left_right, top_bottom or both.")]
Source = Annotated[
    str | None, typer.Option("--grammar", metavar="FILE", help="Breed this text grammar: a file or a library name.")
]
State = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Go on from this file, if it is there, and leave the state in it.")
]
Plot = Annotated[Path | None, typer.Option(dir_okay=False, help="Draw the history in this PNG or SVG file.")]
Format = Annotated[str | None, typer.Option("--format", "-f", help="text, for the DNA, or json.", show_default="text")]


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
    algorithm: Annotated[
        str | None, typer.Option(help="genetic, steady_state or map_elites.", show_default="genetic")
    ] = None,
    population: Annotated[int | None, typer.Option(help="Levels alive at once.", show_default="100")] = None,
    generations: Annotated[int | None, typer.Option(help="The most generations to breed.")] = None,
    field: Fields = None,
    state: State = None,
    plot: Plot = None,
    format: Format = None,
    output: Output = None,
    grammars: Folders = None,
) -> None:
    """Breed levels that meet their targets, by a genetic algorithm."""
    fields: dict[str, Any] = {"problem": problem, "count": count, "seed": seed, "key": key, "preset": preset}
    fields |= {"fixed": fixed, "symmetry": symmetry, "targets": _targets(target), "maximize": maximize}
    fields |= {"algorithm": algorithm, "population": population, "generations": generations}
    assignments = [*common.prefixed("options", option), *common.prefixed("params", param), *(field or ())]
    _run(EVOLVE, fields, assignments, grammar, grammars, state, plot, format, output)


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
    algorithm: Annotated[
        str | None, typer.Option(help="hill_climb, anneal or gradient.", show_default="anneal")
    ] = None,
    dna: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="The level to start from.")] = None,
    max_evaluations: Annotated[int | None, typer.Option(help="The most levels to score.")] = None,
    field: Fields = None,
    state: State = None,
    plot: Plot = None,
    format: Format = None,
    output: Output = None,
    grammars: Folders = None,
) -> None:
    """Find levels that meet their targets, by changing one a little at a time."""
    fields: dict[str, Any] = {"problem": problem, "count": count, "seed": seed, "key": key, "preset": preset}
    fields |= {"fixed": fixed, "symmetry": symmetry, "targets": _targets(target), "maximize": maximize}
    fields |= {"algorithm": algorithm, "dna": dna, "max_evaluations": max_evaluations}
    assignments = [*common.prefixed("options", option), *common.prefixed("params", param), *(field or ())]
    _run(SEARCH, fields, assignments, grammar, grammars, state, plot, format, output)


def _run(
    job: Job,
    given: dict[str, Any],
    assignments: list[str],
    source: str | None,
    folders: list[Path] | None,
    state: Path | None,
    plot: Path | None,
    format: str | None,
    output: Path | None,
) -> None:
    format = format or ("json" if output and output.suffix.lower() == ".json" else "text")
    if format not in ("text", "json") or (output and output.suffix.lower() in (".png", ".svg", ".tmj", ".tmx")):
        raise typer.BadParameter("It writes text or json. `bocage levels render` makes a picture or a map of a level.")
    if plot and plot.suffix.lower() not in (".png", ".svg"):
        raise typer.BadParameter("A plot is a .png or an .svg file.")
    grammar = Grammar.load(source, folders) if source else None
    given |= {"grammar": grammar and grammar.text, "state": state if state and state.exists() else None}
    with common.refusals_shown(grammar):
        settings = common.load_settings(grammars=folders)
        fields = from_text(job.request, map(common.split_assignment, assignments))
        merge(fields, {name: _read(value) for name, value in given.items() if value is not None})
        order = prepare(validated(job.request, fields), Library(settings.grammars), settings.job_limits)
        with _progress_bar() as order.report:
            answer: RunAnswer = import_module(f"bocage.jobs.{job.name}").answer_to(order)
        if grammar:
            common.show_diagnostics(grammar, answer["warnings"], common.errors)
        _summarise(answer, shows_seed="seed" not in fields)
        dnas = answer.get("candidates") or [level["dna"] for level in answer["levels"]]
        is_one_line = given["problem"] in (*ONE_LINE_PROBLEMS, "custom") and "\n" not in dnas[0]
        between = "\n" if is_one_line else "\n\n"
        common.write(to_json(answer) if format == "json" else f"{between.join(dnas)}\n".encode(), output)
        if state:
            state.write_text(answer["state"] + "\n")
        if plot:
            _plot(answer["history"], plot)


def _read(value: Any) -> Any:
    return decode(value.read_bytes()) if isinstance(value, Path) else value


def _targets(assignments: list[str] | None) -> dict[str, Any]:
    targets: dict[str, Any] = {}
    for assignment in assignments or ():
        metric, _, bounds = assignment.rpartition("=")
        if not metric:
            raise typer.BadParameter(f"`{assignment}` is no target. Write it as in route=30..40.")
        low, dots, high = bounds.partition("..")
        if not dots and (ends := re.fullmatch(r"(-?[0-9.]+) ?[-:] ?([0-9.]+)", bounds)):
            raise typer.BadParameter(f"A range has two dots. Write {metric}={ends[1]}..{ends[2]}")
        targets[metric] = None if bounds == "null" else {"min": low or None, "max": (high if dots else low) or None}
    return targets


@contextmanager
def _progress_bar() -> Iterator[Callable[[Moment], None]]:
    """The bar is the best fitness so far, since a run mostly ends when that is full, long before its budget."""
    columns = BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    with Progress(*columns, console=common.errors, transient=True, disable=not common.errors.is_terminal) as bar:
        task = bar.add_task("starting", total=None)

        def show(moment: Moment) -> None:
            score = "" if moment["best_score"] is None else f", score {moment['best_score']:g}"
            words = f"generation {moment['generation']:,}: fitness {moment['best']:.3f}{score}"
            bar.update(task, description=words, completed=moment["best"], total=1.001)  # A full bar stops its clock.

        yield show


def _summarise(answer: RunAnswer, *, shows_seed: bool) -> None:
    if shows_seed:
        common.errors.print(f"seed: {answer['seed']}", style="dim")
    if answer["stopped"] == "scoring":
        common.errors.print("Score these candidates, and go on with --state and --set scores=1,2,...", style="dim")
    elif answer["stopped"] == "budget":
        feasible = sum(level["feasible"] for level in answer["levels"])
        common.errors.print(f"{feasible} feasible, after {answer['evaluations']:,} evaluations", style="dim")
        for miss in answer["best"]["missed"]:
            wanted = f"{miss.get('min', '')}..{miss.get('max', '')}"
            common.errors.print(f"The best misses {miss['target']}={wanted}, with {miss['value']}.", style="yellow")


def _plot(history: list[Moment], path: Path) -> None:
    from bocage.formats import chart, png, svg  # The other commands start faster without numpy.

    def series(*names: str) -> chart.Chart:
        rows: list[Any] = history
        return {name.replace("_", " "): [moment[name] for moment in rows] for name in names}

    has_scores = any(moment["best_score"] is not None for moment in history)
    charts = [series("best", "mean", "diversity"), *[series("best_score", "mean_score")] * has_scores]
    drawing = chart.draw_charts([moment["generation"] for moment in history], "generation", charts)
    path.write_bytes(png.encode_png(drawing) if path.suffix.lower() == ".png" else svg.encode_svg(drawing))
