"""Where a result goes, and in which format."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import typer

from bocage.cli import messages
from bocage.cli.common import STANDARD

Result = TypeVar("Result")

_TRIES, _PAUSE_SECONDS = 10, 0.1
_BINARY = {
    "glb": ".glb",
    "png": ".png",
    "gif": ".gif",
    "tileset": ".png",
    "heightmap": ".png",
    "r16": ".r16",
    "cover": ".png",
}
_OTHER_EXTENSIONS = {"text": [".txt"], "string": [".txt"], "jsonl": [".ndjson"], "tmj": [".json"], "r16": [".raw"]}


def is_file(output: Path | None) -> bool:
    return output not in (None, STANDARD)


def format_of(formats: Sequence[str], chosen: str | None, output: Path | None) -> str:
    """`--format`, or else what the output's extension says, or else the first."""
    if output and is_file(output) and not chosen:
        chosen = _named_by(output, formats)
    chosen = chosen or formats[0]
    if chosen in _BINARY and chosen in formats and not is_file(output) and sys.stdout.isatty():
        raise typer.BadParameter(f"A terminal cannot show {chosen}. Give a file: -o result{_BINARY[chosen]}")
    return chosen


def own_format_of(formats: Sequence[str], chosen: str | None, output: Path | None) -> str:
    """For formats that are the command's and not the request's, so that nothing else would refuse a wrong one."""
    if chosen and chosen not in formats:
        raise typer.BadParameter(f"`{chosen}` is not one of: {', '.join(formats)}.", param_hint="--format")
    return format_of(formats, chosen, output)


def _named_by(output: Path, formats: Sequence[str]) -> str:
    for name in formats:
        if output.suffix.lower() in (f".{name}", *_OTHER_EXTENSIONS.get(name, ())):
            return name
    fault = f"No format has the extension `{output.suffix}`" if output.suffix else f"`{output.name}` has no extension"
    raise typer.BadParameter(f"{fault}. Change it, or give --format: {', '.join(formats)}.", param_hint="--output")


def require_folder(*outputs: Path | None) -> None:
    """Before the work, which may be long."""
    for output in outputs:
        if output and not output.parent.is_dir():
            raise FileNotFoundError(errno.ENOENT, "There is no such folder", str(output.parent))


def when_released(action: Callable[[], Result], file: Path, *, for_ever: bool) -> Result:
    """On Windows, a file that an editor, a viewer or a virus scanner has open is refused to everyone else."""
    attempt = 0
    while True:
        attempt += 1
        try:
            return action()
        except PermissionError:
            if attempt == _TRIES and not for_ever:
                raise
            if attempt == _TRIES:
                messages.note(f"Waiting for `{file}`, which another program holds or protects.", "yellow")
            time.sleep(_PAUSE_SECONDS)


def write(body: bytes, output: Path | None = None, *, patient: bool = False) -> None:
    if not output or not is_file(output):
        sys.stdout.buffer.write(body)
        sys.stdout.buffer.write(b"\n" * (sys.stdout.isatty() and not body.endswith(b"\n")))
        sys.stdout.buffer.flush()
        return
    try:
        if _is_replaceable(output):
            when_released(partial(_replace, output.resolve(), body), output, for_ever=patient)
        else:
            output.write_bytes(body)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(output)) from None


def _is_replaceable(path: Path) -> bool:
    """A pipe or a device is not, nor a file that is read-only or in a folder that is."""
    if not path.exists():
        return True
    return path.is_file() and os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def _replace(path: Path, body: bytes) -> None:
    """Whoever reads the file finds the old result or the new one, whole, even if the disk fills."""
    draft = path.with_name(f".bocage-{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(body)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        path.write_bytes(body)  # A file that is mounted into a container cannot be replaced.
    finally:
        draft.unlink(missing_ok=True)
