"""The example pages, on an origin of their own, and a service that allows it."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.clients.manual import ROOT
from tests.playground.driver import chromium
from tests.support import node
from tests.support.server import serving


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(node.FOLDER / "node_modules")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as files:
        Thread(target=files.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture(scope="session")
def bocage(site):
    with serving(until="/healthz", cors_origins=site, notice_seconds=0) as running:
        yield f"http://127.0.0.1:{running.port}"


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 640, "height": 480})
        page.set_default_timeout(600_000)  # The first tree may wait for its kernels to compile.
        yield page
