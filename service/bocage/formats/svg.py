"""Renders a drawing as SVG."""

import base64
from collections.abc import Iterator
from html import escape
from itertools import pairwise

import numpy as np
from PIL import Image

from bocage.formats.drawing import Caption, Drawing, Glyph, Lines, Mark, Paths, Raster, Shapes, Stamps
from bocage.formats.png import encode_image
from bocage.formats.xml_text import fit_for_xml
from bocage.geometry.colour import to_hex

_SERIFS = {"bold": 'font-weight="600"', "italic": 'font-style="italic"'}
_PATHS_AN_ELEMENT = 5_000
"""XML parsers refuse a very long attribute."""


def encode_svg(drawing: Drawing) -> bytes:
    width, height = drawing.width, drawing.height
    symbols = dict.fromkeys(mark.symbol for mark in drawing.marks if isinstance(mark, Stamps))
    ids = {symbol: f"s{number}" for number, symbol in enumerate(symbols)}
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif">',
        f"<title>{_text(drawing.title)}</title>",
        *(f'<defs><path id="{ids[each]}" d="{"".join(_outlines(each.paths, "z", 3))}"/></defs>' for each in ids),
        f'<rect width="{width}" height="{height}" fill="{to_hex(drawing.background)}"/>',
        *(element for mark in drawing.marks for element in _elements(mark, ids)),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _elements(mark: Mark, ids: dict[Glyph, str]) -> Iterator[str]:
    match mark:
        case Lines(paths, colour, width):
            for data in _outlines(paths, ""):
                yield f'<path fill="none" stroke="{to_hex(colour)}" stroke-width="{width:.3g}" d="{data}"/>'
        case Shapes(paths, colour, None):
            for data in _outlines(_turned_alike(paths), "z"):
                yield f'<path fill="{to_hex(colour)}" d="{data}"/>'
        case Shapes(paths, colour, Paths() as holes):
            data = "".join([*_outlines(paths, "z"), *_outlines(holes, "z")])
            yield f'<path fill="{to_hex(colour)}" fill-rule="evenodd" d="{data}"/>'
        case Stamps(symbol, placings, colours):
            use = f'<use href="#{ids[symbol]}" transform="matrix(%g %g %g %g %g %g)" fill="#%02x%02x%02x"/>'
            for placing, fill in zip(placings.reshape(-1, 6).round(1).tolist(), colours.tolist(), strict=True):
                yield use % (*placing, *fill)
        case Caption(text, (x, y), colour, size, anchor, serif, halo):
            style = f'fill="{to_hex(colour)}" font-size="{size:g}" text-anchor="{anchor}"'
            if serif:
                style += f' font-family="EB Garamond, Garamond, Georgia, serif" {_SERIFS[serif]}'
            if halo:
                style += f' stroke="{to_hex(halo)}" stroke-width="{size / 5:.3g}" paint-order="stroke"'
            yield f'<text x="{x:.1f}" y="{y:.1f}" {style}>{_text(text)}</text>'
        case Raster(pixels, (left, top, right, bottom)):
            data = base64.b64encode(encode_image(Image.fromarray(pixels))).decode()
            box = f'x="{left:.1f}" y="{top:.1f}" width="{right - left:.1f}" height="{bottom - top:.1f}"'
            yield f'<image {box} preserveAspectRatio="none" href="data:image/png;base64,{data}"/>'


def _outlines(paths: Paths, ending: str, digits: int = 1) -> Iterator[str]:
    """Path data, for some thousands of paths at a time."""
    for start in range(0, len(paths.first) - 1, _PATHS_AN_ELEMENT):
        first = paths.first[start : start + _PATHS_AN_ELEMENT + 1].tolist()
        pattern = "".join("M%g %g" + " %g %g" * (b - a - 1) + ending for a, b in pairwise(first) if b > a)
        yield pattern % tuple(paths.points[first[0] : first[-1]].round(digits).ravel().tolist())


def _turned_alike(paths: Paths) -> Paths:
    """In one SVG path, polygons that run in opposite senses would cancel where they overlap."""
    counts = np.diff(paths.first)
    path = np.repeat(np.arange(len(counts)), counts)
    start, end, index = paths.first[path], paths.first[path + 1], np.arange(len(path))
    (x, y), (next_x, next_y) = paths.points.T, paths.points[np.where(index + 1 < end, index + 1, start)].T
    backwards = np.bincount(path, x * next_y - y * next_x, len(counts)) < 0
    return Paths(paths.points[np.where(backwards[path], start + end - 1 - index, index)], paths.first)


def _text(text: str) -> str:
    return escape(fit_for_xml(text))
