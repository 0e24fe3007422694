import gc

import pytest
from hypothesis import HealthCheck, settings

from tests.support.server import serving

# The same examples on every run. `--hypothesis-profile=deep` looks further.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile("seeded")


def pytest_collection_finish():
    """What has been imported is never garbage, and the oracles make many objects. Going through them often is slow."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def server():
    # A job waits for its own kernels, so the tests that need none can run while they compile.
    with serving(until="/healthz") as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    return server.client
