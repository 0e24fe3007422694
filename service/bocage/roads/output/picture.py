"""A town's map: relief and water below, then blocks and lots, then the roads in their casings, the widest on top."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Raster, Shapes
from bocage.geometry.colour import Colour, mixed
from bocage.geometry.polygons import pieces_of, rings_of
from bocage.geometry.vectors import Floats
from bocage.roads.network import BY_LOOPS, RoadNetwork
from bocage.roads.parcels.lots import INTERIOR
from bocage.roads.town import Town
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.output.relief import lighting, tints

_LONGER_SIDE, _SHORTEST_SIDE, _MARGIN, _FOOT = 1400, 240, 24, 26
_BACKGROUND, _LAND, _INK = (250, 249, 245), (226, 232, 208), (84, 82, 78)
_WATER, _SHORE, _FORBIDDEN = (166, 204, 224), (122, 168, 196), (184, 210, 166)
_BLOCK, _LOT, _YARD, _LOT_LINE = (232, 226, 214), (226, 212, 196), (214, 224, 192), (190, 174, 158)
_MINOR = (255, 255, 255), (128, 120, 108)
_MIDDLING = (253, 232, 150), (150, 124, 62)
_MAJOR = (248, 188, 108), (156, 96, 36)
_LOOP = (222, 52, 84)
_NARROWEST_LOT_DRAWN = 4
"""In pixels. The fences of smaller lots would be a grey blur."""
_NARROWEST_CASED = 2.5
"""In pixels. White within so thin a casing would blur into the land, so the road is one dark line."""


class _Viewport(NamedTuple):
    """Where the map lies on the page."""

    west: float
    north: float
    scale: float
    """Pixels a metre."""
    width: int
    height: int

    def pixels(self, points: Floats) -> Floats:
        return np.asarray((points - (self.west, self.north)) * (self.scale, -self.scale) + _MARGIN)


def picture_of(town: Town, *, show_loops: bool = False) -> Drawing:
    site, view = town.site, _viewport(town)
    marks = [
        *_filled(site.boundary, _LAND, view),
        *_filled(shapely.intersection(site.no_build, site.boundary), _FORBIDDEN, view),
        *_land_use(town, view),
        *([_relief(site.terrain.heightmap, site.boundary, view)] if site.terrain else []),
        *_filled(shapely.intersection(site.water, site.boundary), _WATER, view, _SHORE),
        Lines(_outlines(site.boundary, view), mixed(_INK, _BACKGROUND, 0.5), 0.8),
        *_roads(town.network, view, show_loops),
        *_scale_bar(view),
    ]
    width, height = max(view.width, _SHORTEST_SIDE) + 2 * _MARGIN, view.height + 2 * _MARGIN + _FOOT
    return Drawing(width, height, marks, _BACKGROUND, "Roads")


def _viewport(town: Town) -> _Viewport:
    corners = np.concatenate([shapely.bounds(town.site.boundary).reshape(2, 2), town.network.nodes[:, :2]])
    (west, south), (east, north) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    scale = (_LONGER_SIDE - 2 * _MARGIN) / max(east - west, north - south)
    return _Viewport(west, north, scale, max(round((east - west) * scale), 2), max(round((north - south) * scale), 2))


def _outlines(areas: Any, view: _Viewport) -> Paths:
    rings = rings_of(pieces_of(areas)[0])
    return Paths(view.pixels(rings.points), rings.first)


def _filled(areas: Any, colour: Colour, view: _Viewport, edging: Colour | None = None) -> Iterator[Mark]:
    """What has holes is drawn apart, since an island in one of them would be wiped out with it."""
    polygons = pieces_of(areas)[0]
    has_holes = shapely.get_num_interior_rings(polygons) > 0
    if has_holes.any():
        rings = shapely.get_rings(polygons[has_holes], return_index=True)
        is_outer = np.diff(rings[1], prepend=-1) > 0
        outer, holes = (_outlines(shapely.polygons(rings[0][chosen]), view) for chosen in (is_outer, ~is_outer))
        yield Shapes(outer, colour, holes)
    yield Shapes(_outlines(polygons[~has_holes], view), colour)
    if edging:
        yield Lines(_outlines(polygons, view), edging, 0.6)


def _land_use(town: Town, view: _Viewport) -> Iterator[Mark]:
    polygons, _, edge = town.lots
    if not len(polygons) or np.median(shapely.area(polygons)) ** 0.5 * view.scale < _NARROWEST_LOT_DRAWN:
        yield from _filled(town.blocks, _LOT if len(polygons) else _BLOCK, view)
        return
    yield from _filled(town.blocks, _YARD, view)
    yield from _filled(polygons[edge == INTERIOR], _YARD, view, mixed(_YARD, _LOT_LINE, 0.5))
    yield from _filled(polygons[edge != INTERIOR], _LOT, view, _LOT_LINE)


def _relief(heightmap: Heightmap, boundary: shapely.Geometry, view: _Viewport) -> Raster:
    """A wash over the land, with contour lines."""
    step = 1 / view.scale
    x, y = np.meshgrid(
        view.west + (np.arange(view.width) + 0.5) * step, view.north - (np.arange(view.height) + 0.5) * step
    )
    heights = heightmap.at(np.dstack([x, y]))
    low, high = float(heights.min()), float(heights.max())
    light = _blurred(lighting(heights, (step, step)), min(round(max(heightmap.cell) * view.scale / 2), 40))
    colours = (tints(heights, (low, high)) * 0.6 + 102) * light[..., None]
    if high - low > 1:
        levels = heights / _round_below((high - low) / 10) + 0.001
        steepness = np.maximum(np.hypot(*np.gradient(levels)), 1e-9)
        colours *= 1 - 0.22 * np.clip(1 - np.abs(levels - levels.round()) / steepness, 0, 1)[..., None]
    shapely.prepare(boundary)
    wash = np.dstack([colours.clip(0, 255), shapely.contains_xy(boundary, x, y) * 140]).astype(np.uint8)
    return Raster(wash, (_MARGIN, _MARGIN, _MARGIN + view.width, _MARGIN + view.height))


def _blurred(values: Floats, radius: int) -> Floats:
    """Hides the squares that a coarse heightmap's cells make in the shading."""
    for _ in range(2):
        sums = np.pad(values, ((radius + 1, radius), (0, 0)), "edge").cumsum(axis=0)
        values = ((sums[2 * radius + 1 :] - sums[: len(values)]) / (2 * radius + 1)).T
    return values


