"""examples/world.html, in Chromium, on an origin of its own."""

import io
import re

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.browser


def land(page):
    """Which pixels are not the sky's, once every chunk has come."""
    page.get_by_text(re.compile(r"\d chunks")).wait_for()
    _, green, blue = np.moveaxis(np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int), 2, 0)
    return green > blue


def test_the_page_streams_chunks_as_the_camera_moves(page, site, bocage):
    errors, chunks = [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("request", lambda request: "glb" in (request.post_data or "") and chunks.append(request.post_data_json))
    page.set_viewport_size({"width": 320, "height": 240})
    page.goto(f"{site}/world.html?bocage={bocage}&size=1500")
    assert land(page)[120:].mean() > 0.4
    assert chunks[0]["detail"] == 0 < chunks[-1]["detail"]

    first = len(chunks)
    page.mouse.move(160, 200)
    with page.expect_request("**/v1/worlds"):
        page.mouse.wheel(0, 2500)
    assert land(page).any()
    assert min(one["detail"] for one in chunks[first:]) > 0
    assert errors == []


def test_the_page_shows_a_refusal(page, site, bocage):
    page.goto(f"{site}/world.html?bocage={bocage}&world=shrie")
    assert "`shire`" in page.locator("output:not(:empty)").inner_text()
