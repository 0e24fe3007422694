"""What a command says besides its result. All of it goes to standard error."""

import unicodedata
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from bocage.core.diagnostics import Diagnostic
from bocage.core.errors import BocageError

_WIDEST_EXCERPT = 160


class Grammar(NamedTuple):
    label: str
    text: str


def plain_console(**options: Any) -> Console:
    """It prints users' text as it is."""
    return Console(highlight=False, soft_wrap=True, markup=False, emoji=False, **options)


errors = plain_console(stderr=True)


def note(words: str, style: str = "dim") -> None:
    errors.print(words, style=style)


def working(words: str) -> AbstractContextManager[object]:
    """A spinner, on a terminal only."""
    if not errors.is_terminal:
        return nullcontext()
    return Live(Spinner("dots", Text(words)), console=errors, transient=True, redirect_stdout=False)


def show_refusal(refusal: BocageError | OSError, grammar: Grammar | None = None) -> None:
    if isinstance(refusal, BocageError) and refusal.diagnostics and grammar:
        show_diagnostics(grammar, refusal.diagnostics)
        return
    words = str(refusal).strip()
    if isinstance(refusal, OSError) and refusal.filename:
        words = f"`{refusal.filename}`: {refusal.strerror}."
    places = (f"{place}: " for place in getattr(refusal, "__notes__", ()))
    errors.print(Text.assemble(("error: ", "bold red"), *places, words))


def show_diagnostics(grammar: Grammar, diagnostics: Iterable[Diagnostic], console: Console | None = None) -> None:
    """Each as a compiler would show it: the place, the line, and a caret under the column."""
    console = console or errors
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
