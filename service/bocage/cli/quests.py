"""`bocage quests`"""

from typing import Annotated

import typer

from bocage.cli import common, outputs, running
from bocage.cli.common import Fields, File, Folders, Key, Output, Params, Pins, Seed, Start, Watch, choice, number
from bocage.cli.inputs import Inputs
from bocage.cli.text_options import Facts, Locale, Rules, TranslationFile, text_options
from bocage.jobs.table import QUESTS

_FORMATS = ("text", "json", "jsonl", "csv")


def quests(
    file: File,
    count: Annotated[int | None, number("How many results.", "--count", "-n", default="1")] = None,
    seed: Seed = None,
    key: Key = None,
    offset: Annotated[int | None, number("The number of the first result.", default="0")] = None,
    mode: Annotated[str | None, choice("weighted, uniform, unique, ordered or campaign.", default="weighted")] = None,
    start: Start = None,
    param: Params = None,
    pin: Pins = None,
    rules: Rules = None,
    fact: Facts = None,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="WORDS", help="A fact that a campaign must end with.")
    ] = None,
    redraw: Annotated[
        list[str] | None, typer.Option(metavar="RULE=N", help="The same quest with another pick.")
    ] = None,
    locale: Locale = None,
    translation: TranslationFile = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Expand a text grammar, or a Tracery grammar."""
    options = {"count": count, "seed": seed, "key": key, "offset": offset, "mode": mode, "start": start}
    options["format"] = outputs.format_of(_FORMATS, format, output)

    def work(inputs: Inputs) -> None:
        given = options | text_options(inputs, file, rules, fact, locale, translation) | {"goal": goal or None}
        prepared = inputs.prepare(QUESTS, given, common.assignments(field, params=param, pin=pin, redraw=redraw))
        encoded = QUESTS.respond(prepared)
        inputs.show(prepared, encoded.warnings)
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch, folders=grammars)
