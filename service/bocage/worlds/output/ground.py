"""A chunk's ground from above: as a texture, and as a map of its covers."""

import io
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter
from scipy import ndimage

from bocage.core.kernel_random import ArrayRng
from bocage.geometry.colour import Colour, mixed, shaded
from bocage.geometry.polygons import as_points, pieces_of
from bocage.geometry.vectors import Floats, as_complex
from bocage.roads.mesh.textures import COLOURS
from bocage.worlds.chunk import Chunk, Parcel
from bocage.worlds.covers import GARDEN, GRASS, GREEN, HEDGE, SQUARE, Cover

WATER_BED, SAND, MUD = (70, 118, 142), (214, 198, 150), (112, 122, 78)
ROAD, WATER = Cover("road", COLOURS["earth"], 0), Cover("water", WATER_BED, 0)
_CROPS = [(214, 186, 98), (200, 180, 112), (160, 126, 88), (150, 170, 78), (222, 200, 128), (178, 182, 86)]
_FURROW = 2.6
_PIXELS_A_HEIGHT, _FEWEST_PIXELS, _MOST_PIXELS = 6, 128, 4096
_GRAIN = 256


def colour_of(parcel: Parcel) -> Colour:
    """Each field has a crop of its own, and other parcels differ a little."""
    chance, colour = crc32(parcel.id.encode()), parcel.cover.colour
    if parcel.cover.name == "field":
        return mixed(_CROPS[chance % len(_CROPS)], colour, 0.25)
    return shaded(colour, 1 + (chance % 101 - 50) / 50 * (0.07 if parcel.cover.is_hedged else 0.025))


def furrows_of(polygon: shapely.Geometry, spacing: float) -> shapely.Geometry:
    """Along its length, and short of its edges."""
    corners = as_complex(shapely.get_coordinates(shapely.oriented_envelope(polygon)))[:3]
    along, across = sorted([corners[0] - corners[1], corners[2] - corners[1]], key=abs, reverse=True)
    starts = corners[1] + across / abs(across) * np.arange(spacing / 2, abs(across), spacing)
    lines = shapely.MultiLineString([*as_points(np.stack([starts, starts + along], axis=1))])
    return shapely.intersection(lines, shapely.buffer(polygon, -3, quad_segs=1))


def texture_of(chunk: Chunk) -> bytes:
    """A JPEG, which is many times quicker to write than a PNG, and smaller."""
    side = int(np.clip((chunk.box[2] - chunk.box[0]) / chunk.spacing * _PIXELS_A_HEIGHT, _FEWEST_PIXELS, _MOST_PIXELS))
    canvas, land = _Canvas(chunk, (side, side), "RGB", GRASS.colour), chunk.world.plan.land
    for parcel in _largest_first(chunk.parcels):
        canvas.fill(parcel.polygon, colour_of(parcel))
        if parcel.cover.name == "field" and chunk.detail < 2 and shapely.area(parcel.polygon) > 500:
            canvas.stroke(furrows_of(parcel.polygon, _FURROW * (chunk.detail + 1)), shaded(colour_of(parcel), 0.9), 0.9)
    canvas.stroke(chunk.hedges, HEDGE.colour, 2.4)
    for water, shore, width in ((chunk.near(land.water), MUD, 3), (chunk.near(np.array([land.sea])), SAND, 16)):
        canvas.stroke(shapely.boundary(water), shore, width)
    canvas.fill_with_holes(chunk.water, WATER_BED)
    ways = [way for way in chunk.ways if not way.is_bridge]
    for way in ways:
        canvas.line(way.points, mixed(ROAD.colour, GRASS.colour, 0.55), way.width + 1.6)
    for way in ways:
        canvas.line(way.points, SQUARE.colour if chunk.is_paved(way) else ROAD.colour, way.width)
    image = ImageChops.multiply(canvas.image, _shade(chunk, side))
    image.save(file := io.BytesIO(), "JPEG", quality=82)
    return file.getvalue()


