"""A level as a picture, as text, or as a map for Tiled."""

from math import isqrt

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.formats.tiled import TiledMap, encode_tmj, encode_tmx
from bocage.jobs.level_setup import objective_of
from bocage.jobs.orders import Encoded, Order, prepare
from bocage.jobs.schemas.render import RenderRequest
from bocage.jobs.solve import solution_of
from bocage.levels.pictures.scenes import Trail, draw_level, draw_tileset
from bocage.levels.problem import TileMap

_USUAL_TILE = 32
_USUAL_PIXELS = 3_000_000
_PIXEL_COST = 4
"""A PNG is drawn larger and then reduced, so each of its pixels counts as several against the limit."""
_TRODDEN = "·"


def render_level(request: RenderRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/levels/render` gives. Raises a `BocageError` where that would give an error."""
    return respond(prepare(request, limits=limits)).body


def respond(order: Order[RenderRequest]) -> Encoded:
    request, limits = order.request, order.limits
    problem = objective_of(request, limits, request.dna).problem
    level = problem.tile_map(problem.genome.read([request.dna])[0], limits)
    if level is None:
        raise InvalidField.named("options", "Only DNA that is made of tiles can be drawn. Give its `alphabet`.")
    if not request.solution:
        return Encoded(_encoded(request, level, (), limits))
    solution = solution_of(request, problem, limits, "solution")
    return Encoded(_encoded(request, level, solution.trail, limits), {"X-Solution": solution.status})


def tileset_name(problem: str) -> str:
    return f"{problem}-tiles.png"


def _encoded(request: RenderRequest, level: TileMap, trail: Trail, limits: Limits) -> bytes:
    tile = request.tile_size or _USUAL_TILE
    match request.format:
        case "text":
            return _text(level, trail).encode()
        case "tileset":
            return _png(draw_tileset(level, tile), limits)
        case "tmj" | "tmx":
            tiles = [(each.letter, each.role) for each in level.tiles]
            tiled = TiledMap(level.cells, tiles, tile, request.problem, tileset_name(request.problem), trail)
            return (encode_tmj if request.format == "tmj" else encode_tmx)(tiled)
    height, width = level.cells.shape
    tile = request.tile_size or max(min(tile, isqrt(_USUAL_PIXELS // ((width + 1) * (height + 1)))), 2)
    drawing = draw_level(level, tile, trail, title=request.problem)
    return _png(drawing, limits) if request.format == "png" else encode_svg(drawing)


def _png(drawing: Drawing, limits: Limits) -> bytes:
    if drawing.width * drawing.height * _PIXEL_COST > limits.max_pixels:
        cause = f"The picture is {drawing.width:,} x {drawing.height:,}, and each pixel counts as {_PIXEL_COST}."
        raise limits.refusal("max_pixels", f"{cause} Lower `tile_size`.")
    return encode_png(drawing)


def _text(level: TileMap, trail: Trail) -> str:
    rows = [[level.tiles[index].letter for index in row] for row in level.cells.tolist()]
    for x, y in trail:
        if level.tiles[level.cells[y, x]].role in ("floor", "empty"):
            rows[y][x] = _TRODDEN
    return "".join("".join(row) + "\n" for row in rows)
