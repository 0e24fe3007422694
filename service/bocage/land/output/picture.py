"""A relief map: tinted by height, lit from the north-west, with warm light and cool shade."""

from collections.abc import Iterator

import numpy as np
import shapely
from PIL import Image
from scipy import ndimage

from bocage.formats.drawing import Drawing, Lines, Mark, Raster
from bocage.formats.map_page import MapPage
from bocage.geometry.vectors import Floats
from bocage.land.landscape import Landscape
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.output.relief import lighting

FRESH_WATER, SHORE = (126, 178, 204), (70, 118, 152)
_STOPS = (0, 0.1, 0.3, 0.55, 0.8, 1)
_LOWLAND = [(150, 182, 126), (164, 190, 128), (192, 202, 140), (216, 206, 152), (206, 180, 136), (196, 170, 140)]
_HIGHLAND = [(132, 168, 118), (150, 180, 122), (196, 198, 142), (192, 166, 128), (186, 176, 168), (250, 250, 248)]
_SNOW_LINE = 700
_SHALLOWS, _DEEPS = (172, 210, 218), (92, 142, 180)
_SHADE = np.array([1.0, 0.92, 0.7])
"""How much of a loss of light each channel takes."""
_USUAL_SLOPE = 0.3
"""Heights are exaggerated until the steeper ground slopes so much."""


def picture_of(land: Landscape) -> Drawing:
    page = MapPage.of(land.ground.bounds)
    heights = heights_on(page, land.ground)
    tints = _HIGHLAND if heights.max() > _SNOW_LINE else _LOWLAND
    colours = np.dstack([np.interp(heights / max(heights.max(), 1e-6), _STOPS, one) for one in np.transpose(tints)])
    ground = with_sea(shaded(colours, heights, page), heights)
    return page.drawing([Raster(ground.round().astype(np.uint8), page.box), *water_marks(land, page)], "Land")


def heights_on(page: MapPage, ground: Heightmap) -> Floats:
    """One for each pixel. They are bicubic, so that the shading shows no cells."""
    (west, _, _, north), (rows, columns) = ground.bounds, ground.heights.shape
    left, top = (page.west - west) / ground.cell[0] + 0.5, (north - page.north) / ground.cell[1] + 0.5
    right, bottom = left + page.width / page.scale / ground.cell[0], top + page.height / page.scale / ground.cell[1]
    box = max(left, 0), max(top, 0), min(right, columns), min(bottom, rows)
    picture = Image.fromarray(ground.heights.astype(np.float32))
    return np.asarray(picture.resize((page.width, page.height), Image.Resampling.BICUBIC, box), float)


def shaded(colours: Floats, heights: Floats, page: MapPage, strength: float = 1) -> Floats:
    cell, dry = 1 / page.scale, ndimage.gaussian_filter(heights.clip(0), 1)
    slopes = np.hypot(*np.gradient(dry[::4, ::4], 4 * cell))
    dry *= np.clip(_USUAL_SLOPE / max(np.quantile(slopes[slopes > 0], 0.8) if slopes.any() else 1, 1e-6), 0.6, 3)
    hollows = (ndimage.uniform_filter(dry, 25) - dry) / (25 * cell)
    light = (lighting(dry, (cell, cell)) - 1 - hollows.clip(-0.1, 0.1) * 1.2) * strength
    light *= np.where(light > 0, 0.6, 1)
    return np.asarray((colours * (1 + light[..., None] * _SHADE)).clip(0, 255))


def with_sea(colours: Floats, heights: Floats) -> Floats:
    if heights.min() >= 0:
        return colours
    depth = np.sqrt(heights.clip(None, 0) / heights.min())[..., None]
    return np.where(heights[..., None] < 0, _SHALLOWS + depth * np.subtract(_DEEPS, _SHALLOWS), colours)


def water_marks(land: Landscape, page: MapPage) -> Iterator[Mark]:
    """A river is drawn wider than it is, or a brook would not show."""
    shores = shapely.difference(shapely.boundary(land.sea), shapely.box(*land.ground.bounds).boundary.buffer(0.01))
    if not shapely.is_empty(land.sea):
        yield Lines(page.paths(map(shapely.get_coordinates, shapely.get_parts(shores))), SHORE, 1)
    stretches: dict[float, list[Floats]] = {}
    for river in land.rivers:
        widths = (3 * (river.widths * page.scale + 0.6)).round() / 3
        for start in np.flatnonzero(np.diff(widths, prepend=-1)):
            stretches.setdefault(widths[start], []).append(river.points[start:][: (widths == widths[start]).sum() + 1])
    yield from (Lines(page.paths(lines), SHORE, width + 0.7) for width, lines in stretches.items())
    for lake in land.lakes:
        yield Lines(page.outlines(lake.polygon), SHORE, 1.8)
    yield from (Lines(page.paths(lines), FRESH_WATER, width - 0.3) for width, lines in stretches.items())
    yield from page.filled([lake.polygon for lake in land.lakes] or shapely.Polygon(), FRESH_WATER)
