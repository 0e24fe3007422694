import asyncio

import httpx

from bocage.api.app import create_app
from bocage.api.routes import handler
from tests.support.server import problem


def test_a_fault_in_the_front_process_is_a_problem_that_gives_nothing_away(monkeypatch):
    def fault(*arguments):
        raise RuntimeError("private")

    async def ask():
        transport = httpx.ASGITransport(create_app(), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await client.get("/v1/quests/names")

    monkeypatch.setattr(handler, "prepare", fault)
    assert "private" not in str(problem(asyncio.run(ask()), 500, "internal-error"))