def _roads(network: RoadNetwork, view: _Viewport, show_loops: bool) -> Iterator[Mark]:
    """All the casings go under all the fills, so that junctions are open."""
    segments = view.pixels(network.segments)
    kinds = sorted(np.unique(network.road_class).tolist(), key=lambda kind: network.classes[kind].width)
    # In a small town most edges may be main roads, so the usual street is sought among those near `road` in width.
    streets = network.road_class[network.widths <= 2 * network.classes[0].width]
    usual = network.classes[np.bincount(streets, minlength=1).argmax()].width
    is_shown_loop = (network.made_by == BY_LOOPS) & show_loops
    fills: list[Mark] = []
    for kind in kinds:
        name, metres, through = network.classes[kind][:3]
        is_widest = metres > 0.9 * network.classes[kinds[-1]].width
        is_major = name == "highway" or (is_widest and (metres > 2 * usual or (through and metres > usual)))
        fill, casing = _MAJOR if is_major else _MIDDLING if metres > usual else _MINOR
        width = max(metres * view.scale, 3 if is_major else 1.6 if metres > usual else 0.2)
        if fill == _MINOR[0] and width < _NARROWEST_CASED:
            fill, width = casing, width / 3
        rim, is_this = min(0.6 + width / 3, 1.8), network.road_class == kind
        yield Lines(Paths.alike(segments[is_this]), casing, width + rim)
        yield Lines(Paths.alike(segments[is_this & network.bridge]), _INK, width + 2 * rim)
        fills.append(Lines(Paths.alike(segments[is_this & is_shown_loop]), _LOOP, max(width, 1)))
        fills.append(Lines(Paths.alike(segments[is_this & ~is_shown_loop]), fill, width))
    yield from fills


def _scale_bar(view: _Viewport) -> Iterator[Mark]:
    metres = _round_below(180 / view.scale)
    left, right, level = _MARGIN, _MARGIN + metres * view.scale, view.height + _MARGIN + _FOOT
    yield Lines(Paths.of([[(left, level - 5), (left, level), (right, level), (right, level - 5)]]), _INK, 1.3)
    yield Caption(f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m", (right + 8, level + 1), _INK, 14)


def _round_below(value: float) -> float:
    """The nearest of 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** np.floor(np.log10(value))
    return float(power * max(digit for digit in (1, 2, 5) if digit == 1 or digit * power <= value))
