"""`bocage serve`"""

from typing import Annotated

import typer

from bocage.cli.common import Folders, load_settings, number
from bocage.cli.running import refusals_shown
from bocage.runtime.settings import require_sound_environment


def serve(
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, number("The port to listen on.", default="8000")] = None,
    workers: Annotated[int | None, number("Workers, besides the one for text.", default="one a core, up to 8")] = None,
    grammars: Folders = None,
) -> None:
    """Run the HTTP service and its playground. BOCAGE_* variables can give these settings, and every limit."""
    from bocage.api import app  # The other commands start faster without FastAPI.

    with refusals_shown():
        require_sound_environment()
        settings = load_settings(host=host, port=port, workers=workers, grammars=grammars)
    app.serve(settings)
