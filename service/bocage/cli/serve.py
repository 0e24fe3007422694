"""`bocage serve`"""

from typing import Annotated

import typer

from bocage.cli.common import Folders, load_settings, refusals_shown


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.", show_default="8000")] = None,
    workers: Annotated[
        int | None, typer.Option(help="Workers, besides the one for text.", show_default="one a core")
    ] = None,
    grammars: Folders = None,
) -> None:
    """Run the HTTP service. These settings, and every limit, can also come from BOCAGE_* variables."""
    from bocage.api import app  # The other commands start faster without FastAPI.

    with refusals_shown():
        settings = load_settings(host=host, port=port, workers=workers, grammars=grammars)
    app.serve(settings)
