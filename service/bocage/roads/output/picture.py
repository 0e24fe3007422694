"""A town's map: relief and water below, then blocks and lots, then the roads in their casings, and the buildings."""

from collections.abc import Iterator

import numpy as np
import shapely

from bocage.formats.drawing import Drawing, Lines, Mark, Paths, Raster, Shapes
from bocage.formats.map_page import INK, PAPER, MapPage, round_below
from bocage.geometry.colour import Colour, mixed, shaded
from bocage.geometry.polygons import Rings
from bocage.geometry.vectors import Floats, extent
from bocage.roads.buildings.tables import BARN, CHURCH, HOUSE, INN, SHOP, Buildings
from bocage.roads.network import BY_CONNECT, BY_LOOPS, RoadNetwork
from bocage.roads.parcels.lots import INTERIOR
from bocage.roads.town import Town
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.output.relief import lighting, tints

_LAND, _GARDEN, _GREEN, _MARKET = (226, 232, 208), (236, 232, 212), (184, 214, 150), (246, 242, 234)
_BUILDINGS = {
    HOUSE: (198, 134, 106),
    SHOP: (176, 104, 92),
    INN: (214, 150, 62),
    BARN: (158, 136, 104),
    CHURCH: (96, 98, 128),
}
_WATER, _SHORE, _FORBIDDEN = (166, 204, 224), (122, 168, 196), (184, 210, 166)
_BLOCK, _LOT, _YARD, _LOT_LINE = (232, 226, 214), (226, 212, 196), (214, 224, 192), (190, 174, 158)
_MINOR = (255, 255, 255), (128, 120, 108)
_MIDDLING = (253, 232, 150), (150, 124, 62)
_MAJOR = (248, 188, 108), (156, 96, 36)
_LOOP = (222, 52, 84)
_NARROWEST_LOT_DRAWN = 4
"""In pixels. The fences of smaller lots would be a grey blur."""
_COUNTRY_ROAD = 2.4
"""In pixels, at least. On a map of a region it would be a hair."""
_NARROWEST_CASED = 2.5
"""In pixels. White within so thin a casing would blur into the land, so the road is one dark line."""


def picture_of(town: Town, *, show_loops: bool = False) -> Drawing:
    site, squares = town.site, town.squares
    low, high = extent(np.concatenate([shapely.bounds(site.boundary).reshape(2, 2), town.network.nodes[:, :2]]))
    page = MapPage.of((*low.tolist(), *high.tolist()))
    marks = [
        *page.filled(site.boundary, _LAND),
        *page.filled(shapely.intersection(site.no_build, site.boundary), _FORBIDDEN),
        *_land_use(town, page),
        *([_relief(site.terrain.heightmap, site.boundary, page)] if site.terrain else []),
        *page.filled(shapely.intersection(site.water, site.boundary), _WATER, _SHORE),
        Lines(page.outlines(site.boundary), mixed(INK, PAPER, 0.5), 0.8),
        *page.filled(squares.polygons[squares.is_paved], _MARKET, _LOT_LINE),
        *page.filled(squares.polygons[~squares.is_paved], _GREEN, _LOT_LINE),
        *_roads(town.network, page, show_loops),
        *building_marks(town.buildings, page),
    ]
    return page.drawing(marks, "Roads")


def _land_use(town: Town, page: MapPage) -> Iterator[Mark]:
    lots, (blocks, is_open, _), is_inhabited = town.lots, town.blocks, len(town.buildings.table) > 0
    if not len(lots.table) or np.median(lots.table["area"]) ** 0.5 * page.scale < _NARROWEST_LOT_DRAWN:
        yield from page.filled(
            blocks[~is_open] if is_inhabited else blocks, _LOT if len(lots.table) and not is_inhabited else _BLOCK
        )
        return
    if is_inhabited:  # A lot with no building is a field like any other.
        kinds = [(town.buildings.table["lot"], _GARDEN, mixed(_GARDEN, _LOT_LINE, 0.8))]
    else:
        yield from page.filled(blocks, _YARD)
        is_interior = lots.edge == INTERIOR
        kinds = [(is_interior, _YARD, mixed(_YARD, _LOT_LINE, 0.5)), (~is_interior, _LOT, _LOT_LINE)]
    for which, fill, edging in kinds:
        yield from _outlined(lots._replace(table=lots.table[which]).rings, fill, edging, page)


