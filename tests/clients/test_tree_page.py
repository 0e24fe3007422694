"""examples/tree.html, in Chromium, on an origin of its own."""

import io
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from PIL import Image

from tests.clients.manual import ROOT
from tests.playground.driver import chromium
from tests.support import node
from tests.support.server import serving

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(ROOT / "examples" / "tree.html", folder)
    (folder / "node_modules").symlink_to(node.FOLDER / "node_modules")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as files:
        Thread(target=files.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture(scope="module")
def bocage(site):
    with serving(until="/healthz", cors_origins=site, notice_seconds=0) as running:
        yield f"http://127.0.0.1:{running.port}"


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 640, "height": 480})
        page.set_default_timeout(600_000)  # The first tree may wait for its kernels to compile.
        yield page


def foliage(page, caption):
    """Which pixels are darker than the sky and the ground, once the caption shows."""
    page.get_by_text(caption).wait_for()
    below_the_caption = np.array(Image.open(io.BytesIO(page.screenshot())).convert("L"))[60:]
    return below_the_caption < 120


def test_the_page_shows_a_tree_and_then_another(page, site, bocage):
    errors, addresses = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(f"{site}/tree.html?bocage={bocage}")
    first = foliage(page, "oak, seed 1")
    page.get_by_role("button").click()
    second = foliage(page, "oak, seed 2")
    assert 0.03 < first.mean() < 0.5 and 0.03 < second.mean() < 0.5 and (first != second).mean() > 0.02
    assert errors == []
    assert [one for one in addresses if not one.startswith((f"{site}/", f"{bocage}/", "blob:", "data:"))] == []


def test_the_page_shows_a_refusal(page, site, bocage):
    page.goto(f"{site}/tree.html?bocage={bocage}&species=oka")
    assert "`oak`" in page.locator("output:not(:empty)").inner_text()
