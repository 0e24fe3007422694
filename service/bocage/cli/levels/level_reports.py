"""What a run shows besides its levels: its progress, what it missed, and its history."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bocage.cli import messages
from bocage.core.diagnostics import Diagnostic
from bocage.jobs.schemas.levels import learnt
from bocage.jobs.schemas.levels.runs import Moment, RunAnswer


def _bar() -> Progress:
    columns = BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    return Progress(*columns, console=messages.errors, transient=True, disable=not messages.errors.is_terminal)


@contextmanager
def stages_bar() -> Iterator[Callable[[learnt.Progress], None]]:
    with _bar() as bar:
        task = bar.add_task("learning", total=None)

        def show(at: learnt.Progress) -> None:
            words = f"{at['stage']}: {at['done']:,} of {at['total']:,}"
            bar.update(task, description=words, completed=at["done"], total=at["total"] * 1.001)

        yield show


@contextmanager
def progress_bar() -> Iterator[Callable[[Moment], None]]:
    """The bar is the best fitness so far, since a run mostly ends when that is full, long before its budget."""
    with _bar() as bar:
        task = bar.add_task("starting", total=None)

        def show(moment: Moment) -> None:
            score = "" if moment["best_score"] is None else f", score {moment['best_score']:g}"
            words = f"generation {moment['generation']:,}: fitness {moment['best']:.3f}{score}"
            bar.update(task, description=words, completed=moment["best"], total=1.001)  # A full bar stops its clock.

        yield show


def show_warnings(warnings: Iterable[Diagnostic]) -> None:
    for warning in warnings:
        messages.note(f"{warning['message']} {warning['hint']}", "yellow")


def summarise_model(answer: learnt.LearnAnswer) -> None:
    found = f"{len(answer['tiles']):,} tiles"
    if size := answer.get("pattern_size"):
        anchors = ", ".join(answer["anchor"]) or "no side"
        found += f", and {answer['patterns']:,} patterns of {size} x {size}, anchored at {anchors}"
    messages.note(found)
    show_warnings(answer["warnings"])


def summarise(answer: RunAnswer) -> None:
    if answer["stopped"] == "scoring":
        messages.note("Score these candidates, and go on with --state and --set scores=1,2,...")
    elif answer["stopped"] == "budget":
        feasible = sum(level["feasible"] for level in answer["levels"])
        messages.note(f"{feasible} feasible, after {answer['evaluations']:,} evaluations")
        for miss in answer["best"]["missed"]:
            wanted = f"{miss.get('min', '')}..{miss.get('max', '')}"
            value = "no value" if miss["value"] is None else miss["value"]
            messages.note(f"The best misses {miss['target']}={wanted}, with {value}.", "yellow")


def plot(history: list[Moment], path: Path) -> bytes:
    from bocage.formats import chart, png, svg  # The other commands start faster without numpy.

    def series(*names: str) -> chart.Chart:
        rows: list[Any] = history
        return {name.replace("_", " "): [moment[name] for moment in rows] for name in names}

    has_scores = any(moment["best_score"] is not None for moment in history)
    charts = [series("best", "mean", "diversity"), *[series("best_score", "mean_score")] * has_scores]
    drawing = chart.draw_charts([moment["generation"] for moment in history], "generation", charts)
    return png.encode_png(drawing) if path.suffix.lower() == ".png" else svg.encode_svg(drawing)