def cover_map(chunk: Chunk) -> tuple[Image.Image, list[str]]:
    """A picture with a palette and a pixel for each height, and the cover that each number stands for."""
    listed = (GRASS, WATER, ROAD, HEDGE, GARDEN, GREEN, SQUARE, *chunk.world.plan.covers)
    covers = {cover.name: cover for cover in listed}
    numbers, (west, south, east, north) = {name: number % 256 for number, name in enumerate(covers)}, chunk.box
    size = round((east - west) / chunk.spacing) + 1, round((north - south) / chunk.spacing) + 1
    chunk.world.context.limits.require("max_pixels", size[0] * size[1], "The number of pixels")
    chunk = Chunk(chunk.world, chunk.grown(chunk.spacing / 2), chunk.detail)
    canvas = _Canvas(chunk, size, "P", 0)
    for parcel in _largest_first(chunk.parcels):
        canvas.fill(parcel.polygon, numbers[parcel.cover.name])
    canvas.stroke(chunk.hedges, numbers[HEDGE.name], 2)
    canvas.fill_with_holes(chunk.water, numbers[WATER.name])
    for way in (way for way in chunk.ways if not way.is_bridge):
        canvas.line(way.points, numbers[ROAD.name], way.width)
    canvas.image.putpalette([channel for cover in [*covers.values()][:256] for channel in cover.colour])
    return canvas.image, [*covers]


class _Canvas:
    def __init__(self, chunk: Chunk, size: tuple[int, int], mode: str, ink: Any) -> None:
        self.image = Image.new(mode, size, ink)
        self.pen, self._corner = ImageDraw.Draw(self.image), (chunk.box[0], chunk.box[3])
        self.scale = size[0] / (chunk.box[2] - chunk.box[0])

    def pixels(self, points: Floats) -> Floats:
        return np.asarray((points[..., :2] - self._corner) * (self.scale, -self.scale))

    def fill(self, area: Any, ink: Any) -> None:
        pieces = pieces_of(area)[0]
        if shapely.get_num_interior_rings(pieces).any():
            return self.fill_with_holes(pieces, ink)
        for ring in self._each(pieces):
            self.pen.polygon(ring, ink)
        return None

    def fill_with_holes(self, pieces: Any, ink: Any) -> None:
        for piece in pieces:
            mask = Image.new("1", self.image.size)
            for number, ring in enumerate(self._each(shapely.get_rings(piece))):
                ImageDraw.Draw(mask).polygon(ring, int(number == 0))
            self.image.paste(ink, mask=mask)

    def stroke(self, lines: Any, ink: Any, metres: float) -> None:
        for points in self._each(shapely.get_parts(lines)):
            self.pen.line(points, ink, max(round(metres * self.scale), 1))

    def line(self, points: Floats, ink: Any, metres: float) -> None:
        width, pixels = max(round(metres * self.scale), 1), self.pixels(points)
        self.pen.line(pixels.ravel().tolist(), ink, width)
        for centre in pixels[(np.abs(pixels - self.image.width / 2) < self.image.width).all(axis=1) & (width > 3)]:
            self.pen.circle(centre.tolist(), (width - 1) / 2, ink)

    def _each(self, shapes: Any) -> Iterator[list[float]]:
        points, owner = shapely.get_coordinates(shapes, return_index=True)
        flat, starts = self.pixels(points).ravel().tolist(), 2 * np.flatnonzero(np.diff(owner, prepend=-1, append=-1))
        return (flat[start:end] for start, end in pairwise(starts))


def _largest_first(parcels: list[Parcel]) -> list[Parcel]:
    return sorted(parcels, key=lambda parcel: -shapely.area(parcel.polygon))


def _shade(chunk: Chunk, side: int) -> Image.Image:
    """Grain, and the dimness under trees, which sets them on the ground where an engine draws no shadows."""
    canvas = _Canvas(chunk, (side // 4, side // 4), "L", 255)
    plants = chunk.plants.take(
        np.array([one.is_tall for one in chunk.world.plan.species] or [False])[chunk.plants.species]
    )
    for centre, scale in zip(canvas.pixels(plants.points).tolist(), plants.scales.tolist(), strict=True):
        canvas.pen.circle(centre, 3.6 * scale * canvas.scale, 196)
    shade = canvas.image.filter(ImageFilter.BoxBlur(1.6 * canvas.scale)).resize((side, side), Image.Resampling.BILINEAR)
    return ImageChops.multiply(shade, _grain(side)).convert("RGB")


@cache
def _grain(side: int) -> Image.Image:
    white = ArrayRng(1).normal(size=(_GRAIN, _GRAIN))
    tile = sum(ndimage.gaussian_filter(white, width, mode="wrap") * width * 3.5 for width in (0.5, 2, 9))
    tiled = np.tile(tile * (1 if side > 512 else 0.5), (side // _GRAIN + 1,) * 2)[:side, :side]
    return Image.fromarray((242 + 3.4 * tiled).clip(0, 255).astype(np.uint8))
