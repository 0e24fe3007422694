"""Takes the README's picture: `python -m tests.playground.screenshot [URL]`. Without a URL it starts a server."""

import io
import sys
from contextlib import closing
from pathlib import Path

from PIL import Image, ImageOps

from tests.playground.driver import Playground, chromium
from tests.support.server import serving

SCREENSHOT = Path(__file__).parents[2] / "docs" / "gallery" / "playground.jpg"

WINDOW = {"width": 1280, "height": 760}
WINDOW_FOR_INSETS = {"width": 1560, "height": 760}
INSET = (400, 250)
GUTTER = 5
DETAILS = {"quests": (".quest", 0), "roads": ("canvas", 0.5), "levels": (".picture.output img", 0.5)}
"""The element that is shown of each other tab, and how far down it the inset is cut, from 0 to 1."""


def main(url):
    sheet = Image.new("RGB", (WINDOW["width"] + GUTTER + INSET[0], WINDOW["height"]), "#1d3a28")
    with chromium() as browser, closing(Playground(browser, url, viewport=WINDOW, device_scale_factor=2)) as playground:
        sheet.paste(oak(playground).resize(tuple(WINDOW.values()), Image.Resampling.LANCZOS))
        playground.page.set_viewport_size(WINDOW_FOR_INSETS)
        for row, (tab, (selector, down)) in enumerate(DETAILS.items()):
            detail = picture_of(playground.open(tab).stage.locator(selector).first)
            inset = ImageOps.fit(detail, INSET, Image.Resampling.LANCZOS, bleed=0.012, centering=(0.5, down))
            sheet.paste(inset, (WINDOW["width"] + GUTTER, row * (INSET[1] + GUTTER)))
    sheet.save(SCREENSHOT, quality=78, optimize=True, progressive=True)
    print(f"{SCREENSHOT.name}: {SCREENSHOT.stat().st_size // 1000} kB")


def oak(playground):
    seed = playground.open("trees").bench.get_by_label("Seed", exact=True)
    seed.fill("2")
    seed.blur()
    playground.settle().press("Fit to the view").page.mouse.move(0, 0)
    playground.page.wait_for_timeout(3000)  # The finer drawing follows the first picture.
    return picture_of(playground.page)


def picture_of(shown):
    return Image.open(io.BytesIO(shown.screenshot(timeout=0))).convert("RGB")


if __name__ == "__main__":
    if sys.argv[1:]:
        main(sys.argv[1])
    else:
        with serving() as server:
            main(f"http://127.0.0.1:{server.port}/")
