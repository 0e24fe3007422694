"""examples/tree.html, in Chromium, on an origin of its own."""

import io

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.browser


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
