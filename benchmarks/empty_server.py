"""The peer for a request's overhead: a FastAPI route that does nothing."""

from unittest.mock import patch

from fastapi import FastAPI

from bocage.api import app
from bocage.runtime.settings import Settings

empty = FastAPI()


@empty.get("/")
@empty.get("/readyz")
async def nothing() -> dict[str, str]:
    return {}


if __name__ == "__main__":
    # Bocage's own `serve` runs it, so that uvicorn's options are the same, whatever they become.
    with patch.object(app, "create_app", return_value=empty):
        app.serve(Settings())