def building_marks(buildings: Buildings, page: MapPage) -> Iterator[Mark]:
    for kind in np.unique(buildings.table["kind"]):
        colour = _BUILDINGS[kind]
        yield from _outlined(
            buildings.take(buildings.table["kind"] == kind).footprints, colour, shaded(colour, 0.62), page
        )


def _outlined(rings: Rings, fill: Colour, edging: Colour, page: MapPage) -> Iterator[Mark]:
    paths = Paths(page.pixels(rings.points), rings.first)
    yield Shapes(paths, fill)
    yield Lines(paths, edging, min(0.6, page.scale / 2))


def _relief(heightmap: Heightmap, boundary: shapely.Geometry, page: MapPage) -> Raster:
    """A wash over the land, with contour lines."""
    step, (x, y) = 1 / page.scale, page.pixel_centres()
    heights = heightmap.at(np.dstack([x, y]))
    low, high = float(heights.min()), float(heights.max())
    light = _blurred(lighting(heights, (step, step)), min(round(max(heightmap.cell) * page.scale / 2), 40))
    colours = (tints(heights, (low, high)) * 0.6 + 102) * light[..., None]
    if high - low > 1:
        levels = heights / round_below((high - low) / 10) + 0.001
        steepness = np.maximum(np.hypot(*np.gradient(levels)), 1e-9)
        colours *= 1 - 0.22 * np.clip(1 - np.abs(levels - levels.round()) / steepness, 0, 1)[..., None]
    shapely.prepare(boundary)
    wash = np.dstack([colours.clip(0, 255), shapely.contains_xy(boundary, x, y) * 140]).astype(np.uint8)
    return Raster(wash, page.box)


def _blurred(values: Floats, radius: int) -> Floats:
    """Hides the squares that a coarse heightmap's cells make in the shading."""
    for _ in range(2):
        sums = np.pad(values, ((radius + 1, radius), (0, 0)), "edge").cumsum(axis=0)
        values = ((sums[2 * radius + 1 :] - sums[: len(values)]) / (2 * radius + 1)).T
    return values


def _roads(network: RoadNetwork, page: MapPage, show_loops: bool) -> Iterator[Mark]:
    """All the casings go under all the fills, so that junctions are open."""
    segments = page.pixels(network.segments)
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
        width = max(metres * page.scale, 3 if is_major else 1.6 if metres > usual else 0.2)
        if fill == _MINOR[0] and width < _NARROWEST_CASED:
            fill, width = casing, width / 3
        rim, is_this = min(0.6 + width / 3, 1.8), network.road_class == kind
        yield Lines(Paths.alike(segments[is_this]), casing, width + rim)
        yield Lines(Paths.alike(segments[is_this & network.bridge]), INK, width + 2 * rim)
        fills.append(Lines(Paths.alike(segments[is_this & is_shown_loop]), _LOOP, max(width, 1)))
        fills.append(Lines(Paths.alike(segments[is_this & ~is_shown_loop]), fill, width))
    if (is_faint := (network.made_by == BY_CONNECT) & (network.widths * page.scale < _COUNTRY_ROAD)).any():
        yield Lines(Paths.alike(segments[is_faint]), _MAJOR[1], _COUNTRY_ROAD + 1.6)
        fills.append(Lines(Paths.alike(segments[is_faint]), _MAJOR[0], _COUNTRY_ROAD))
    yield from fills
