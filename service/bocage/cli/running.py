"""Running a command's work: once, or again at each save."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer

from bocage.cli import messages, outputs
from bocage.cli.inputs import Inputs
from bocage.core.errors import BocageError

REFUSED = 1

Work = Callable[[Inputs], None]


def run(
    work: Work, output: Path | None, *, watch: bool, folders: list[Path] | None = None, in_place: bool = False
) -> None:
    """With `in_place`, the work itself decides which input the output may replace."""
    with refusals_shown():
        outputs.require_folder(output)
        inputs = Inputs(folders, watched=watch, output=None if in_place else output)
    if watch:
        with suppress(KeyboardInterrupt):
            _keep_running(work, inputs, output)
    else:
        with refusals_shown(inputs):
            work(inputs)


@contextmanager
def refusals_shown(inputs: Inputs | None = None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Typer ends quietly.
    except (BocageError, OSError) as refusal:
        messages.show_refusal(refusal, inputs.grammar if inputs else None)
        raise typer.Exit(REFUSED) from None


def _keep_running(work: Work, inputs: Inputs, output: Path | None) -> None:
    while True:
        inputs.forget()
        try:
            with refusals_shown(inputs):
                work(inputs)
            outcome = f"Wrote {output}" if outputs.is_file(output) else "Done"
        except typer.Exit:
            outcome = "Failed"
        if not inputs.folders():
            raise typer.BadParameter("Nothing that was read is a file of yours.", param_hint="--watch")
        messages.note(f"{time.strftime('%H:%M:%S')} {outcome}. Watching; Ctrl-C ends.")
        _wait_for_a_save(inputs)


def _wait_for_a_save(inputs: Inputs) -> None:
    """It also looks twice a second, for a save that came during the run, or on a disk that sends no events."""
    import watchfiles  # The commands start faster without it.

    folders = [folder for folder in inputs.folders() if folder.is_dir()]
    for _ in watchfiles.watch(
        *folders, watch_filter=None, recursive=False, debounce=400, rust_timeout=500, yield_on_timeout=True
    ):
        if inputs.have_changed():
            return
