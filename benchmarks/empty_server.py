"""The peer for a request's overhead: a FastAPI route that does nothing."""

from fastapi import FastAPI

from bocage.api.server import Server
from bocage.runtime.service import Service
from bocage.runtime.settings import Settings

empty = FastAPI()


@empty.get("/")
@empty.get("/readyz")
async def nothing() -> dict[str, str]:
    return {}


if __name__ == "__main__":
    # Bocage's own server runs it, so that uvicorn's options are the same, whatever they become.
    Server(empty, Service(Settings())).run()
