"""Every name that a program or a script may use, a line each: exports, their arguments, flags and settings."""

import inspect

from typer.main import get_command

import bocage
from bocage.cli import app
from bocage.core.limits import setting
from bocage.runtime.settings import Settings


def names():
    return sorted({*_exports(), *_flags("bocage", get_command(app)), *map(setting, Settings.model_fields)})


def _exports():
    for name in bocage.__all__:
        yield f"bocage.{name}"
        if inspect.isfunction(export := getattr(bocage, name)):
            yield from (f"bocage.{name}({argument})" for argument in inspect.signature(export).parameters)


def _flags(called, command):
    yield called
    for parameter in command.params:
        yield from (f"{called} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-")
    for name, inner in getattr(command, "commands", {}).items():
        yield from _flags(f"{called} {name}", inner)
