"""What a command reads, and the request that it makes of that."""

import os
import sys
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import typer

from bocage.cli import messages, outputs
from bocage.cli.common import STANDARD, load_settings
from bocage.cli.messages import Grammar
from bocage.core.diagnostics import Diagnostic, did_you_mean
from bocage.core.errors import BocageError, NotFound
from bocage.core.streams import draw_seed
from bocage.jobs.fields import from_text, merge
from bocage.jobs.preparing import PreparedRequest, prepare
from bocage.jobs.schemas.common import SeededRequest, validated
from bocage.jobs.table import Job
from bocage.language.library import Library
from bocage.language.source import decode, normalise


class Inputs:
    """It remembers what the last run read, so that `--watch` can tell a save from all else that happens in a folder."""

    def __init__(self, folders: list[Path] | None, *, watched: bool, output: Path | None = None) -> None:
        """A request is refused if `output` is among its inputs, so that no work is spent on it."""
        self._output = output
        self.settings = load_settings(grammars=folders)
        self.grammar: Grammar | None = None
        self._library = Library(self.settings.grammars)
        self._watched = watched
        self._seed = draw_seed()  # One for all runs, so that a result changes only as far as the edit changes it.
        self._files: list[Path] = []
        self._from_library: list[Path] = []
        self._looks: list[tuple[Callable[[], object], object]] = []

    def forget(self) -> None:
        self.grammar, self._files, self._from_library, self._looks = None, [], [], []

    def read(self, file: Path) -> bytes:
        if file == STANDARD and file in self._files:
            raise typer.BadParameter("Only one input can be - for standard input.")
        self._files.append(file)
        if file == STANDARD:
            return self._piped
        self._remember(partial(_stamp, file))
        return outputs.when_released(file.read_bytes, file, for_ever=self._watched)

    def read_text(self, file: Path) -> str:
        return decode(self.read(file))

    def read_grammar(self, name: str) -> str:
        """From a file, or else from the library."""
        file = Path(name)
        if file == STANDARD or (file.exists() and not file.is_dir()):
            text = normalise(self.read_text(file))
        else:
            text = self._library_grammar(name)
        self._remember(lambda: self._library.gather(text).included)
        self.grammar = Grammar("<stdin>" if file == STANDARD else name, text)
        return text

    def prepare(
        self, job: Job, options: dict[str, Any], assignments: Iterable[tuple[str, str]]
    ) -> PreparedRequest[Any]:
        """An option that is None was not given."""
        fields = from_text(job.request, assignments)
        merge(fields, {name: value for name, value in options.items() if value is not None})
        prepared = prepare(validated(job.request, fields), self._library, self.settings.job_limits)
        named = [*(prepared.files.included if prepared.files else ()), fields.get("library") or ""]
        self._from_library += (path for name in named for path in self._library.paths(name))
        self.require_no_input(self._output)
        if _draws_its_seed(prepared):
            prepared.seed = self._seed
        return prepared

    def show(self, prepared: PreparedRequest[Any], warnings: Iterable[Diagnostic] = ()) -> None:
        """The grammar's warnings, and the seed if it was drawn."""
        if self.grammar:
            messages.show_diagnostics(self.grammar, warnings)
        if _draws_its_seed(prepared):
            messages.note(f"seed: {prepared.seed}")

    def write(self, body: bytes, output: Path | None, *, in_place: bool = False) -> None:
        """Only a command that mends a level may write `in_place`, and under `--watch` that would never end."""
        if self._watched or not in_place:
            self.require_no_input(output)
        outputs.write(body, output, patient=self._watched)

    def require_no_input(self, *written: Path | None) -> None:
        """By the file and not by its name, as a link, another case or `< FILE` is the same file."""
        for output in (path for path in written if path and outputs.is_file(path) and path.is_file()):
            if any(_is_same(output, file) for file in (*self._files, *self._from_library)):
                raise typer.BadParameter(f"`{output}` is an input, and would be lost.")

    def folders(self) -> set[Path]:
        """Where a change could matter. Many editors save by renaming, so a file itself cannot be watched."""
        around = {file.resolve().parent for file in self._files if file != STANDARD}
        return around | set(self.settings.grammars)

    def have_changed(self) -> bool:
        return any(_seen(look) != seen for look, seen in self._looks)

    @cached_property
    def _piped(self) -> bytes:
        return sys.stdin.buffer.read()

    def _library_grammar(self, name: str) -> str:
        self._remember(partial(_stamp, Path(name)))
        self._remember(partial(self._library.find, name))
        if (text := self._library.find(name)) is None:
            self._files.append(Path(name))
            hint = did_you_mean(name, self._library.names())
            raise NotFound(f"`{name}` is neither a file nor a library grammar. {hint}")
        self._from_library += self._library.paths(name)
        return text

    def _remember(self, look: Callable[[], object]) -> None:
        if self._watched:
            self._looks.append((look, _seen(look)))


def _draws_its_seed(prepared: PreparedRequest[Any]) -> bool:
    return isinstance(prepared.request, SeededRequest) and prepared.request.seed is None


def _is_same(output: Path, file: Path) -> bool:
    try:
        return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()) if file == STANDARD else file.stat())
    except OSError:
        return False


def _stamp(file: Path) -> object:
    stat = file.stat()
    return stat.st_mtime_ns, stat.st_size, stat.st_ino


def _seen(look: Callable[[], object]) -> object:
    try:
        return look()
    except (BocageError, OSError):
        return None
