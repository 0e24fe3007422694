"""A command's `--help`, in a user's words and with none of Python's types."""

from typing import Any

import typer
from typer.core import TyperCommand


class _Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*(str(argument.metavar) for argument in self._parameters(ctx, "argument")), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for sort in ("argument", "option"):
            if parameters := self._parameters(ctx, sort):
                with formatter.section(f"{sort.title()}s"):
                    formatter.write_dl([(_spelling(one), _meaning(one)) for one in parameters])

    def _parameters(self, ctx: Any, sort: str) -> list[Any]:
        return [one for one in self.get_params(ctx) if one.param_type_name == sort]


def _spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar)
    names = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    return f"{names} {parameter.metavar or ''}".strip()


def _meaning(parameter: Any) -> str:
    default = f" Default: {parameter.show_default}." if isinstance(parameter.show_default, str) else ""
    return f"{parameter.help}{default}"


def group(help: str, *commands: Any, epilog: str | None = None) -> typer.Typer:
    app = typer.Typer(
        help=help,
        epilog=epilog,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
    )
    for command in commands:
        app.command(cls=_Command)(command)
    return app
