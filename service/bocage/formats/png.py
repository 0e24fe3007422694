"""Renders a drawing as PNG. Pillow draws hard edges, so it draws larger, and the picture is then reduced."""

import io
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Raster, Shapes, Stamps

_OVERSAMPLING = 3
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_THINNEST_ROUNDED = 4
"""The ends of a line of fewer samples across cannot be told from round ones."""


def encode_png(drawing: Drawing, oversampling: int = _OVERSAMPLING) -> bytes:
    return encode_image(render(drawing, oversampling))


def encode_image(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=4)
    return file.getvalue()


def render(drawing: Drawing, oversampling: int = _OVERSAMPLING) -> Image.Image:
    canvas = Image.new("RGB", (drawing.width * oversampling, drawing.height * oversampling), drawing.background)
    for mark in drawing.marks:
        _draw(mark, canvas, oversampling)
    return canvas.reduce(oversampling)


def _draw(mark: Mark, canvas: Image.Image, scale: int) -> None:
    pen = ImageDraw.Draw(canvas)
    match mark:
        case Lines():
            _draw_lines(mark, pen, scale)
        case Shapes(paths, colour, None):
            for corners in _each(paths, scale, fewest=3):
                pen.polygon(corners, colour)
        case Shapes(paths, colour, Paths() as holes):
            mask = Image.new("1", canvas.size)
            for rings, ink in ((paths, 1), (holes, 0)):
                for corners in _each(rings, scale, fewest=3):
                    ImageDraw.Draw(mask).polygon(corners, ink)
            canvas.paste(colour, mask=mask)
        case Stamps():
            _draw_stamps(mark, pen, scale)
        case Caption(text, (x, y), colour, size, anchor, serif, halo):
            font = _serif(serif, size * scale) if serif else ImageFont.load_default(size * scale)
            rim = {"stroke_width": size * scale / 10, "stroke_fill": halo} if halo else dict[str, Any]()
            pen.text((x * scale, y * scale), " ".join(text.split()), colour, font, _ANCHORS[anchor], **rim)
        case Raster(pixels, box):
            left, top, right, bottom = (round(edge * scale) for edge in box)
            if right > left and bottom > top:
                image = Image.fromarray(pixels).resize((right - left, bottom - top), Image.Resampling.BILINEAR)
                canvas.paste(image, (left, top), image if image.mode == "RGBA" else None)


def _draw_lines(lines: Lines, pen: ImageDraw.ImageDraw, scale: int) -> None:
    width = max(round(lines.width * scale), 1)
    for points in _each(lines.paths, scale, fewest=2):
        pen.line(points, lines.colour, width)
    if width >= _THINNEST_ROUNDED:
        for centre in (lines.paths.points * scale).tolist():
            pen.circle(centre, (width - 1) / 2, lines.colour)


def _draw_stamps(stamps: Stamps, pen: ImageDraw.ImageDraw, scale: int) -> None:
    points, first = stamps.symbol.paths
    spans = list(pairwise((2 * first).tolist()))
    homogeneous = np.column_stack([points, np.ones(len(points))])
    for placing, colour in zip(stamps.placings, map(tuple, stamps.colours.tolist()), strict=True):
        flat = (homogeneous @ placing * scale).ravel().tolist()
        for start, end in spans:
            pen.polygon(flat[start:end], colour)


def _each(paths: Paths, scale: int, fewest: int) -> Iterator[list[float]]:
    flat = (paths.points * scale).ravel()
    for start, end in pairwise(paths.first.tolist()):
        if end - start >= fewest:
            yield flat[2 * start : 2 * end].tolist()


@lru_cache(maxsize=16)
def _serif(style: str, size: float) -> ImageFont.FreeTypeFont:
    name = "EBGaramond-Italic[wght].ttf" if style == "italic" else "EBGaramond[wght].ttf"
    font = ImageFont.truetype(str(files("fontpkg_eb_garamond") / "files" / name), size)
    font.set_variation_by_axes([560 if style == "italic" else 640])
    return font
