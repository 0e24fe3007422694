"""Renders drawings as an animated GIF."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from bocage.formats.drawing import Drawing
from bocage.formats.png import render

_MILLISECONDS, _LAST_MILLISECONDS = 100, 1500
_FRAMES_FOR_THE_PALETTE = 4


def encode_gif(frames: Sequence[Drawing]) -> bytes:
    """The frames share one palette, so that nothing flickers and only what moves is stored."""
    palette = _palette_of(frames)
    images = (render(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [*[_MILLISECONDS] * (len(frames) - 1), _LAST_MILLISECONDS]
    file = io.BytesIO()
    timing = durations if len(frames) > 1 else _LAST_MILLISECONDS
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=timing, loop=0, optimize=False)
    return file.getvalue()


def _palette_of(frames: Sequence[Drawing]) -> Image.Image:
    chosen = np.unique(np.linspace(0, len(frames) - 1, _FRAMES_FOR_THE_PALETTE).round().astype(int))
    strip = Image.fromarray(np.concatenate([np.asarray(render(frames[number])) for number in chosen]))
    return strip.quantize(method=Image.Quantize.FASTOCTREE)
