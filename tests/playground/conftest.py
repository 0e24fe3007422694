import os

import pytest

from tests.playground.driver import Playground, chromium
from tests.playground.levels import KEEP_BLOBS, QUICK


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def address(request):
    """Of the playground. `PLAYGROUND_URL` names that of a server that is already running."""
    return os.environ.get("PLAYGROUND_URL") or f"http://127.0.0.1:{request.getfixturevalue('server').port}/"


@pytest.fixture
def playground(browser, address):
    """The test fails if the page logs an error, or sends a request anywhere else."""
    driven = Playground(browser, address)
    yield driven
    driven.close()
    assert driven.complaints == []


@pytest.fixture
def opened(playground):
    """Opens the Levels tab with these options, which by default are those of a small dungeon that is found at once."""
    playground.context.add_init_script(KEEP_BLOBS)
    return lambda **options: playground.open_with("levels", seed=7, options=QUICK | options)
