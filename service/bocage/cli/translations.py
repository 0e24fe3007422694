"""`bocage translations`"""

from pathlib import Path
from typing import Annotated

import typer

from bocage.cli import common, outputs, running
from bocage.cli.common import Fields, File, Folders, Params, Watch
from bocage.cli.inputs import Inputs
from bocage.jobs.table import CHECK
from bocage.language.source import decode


def translations(
    file: File,
    locale: Annotated[str, typer.Option(metavar="CODE", help="The language to translate into, such as de or pt-BR.")],
    param: Params = None,
    field: Fields = None,
    format: Annotated[str | None, common.choice("Only po, so far.", "--format", "-f", default="po")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            dir_okay=False,
            help="The .po file to write, or to update.",
            show_default="standard output",
        ),
    ] = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Write a gettext file for a translator. Run again, it keeps what was translated and marks what has changed."""
    outputs.own_format_of(("po",), format or "po", output)

    def work(inputs: Inputs) -> None:
        from bocage.jobs.translations import updated_file  # The other commands start faster without Babel.

        earlier = decode(output.read_bytes()) if output and outputs.is_file(output) and output.is_file() else None
        options = {"grammar": inputs.read_grammar(file), "locale": locale, "translation": earlier or None}
        prepared = inputs.prepare(CHECK, options, common.assignments(field, params=param))
        inputs.write(updated_file(prepared, Path(file).stem), output)

    running.run(work, output, watch=watch, folders=grammars)
