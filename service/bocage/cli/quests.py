"""`bocage quests`"""

from typing import Annotated

import typer

from bocage.cli import common
from bocage.cli.common import Fields, File, Folders, Grammar, Key, Output, Params, Seed
from bocage.jobs.compiled import text_program
from bocage.jobs.table import QUESTS


def quests(
    file: File,
    count: Annotated[int | None, typer.Option("--count", "-n", help="How many results.", show_default="1")] = None,
    seed: Seed = None,
    key: Key = None,
    offset: Annotated[int | None, typer.Option(help="The number of the first result.")] = None,
    mode: Annotated[
        str | None, typer.Option(help="weighted, uniform, unique or ordered.", show_default="weighted")
    ] = None,
    start: Annotated[str | None, typer.Option(help="Another start rule.")] = None,
    param: Params = None,
    pin: Annotated[
        list[str] | None, typer.Option(metavar="RULE=TEXT", help="Fix a pick; RULE.TAG=VALUE fixes a tag.")
    ] = None,
    field: Fields = None,
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="text, json or jsonl.", show_default="text")
    ] = None,
    output: Output = None,
    grammars: Folders = None,
) -> None:
    """Expand a text grammar, or a Tracery grammar."""
    grammar = Grammar.load(file, grammars)
    options = {"count": count, "seed": seed, "key": key, "offset": offset, "mode": mode, "start": start}
    options["format"] = common.format_of(QUESTS, format, output, "text")
    with common.refusals_shown(grammar):
        order = grammar.order(
            QUESTS, options, [*common.prefixed("params", param), *common.prefixed("pin", pin), *(field or ())]
        )
        encoded = QUESTS.respond(order)
        common.show_diagnostics(grammar, text_program(order.grammar).warnings, common.errors)
        if order.request.seed is None:
            common.errors.print(f"seed: {order.seed}", style="dim")
        common.write(encoded.body, output)
