import os

import pytest

from tests.playground.driver import Playground, chromium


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
