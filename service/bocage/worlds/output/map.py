"""A world's map, or a chunk's, in the manner of an old estate map."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import shapely
from scipy import ndimage

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Raster
from bocage.formats.map_page import MapPage
from bocage.formats.png import render
from bocage.geometry.colour import Colour, mixed, shaded
from bocage.geometry.noise import fractal_noise
from bocage.geometry.polygons import Geometries
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Floats
from bocage.land.output import picture as relief
from bocage.placement.drawing import Ids
from bocage.roads.output.picture import building_marks
from bocage.worlds.chunk import Chunk, Parcel
from bocage.worlds.chunks.plants import spots_in
from bocage.worlds.covers import GRASS
from bocage.worlds.output import symbols
from bocage.worlds.output.ground import colour_of, furrows_of
from bocage.worlds.output.symbols import PARCHMENT, SEPIA, Label, stamps
from bocage.worlds.plan.ways import Way
from bocage.worlds.world import World

_SIDE = 1800
_WIDEST_WITH_STREETS = 13_000
"""Metres. On a wider map a house is under a pixel, so a settlement is a sign, and is never built."""
_SHALLOWS, _DEEPS, _RIPPLE = (196, 216, 204), (160, 192, 190), (122, 158, 162)
_LEAF, _HEDGE, _ROAD = (112, 140, 78), (92, 108, 62), (248, 232, 190)
_INKS = {"water": (44, 88, 116), "wood": (38, 66, 34), "hill": (104, 62, 30), "field": (92, 76, 34)}
_SIGNS = {"heath": symbols.TUFT, "marsh": symbols.TUFT, "rock": symbols.CRAG}


def map_of(world: World, box: BoundingBox) -> Drawing:
    plan, page, chunk = world.plan, MapPage.of(box, _SIDE), Chunk(world, box)
    is_close = max(box[2] - box[0], box[3] - box[1]) <= _WIDEST_WITH_STREETS
    parcels = chunk.parcels if is_close else chunk.country
    ways = chunk.ways if is_close else plan.roads
    marks = [_wash(chunk, parcels, page), *_furrows(chunk, parcels, page)]
    if is_close:
        marks.append(Lines(_paths(chunk.hedges, page), _HEDGE, max(0.8, 1.6 * page.scale)))
    marks += [*_growth(chunk, parcels, page), *_water(chunk, page), *_roads(ways, page)]
    for _, settlement in chunk.settlements if is_close else ():
        marks += building_marks(settlement.buildings, page)
    marks += [*_mount(page), *_names(chunk, page, is_close), *symbols.frame(page)]
    return page.drawing(marks, "World", PARCHMENT)


def _paths(lines: Geometries | shapely.Geometry, page: MapPage) -> Paths:
    points, owner = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    return Paths(page.pixels(points), np.flatnonzero(np.diff(owner, prepend=-1, append=-1)))


def _wash(chunk: Chunk, parcels: list[Parcel], page: MapPage) -> Raster:
    """The covers in watercolour, shaded by the hills, and the sea."""
    by_colour, land = defaultdict(list), chunk.world.plan.land
    for parcel in parcels:
        colour = colour_of(parcel) if parcel.cover.is_hedged else parcel.cover.colour
        by_colour[mixed(colour, PARCHMENT, 0.52)].append(parcel.polygon)
    fills = [mark for colour, polygons in by_colour.items() for mark in page.filled(polygons, colour)]
    left, top, right, bottom = map(int, page.box)
    painted = render(Drawing(right, bottom, fills, mixed(GRASS.colour, PARCHMENT, 0.55)), oversampling=1)
    colours = ndimage.uniform_filter(np.asarray(painted, np.float32)[top:, left:], (2, 2, 1))
    heights, (x, y) = relief.heights_on(page, land.ground), page.pixel_centres()
    colours = relief.shaded(colours, heights, page, strength=0.75)
    if not shapely.is_empty(land.sea):
        depth = np.sqrt(heights.clip(None, 0) / min(land.ground.heights.min(), -1e-6))[..., None]
        colours = np.where(heights[..., None] < 0, _SHALLOWS + depth * np.subtract(_DEEPS, _SHALLOWS), colours)
    paper = 1 + 0.028 * fractal_noise(1, x, y, 240 / page.scale, 2) + 0.016 * fractal_noise(2, x, y, 4 / page.scale, 1)
    return Raster((colours * paper[..., None]).clip(0, 255).astype(np.uint8), page.box)


def _furrows(chunk: Chunk, parcels: list[Parcel], page: MapPage) -> Iterator[Mark]:
    fields = [one.polygon for one in parcels if one.cover.name == "field" and shapely.area(one.polygon) > 3000]
    if page.scale > 0.15:
        lines = [furrows_of(field, max(3.6 / page.scale, 4)) for field in fields]
        yield Lines(_paths(np.array(lines, object), page), (196, 176, 122), 0.4)


def _water(chunk: Chunk, page: MapPage) -> Iterator[Mark]:
    """The sea has the lines that an engraver would rule along its shore."""
    land, inside = chunk.world.plan.land, shapely.box(*chunk.world.plan.bounds).buffer(-0.5) & shapely.box(*chunk.box)
    dry = shapely.simplify(shapely.difference(shapely.box(*land.ground.bounds), land.sea), 0.5 / page.scale)
    for pixels, fade in ((4, 0), (9, 0.25), (16, 0.5), (26, 0.7)) if shapely.area(land.sea) else ():
        ripple = shapely.boundary(shapely.buffer(dry, pixels / page.scale, quad_segs=5)) & inside
        yield Lines(_paths(ripple, page), mixed(_RIPPLE, _SHALLOWS, fade), 0.7)
    yield Lines(_paths(shapely.boundary(land.sea) & inside, page), SEPIA, 1.3)
    fresh = np.array([land.running_water, land.other_water, *(lake.polygon for lake in land.lakes)], object)
    drawn = shapely.union_all(shapely.buffer(chunk.near(fresh), 0.55 / page.scale, quad_segs=1)) & inside
    yield from page.filled(drawn, _DEEPS, shaded(_RIPPLE, 0.62))


def _growth(chunk: Chunk, parcels: list[Parcel], page: MapPage) -> Iterator[Mark]:
    """On a close map these are the plants themselves, and on others they are signs for the cover."""
    if page.scale > 1.5:
        plants = chunk.plants
        is_tall = np.array([one.is_tall for one in chunk.world.plan.species] or [False])[plants.species]
        yield from _trees(
            page.pixels(plants.points), np.where(is_tall, 4.2, 1.3) * plants.scales * page.scale, plants.ids
        )
        return
    spacings = {"wood": 8.2, "heath": 26, "marsh": 12, "rock": 13}
    areas = [
        (one.cover._replace(spacing=spacings[one.cover.name] / page.scale), one.polygon)
        for one in parcels
        if one.cover.name in spacings and (one.cover.name != "wood" or chunk.world.plan.species)
    ]
    for points, ids, cover in spots_in(areas, chunk.box, chunk.world.context.child("map")):
        if cover == "wood":
            yield from _trees(page.pixels(points), 3.4 + ids % 5 / 4, ids)
        else:
            ink = (84, 116, 116) if cover == "marsh" else (132, 112, 78)
            yield stamps(_SIGNS[cover], page.pixels(points), 2.3 + ids % 3 / 3, np.array(ink))


def _trees(pixels: Floats, sizes: Floats, ids: Ids) -> Iterator[Mark]:
    """From the top down, each over its own shadow, so that nearer ones overlap those behind."""
    order = np.argsort(pixels[:, 1], kind="stable")
    pixels, sizes, tone = pixels[order], sizes[order, None], (0.88 + ids[order] % 13 / 44)[:, None]
    places = np.stack([pixels + 0.14 * sizes, pixels - 0.04 * sizes], axis=1).reshape(-1, 2)
    colours = np.stack([np.broadcast_to(shaded(_HEDGE, 0.7), (len(pixels), 3)), np.array(_LEAF) * tone * 1.12], axis=1)
    yield stamps(symbols.CROWN, places, (sizes * (1.08, 0.86)).ravel(), colours.reshape(-1, 3))


def _roads(ways: list[Way], page: MapPage) -> Iterator[Mark]:
    by_width: defaultdict[float, list[Way]] = defaultdict(list)
    for way in ways:
        least = 2.8 if way.kind == "road" and not way.name else 1.1
        by_width[max(way.width * page.scale, least)].append(way)
    for ink, rim in ((shaded(SEPIA, 1.5), 1.3), (_ROAD, 0)):
        for width, some in sorted(by_width.items()):
            if rim:
                yield Lines(page.paths(way.points for way in some if way.is_bridge), SEPIA, width + 3)
            yield Lines(page.paths(way.points for way in some), ink, width + rim)


def _mount(page: MapPage) -> Iterator[Mark]:
    """Covers what reaches beyond the map."""
    left, top, right, bottom = page.box
    corners = [(left - 99, top - 99), (right + 99, top - 99), (right + 99, bottom + 99), (left - 99, bottom + 99)]
    yield Lines(Paths.of([[*corners, corners[0]]]), PARCHMENT, 198)


def _names(chunk: Chunk, page: MapPage, is_close: bool) -> Iterator[Mark]:
    world, labels, taken = chunk.world, list[Label](), list[tuple[float, ...]]()

    def label(name: str, at: Floats, ink: Colour, size: float, style: str, clearance: float) -> None:
        if chunk.holds(at[None])[0]:
            x, y = page.pixels(at).tolist()
            labels.append(Label(Caption(name, (x, y), ink, size, "middle", style, PARCHMENT), clearance))  # type: ignore[arg-type]
            taken.extend(
                [(x - 0.6 * clearance, y - 0.6 * clearance, x + 0.6 * clearance, y + 0.6 * clearance)] * (clearance > 0)
            )

    for place in sorted(world.plan.settlements, key=lambda place: -place.wanted.radius):
        name, radius = place.wanted.name, place.wanted.radius
        clearance = min(0.8 * radius * page.scale, 110) if is_close else 7
        size = (34 if radius >= 350 else 27) * (1 if is_close else 0.66)
        label(name.upper() if radius >= 350 else name, place.at, SEPIA, size, "bold", clearance)
        yield from () if is_close else symbols.sign_of("settlement", page.pixels(place.at))
    for site in (site for site in world.plan.sites if chunk.holds(site.at[None])[0]):
        label(site.wanted.name, site.at, (112, 36, 24), 22 if is_close else 14, "italic", 11)
        yield from symbols.sign_of(site.wanted.kind, page.pixels(site.at))
    for one in world.story.landmarks if is_close else ():
        if one.terrain != "ruin" and chunk.holds(one.at[None])[0]:
            label(one.name, one.at, _INKS[one.terrain], 18, "italic", {"hill": 6, "water": 4}.get(one.terrain, 0))
            yield from symbols.sign_of("hill", page.pixels(one.at)) if one.terrain == "hill" else ()
    corners = np.array(
        [(x, y) for x in (page.box[0] + 80, page.box[2] - 80) for y in (page.box[1] + 95, page.box[3] - 80)]
    )
    if min(page.width, page.height) > 400:
        named = np.array([one.caption.at for one in labels] or [(0, 0)])
        at = corners[np.linalg.norm(corners[:, None] - named, axis=2).min(axis=1).argmax()]
        taken.append((*(at - (50, 70)), *(at + 50)))
        yield from symbols.compass(at)
    yield from symbols.lettering(labels, page, taken)
