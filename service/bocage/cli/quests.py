"""`bocage quests`"""

from typing import Annotated

from bocage.cli import common, outputs, running
from bocage.cli.common import Fields, File, Folders, Key, Output, Params, Pins, Seed, Start, Watch, choice, number
from bocage.cli.inputs import Inputs
from bocage.jobs.table import QUESTS

_FORMATS = ("text", "json", "jsonl")


def quests(
    file: File,
    count: Annotated[int | None, number("How many results.", "--count", "-n", default="1")] = None,
    seed: Seed = None,
    key: Key = None,
    offset: Annotated[int | None, number("The number of the first result.", default="0")] = None,
    mode: Annotated[str | None, choice("weighted, uniform, unique or ordered.", default="weighted")] = None,
    start: Start = None,
    param: Params = None,
    pin: Pins = None,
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
        options["grammar"] = inputs.read_grammar(file)
        prepared = inputs.prepare(QUESTS, options, common.assignments(field, params=param, pin=pin))
        encoded = QUESTS.respond(prepared)
        inputs.show(prepared, encoded.warnings)
        inputs.write(encoded.body, output)

    running.run(work, output, watch=watch, folders=grammars)
