"""What the commands share: their options, reading a grammar, running a job and showing what went wrong."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from bocage.core.diagnostics import Diagnostic, did_you_mean
from bocage.core.errors import BocageError, InvalidField, NotFound
from bocage.core.limits import setting
from bocage.jobs.fields import from_text, merge
from bocage.jobs.library import Library, read_grammar
from bocage.jobs.orders import Order, prepare
from bocage.jobs.schemas.common import validated
from bocage.jobs.table import Job
from bocage.language.source import decode, normalise
from bocage.runtime.settings import Settings

File = Annotated[
    str, typer.Argument(metavar="FILE", help="A grammar file, a library grammar's name, or - for standard input.")
]
Seed = Annotated[int | None, typer.Option(help="The seed. Without one, it is drawn and shown.")]
Key = Annotated[str | None, typer.Option(help="Any text, mixed into the seed.")]
Params = Annotated[list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter's value.")]
Fields = Annotated[
    list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="Any field, as in a query string.")
]
Folders = Annotated[
    list[Path] | None, typer.Option("--grammars", exists=True, file_okay=False, help="A folder of library grammars.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", dir_okay=False, help="Write here; the extension picks the format.")
]

errors = Console(stderr=True, highlight=False, soft_wrap=True, markup=False, emoji=False)

_WIDEST_EXCERPT = 160


@dataclass
class Grammar:
    """The grammar that a command was given."""

    label: str
    text: str
    library: Library
    settings: Settings

    @classmethod
    def load(cls, file: str, folders: list[Path] | None) -> "Grammar":
        with refusals_shown():
            settings = load_settings(grammars=folders)
            library = Library(settings.grammars)
            if file == "-":
                return cls("<stdin>", normalise(decode(sys.stdin.buffer.read())), library, settings)
            text = read_grammar(file) if Path(file).exists() and not Path(file).is_dir() else library.find(file)
            if text is None:
                raise NotFound(
                    f"`{file}` is neither a file nor a library grammar. {did_you_mean(file, library.names())}"
                )
            return cls(file, text, library, settings)

    def order(self, job: Job, options: dict[str, Any], assignments: Iterable[str]) -> Order[Any]:
        fields = from_text(job.request, map(split_assignment, assignments))
        merge(fields, {"grammar": self.text} | {name: value for name, value in options.items() if value is not None})
        return prepare(validated(job.request, fields), self.library, self.settings.job_limits)


def load_settings(**flags: Any) -> Settings:
    """A flag that is not given leaves the setting to its variable."""
    given = {name: value for name, value in flags.items() if value not in (None, [])}
    try:
        return validated(Settings, given)
    except InvalidField as refusal:
        first = refusal.extra["errors"][0]
        name = first["field"].partition(".")[0]
        raise InvalidField.named(f"--{name}" if name in given else setting(name), first["message"]) from None


def prefixed(field: str, assignments: list[str] | None) -> list[str]:
    return [f"{field}.{assignment}" for assignment in assignments or ()]


def format_of(job: Job, chosen: str | None, output: Path | None, default: str) -> str:
    if chosen or not output:
        return chosen or default
    extension = {".txt": "string" if "string" in job.formats else "text"}.get(
        output.suffix.lower(), output.suffix[1:].lower()
    )
    if extension not in job.formats:
        raise typer.BadParameter(
            f"No format has the extension `{output.suffix}`. Give --format: {', '.join(job.formats)}."
        )
    return extension


def write(body: bytes, output: Path | None) -> None:
    if output:
        output.write_bytes(body)
    else:
        sys.stdout.buffer.write(body + b"\n" * (body.endswith(b"}") and sys.stdout.isatty()))
        sys.stdout.buffer.flush()


@contextmanager
def refusals_shown(grammar: Grammar | None = None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (BocageError, OSError) as refusal:
        if isinstance(refusal, BocageError) and refusal.diagnostics and grammar:
            show_diagnostics(grammar, refusal.diagnostics, errors)
        else:
            errors.print(Text.assemble(("error: ", "bold red"), str(refusal).strip()))
        raise typer.Exit(1) from None


def show_diagnostics(grammar: Grammar, diagnostics: Iterable[Diagnostic], console: Console) -> None:
    """Each as a compiler would show it: the place, the line, and a caret under the column."""
    lines = grammar.text.split("\n")
    for found in diagnostics:
        colour = "bold red" if found["severity"] == "error" else "bold yellow"
        place = f"{grammar.label}:{found['line']}:{found['column']}: "
        console.print(
            Text.assemble(
                (place, "bold"), (f"{found['severity']}: ", colour), found["message"], (f" [{found['code']}]", "dim")
            )
        )
        line = "".join(" " if unicodedata.category(one) == "Cc" else one for one in lines[found["line"] - 1])
        first = max(0, found["column"] - _WIDEST_EXCERPT // 2) if len(line) > _WIDEST_EXCERPT else 0
        margin = " " * len(f"{found['line']:>4}")
        console.print(Text.assemble((f"{found['line']:>4} | ", "dim"), line[first : first + _WIDEST_EXCERPT]))
        console.print(
            Text.assemble((f"{margin} | ", "dim"), " " * cell_len(line[first : found["column"] - 1]), ("^", colour))
        )
        console.print(Text.assemble((f"{margin} = ", "dim"), found["hint"]))


def split_assignment(assignment: str) -> tuple[str, str]:
    # Python keeps an argument's bytes that are not UTF-8 as lone surrogates, which no answer could carry.
    name, equals, value = assignment.encode(errors="replace").decode().partition("=")
    if name + equals + value != assignment:
        raise InvalidField.named(name, "It is not UTF-8.")
    if not equals:
        raise InvalidField.named(name, "Give it a value, as in NAME=VALUE.")
    return name, value
