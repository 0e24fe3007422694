"""Reads what the Trees, Terrain and Roads tabs show."""

import io

import numpy as np
from PIL import Image

_TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def seen(playground):
    """The canvas's pixels once it is at rest, with no focus ring."""
    page = playground.page
    page.evaluate(f"document.activeElement.blur(), {_TWO_FRAMES}")
    canvas = playground.stage.locator('.pane:not([data-detail="draft"]) canvas:visible')
    shot = page.screenshot(clip=canvas.bounding_box())
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def difference(one, other):
    """The share of pixels that plainly differ."""
    return (np.abs(one - other).max(axis=2) > 16).mean()


def share_of(pixels, is_wanted):
    return is_wanted(*np.moveaxis(pixels, 2, 0)).mean()


def readings(playground, **awaited):
    """The figures beside a 3D view, once those that are named have these values."""
    for name, value in awaited.items():
        playground.stage.locator(f'.readings dt:text-is("{name}") + dd:text-is("{value}")').wait_for()
    rows = playground.stage.locator(".readings > div").all_inner_texts()
    return dict(row.split("\n") for row in rows)
