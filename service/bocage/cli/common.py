"""The options that several commands take, and the settings that all of them keep to."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from bocage.core.errors import InvalidField
from bocage.core.limits import setting
from bocage.jobs.schemas.common import validated
from bocage.runtime.settings import Settings

STANDARD = Path("-")
"""Standard input, or standard output."""


def number(help: str, *names: str, default: str | bool = False) -> Any:
    """`default` is only shown. An option that is not given stays None, and leaves the choice to the request."""
    return typer.Option(*names, metavar="N", help=help, show_default=default)


def metres(help: str, default: str) -> Any:
    return typer.Option(metavar="METRES", help=help, show_default=default)


def choice(help: str, *names: str, default: str | bool = False) -> Any:
    return typer.Option(*names, metavar="NAME", help=help, show_default=default)


def formats(names: Sequence[str]) -> Any:
    """The first is the default."""
    return choice(f"{', '.join(names[:-1])} or {names[-1]}.", "--format", "-f", default=names[0])


def input_file(help: str, metavar: str = "FILE") -> Any:
    return typer.Option(metavar=metavar, help=help, exists=True, dir_okay=False, allow_dash=True)


File = Annotated[
    str, typer.Argument(metavar="FILE", help="A grammar file, a library grammar's name, or - for standard input.")
]
Seed = Annotated[int | None, number("The seed. Without one, it is drawn and shown.")]
Key = Annotated[str | None, typer.Option(metavar="TEXT", help="Any text, mixed into the seed.")]
Start = Annotated[str | None, typer.Option(metavar="RULE", help="Another start rule.")]
Pins = Annotated[list[str] | None, typer.Option(metavar="RULE=TEXT", help="Fix a pick; RULE.TAG=VALUE fixes a tag.")]
Iterations = Annotated[int | None, number("How many generations to grow.", "--iterations", "-n", default="its own")]
Params = Annotated[list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter's value.")]
Fields = Annotated[
    list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="Any field, as in a query string.")
]
Folders = Annotated[
    list[Path] | None,
    typer.Option("--grammars", metavar="FOLDER", exists=True, file_okay=False, help="A folder of library grammars."),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        dir_okay=False,
        allow_dash=True,
        help="Write here; the extension picks the format.",
        show_default="standard output",
    ),
]
Watch = Annotated[bool, typer.Option("--watch", "-w", help="Run again whenever an input is saved, until Ctrl-C.")]

Problem = Annotated[str, typer.Argument(metavar="PROBLEM", help="A name from `bocage levels problems`.")]
Preset = Annotated[str | None, choice("A set of targets and options that the problem offers.")]
Options = Annotated[list[str] | None, typer.Option("--option", "-O", metavar="NAME=VALUE", help="A problem's option.")]
Targets = Annotated[
    list[str] | None,
    typer.Option("--target", "-t", metavar="METRIC=MIN..MAX", help="A target: route=30..40, route=30.., keys=1."),
]


def load_settings(**flags: Any) -> Settings:
    """A flag that is not given leaves the setting to its variable."""
    given = {name: value for name, value in flags.items() if value not in (None, [])}
    try:
        return validated(Settings, given)
    except InvalidField as refusal:
        first = refusal.extra["errors"][0]
        name = first["field"].partition(".")[0]
        raise InvalidField.named(f"--{name}" if name in given else setting(name), first["message"]) from None


def sides(size: str) -> list[str]:
    """One number is a square."""
    return re.split("[,x]", size) * (1 if re.search("[,x]", size) else 2)


def assignments(fields: list[str] | None, **members: list[str] | None) -> list[tuple[str, str]]:
    """What `--set` gives, with what its shorthands give: `-p level=3` is `--set params.level=3`."""
    prefixed = [f"{field}.{assignment}" for field, given in members.items() for assignment in given or ()]
    return [_split(assignment) for assignment in (*prefixed, *(fields or ()))]


def _split(assignment: str) -> tuple[str, str]:
    # Python keeps an argument's bytes that are not UTF-8 as lone surrogates, which no answer could carry.
    name, equals, value = assignment.encode(errors="replace").decode().partition("=")
    if name + equals + value != assignment:
        raise InvalidField.named(name, "It is not UTF-8.")
    if not equals:
        raise InvalidField.named(name, "Give it a value, as in NAME=VALUE.")
    return name, value


def targets(given: list[str] | None) -> dict[str, Any] | None:
    ranges: dict[str, Any] = {}
    for assignment in given or ():
        metric, _, bounds = assignment.rpartition("=")
        if not metric:
            raise typer.BadParameter(f"`{assignment}` is no target. Write it as in route=30..40.")
        low, dots, high = bounds.partition("..")
        if not dots and (ends := re.fullmatch(r"(-?[0-9.]+) ?[-:] ?([0-9.]+)", bounds)):
            raise typer.BadParameter(f"A range has two dots. Write {metric}={ends[1]}..{ends[2]}")
        ranges[metric] = None if bounds == "null" else {"min": low or None, "max": (high if dots else low) or None}
    return ranges or None
