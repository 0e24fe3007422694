"""Renders a drawing as PNG. Pillow draws hard edges, so it draws larger, and the picture is then reduced."""

import io
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Points, Raster, Shapes, Stamps

_OVERSAMPLING = 3
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_THINNEST_ROUNDED = 4
"""The ends of a line of fewer samples across cannot be told from round ones."""


def encode_png(drawing: Drawing) -> bytes:
    return encode_image(render(drawing))


def encode_image(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=4)
    return file.getvalue()


def render(drawing: Drawing) -> Image.Image:
    canvas = Image.new("RGB", (drawing.width * _OVERSAMPLING, drawing.height * _OVERSAMPLING), drawing.background)
    for mark in drawing.marks:
        _draw(mark, canvas)
    return canvas.reduce(_OVERSAMPLING)


def _draw(mark: Mark, canvas: Image.Image) -> None:
    pen = ImageDraw.Draw(canvas)
    match mark:
        case Lines():
            _draw_lines(mark, pen)
        case Shapes(paths, colour, None):
            for corners in _each(paths, fewest=3):
                pen.polygon(corners, colour)
        case Shapes(paths, colour, Paths() as holes):
            mask = Image.new("1", canvas.size)
            for rings, ink in ((paths, 1), (holes, 0)):
                for corners in _each(rings, fewest=3):
                    ImageDraw.Draw(mask).polygon(corners, ink)
            canvas.paste(colour, mask=mask)
        case Stamps():
            _draw_stamps(mark, pen)
        case Caption(text, (x, y), colour, size, anchor):
            font = ImageFont.load_default(size * _OVERSAMPLING)
            pen.text((x * _OVERSAMPLING, y * _OVERSAMPLING), " ".join(text.split()), colour, font, _ANCHORS[anchor])
        case Raster(pixels, box):
            left, top, right, bottom = (round(edge * _OVERSAMPLING) for edge in box)
            if right > left and bottom > top:
                image = Image.fromarray(pixels).resize((right - left, bottom - top), Image.Resampling.BILINEAR)
                canvas.paste(image, (left, top), image if image.mode == "RGBA" else None)


def _draw_lines(lines: Lines, pen: ImageDraw.ImageDraw) -> None:
    width = max(round(lines.width * _OVERSAMPLING), 1)
    for points in _each(lines.paths, fewest=2):
        pen.line(points, lines.colour, width)
    if width >= _THINNEST_ROUNDED:
        for centre in _samples(lines.paths.points).tolist():
            pen.circle(centre, (width - 1) / 2, lines.colour)


def _draw_stamps(stamps: Stamps, pen: ImageDraw.ImageDraw) -> None:
    points, first = stamps.symbol.paths
    spans = list(pairwise((2 * first).tolist()))
    homogeneous = np.column_stack([points, np.ones(len(points))])
    for placing, colour in zip(stamps.placings, map(tuple, stamps.colours.tolist()), strict=True):
        flat = _samples(homogeneous @ placing).ravel().tolist()
        for start, end in spans:
            pen.polygon(flat[start:end], colour)


def _each(paths: Paths, fewest: int) -> Iterator[list[float]]:
    flat = _samples(paths.points).ravel()
    for start, end in pairwise(paths.first.tolist()):
        if end - start >= fewest:
            yield flat[2 * start : 2 * end].tolist()


def _samples(points: Points) -> Points:
    return points * _OVERSAMPLING
