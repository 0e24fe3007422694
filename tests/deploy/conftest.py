"""The committed nginx configuration before two replicas, all on loopback."""

from contextlib import ExitStack

import pytest

from tests.support.nginx import proxying
from tests.support.server import wait_until
from tests.support.watched import EVERY_JOB, Watched


@pytest.fixture
def nginx_before(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda *ports: stack.enter_context(proxying(ports, tmp_path_factory.mktemp("nginx")))


@pytest.fixture(scope="package")
def _replicas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicas")
    with ExitStack() as stack:
        # The deadline is long, so that however slowly a worker starts, no job that waits for it is refused.
        pair = [Watched(folder, warm_up=EVERY_JOB, max_queue=8, deadline=600, drain_seconds=600) for _ in range(2)]
        for replica in pair:
            replica.start()
            stack.callback(replica.end)
        yield pair


@pytest.fixture
def replicas(_replicas):
    """Both running and idle, whatever the last test did to them."""
    for replica in _replicas:
        if replica.process.poll() is not None:
            replica.start()
    for replica in _replicas:
        replica.wait_for()
        wait_until(lambda replica=replica: replica.metric("workers_idle") == 2, 300)
    return _replicas


@pytest.fixture
def proxy(replicas, nginx_before):
    return nginx_before(*(replica.port for replica in replicas))
