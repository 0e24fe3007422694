"""Takes the playground's pictures: `python -m tests.playground.screenshot [URL]`. Without a URL it starts a server."""

import io
import re
import sys
from contextlib import closing
from pathlib import Path

from PIL import Image, ImageOps

from tests.playground.driver import Playground, chromium
from tests.support.server import serving

GALLERY = Path(__file__).parents[2] / "docs" / "gallery"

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
        save(sheet, "playground.jpg")
        save(world(playground), "world-tab.jpg")


def save(picture, name):
    picture.save(GALLERY / name, quality=78, optimize=True, progressive=True)
    print(f"{name}: {(GALLERY / name).stat().st_size // 1000} kB")


def world(playground):
    """The flight, with the map let into its corner."""
    page, stage = playground.page, playground.open("world").stage
    box = stage.locator(".map canvas").bounding_box()
    side = min(box["width"], box["height"]) - 24
    inset = ImageOps.fit(
        picture_of(stage.locator(".map canvas")).crop((0, 24, 2 * box["width"], 24 + 2 * side)),
        (230, 230),
        Image.Resampling.LANCZOS,
    )
    playground.press("3D").page.mouse.move(0, 0)
    stage.locator('.viewer[data-detail="full"]', has_text=re.compile(r"chunks(?!,)")).wait_for(timeout=0)
    picture = picture_of(page).resize(tuple(WINDOW_FOR_INSETS.values()), Image.Resampling.LANCZOS)
    picture.paste(inset, (round(box["x"]) + 12, round(box["y"] + box["height"]) - inset.height - 12))
    return picture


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
