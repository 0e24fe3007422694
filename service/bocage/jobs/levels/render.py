"""A level as a picture, as text, or as a map for Tiled."""

import numpy as np

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.formats.tiled import TiledMap, encode_tmj, encode_tmx
from bocage.jobs.levels.files import on_one_level
from bocage.jobs.levels.solve import solution_of, solver_of
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.render import RenderRequest
from bocage.levels.games.problem import GameProblem
from bocage.levels.pictures.scenes import USUAL_TILE, Trail, draw_level, draw_tileset, usual_tile
from bocage.levels.problem import Problem, TileMap
from bocage.levels.problems.sokoban import Sokoban

_PIXEL_COST = 4
"""A PNG is drawn larger and then reduced, so each of its pixels counts as several against the limit."""
_SMALLER = "Lower `tile_size`."
_PICTURES = ("png", "svg")
_TRODDEN = "·"


def render_level(request: RenderRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/levels/render` gives. Raises a `BocageError` where that would give an error."""
    return respond(prepare(request, limits=limits)).body


def respond(prepared: PreparedRequest[RenderRequest]) -> Encoded:
    return on_one_level(prepared, _rendered)


def _rendered(prepared: PreparedRequest[RenderRequest]) -> Encoded:
    request, limits = prepared.request, prepared.limits
    problem = solver_of(request, limits)
    genes = problem.genome.read([request.dna])[0]
    level = problem.tile_map(genes, limits)
    _require_drawable(request, problem, level, limits)
    solution = solution_of(request, problem, limits, "solution") if request.solution else None
    # A game's solution is no trail over tiles, so its problem draws it.
    drawing = None
    if not level or (request.format in _PICTURES and (solution or not request.tile_size)):
        drawing = problem.drawing(genes, solution)
    trail = solution.trail if solution else ()
    if drawing:
        body = _without_tiles(request, drawing, problem.genome.write(genes), limits)
    elif not level:
        raise InvalidField.named("options", "Only DNA that is made of tiles can be drawn. Give its `alphabet`.")
    elif request.format == "text" and isinstance(problem, Sokoban):
        (top, _), (left, _) = walls = problem.missing_walls(genes)
        walled = level._replace(cells=np.pad(level.cells, walls))
        body = _encoded(request, walled, [(x + left, y + top) for x, y in trail], limits)
    else:
        body = _encoded(request, level, trail, limits)
    return Encoded(body, {"X-Solution": solution.status} if solution else {})


def _require_drawable(request: RenderRequest, problem: Problem, level: TileMap | None, limits: Limits) -> None:
    """Before a solver spends seconds."""
    is_picture = request.format in _PICTURES
    if not level and not is_picture and request.format != "text" and not problem.scored_by_caller:
        raise InvalidField.named("format", f"`{request.problem}` is not made of tiles. It has `png`, `svg` and `text`.")
    has_own_picture = not level or (request.solution and isinstance(problem, GameProblem))
    if has_own_picture and request.solution and request.format in ("text", "tmj", "tmx") and problem.has_solver():
        raise InvalidField.named("solution", f"That of `{request.problem}` can be drawn in `png` and `svg`.")
    if has_own_picture and is_picture and request.tile_size not in (None, USUAL_TILE):
        raise InvalidField.named("tile_size", f"This picture of `{request.problem}` has no tiles. Scale the `svg`.")
    if level and request.format == "png" and request.tile_size and not has_own_picture:
        height, width = (side * request.tile_size for side in level.cells.shape)
        _require_size(width, height, limits, _SMALLER)


def tileset_name(problem: str) -> str:
    return f"{problem}-tiles.png"


def _encoded(request: RenderRequest, level: TileMap, trail: Trail, limits: Limits) -> bytes:
    tile = request.tile_size or USUAL_TILE
    match request.format:
        case "text":
            return _text(level, trail).encode()
        case "tileset":
            return png_within(draw_tileset(level, tile), limits, _SMALLER)
        case "tmj" | "tmx":
            tiles = [(each.letter, each.role) for each in level.tiles]
            image = request.tileset or tileset_name(request.problem)
            tiled = TiledMap(level.cells, tiles, tile, request.problem, image, trail)
            return (encode_tmj if request.format == "tmj" else encode_tmx)(tiled)
    drawing = draw_level(level, request.tile_size or usual_tile(level), trail, title=request.problem)
    return png_within(drawing, limits, _SMALLER) if request.format == "png" else encode_svg(drawing)


def _without_tiles(request: RenderRequest, drawing: Drawing, dna: str, limits: Limits) -> bytes:
    match request.format:
        case "png":
            return png_within(drawing, limits)
        case "svg":
            return encode_svg(drawing)
    return f"{dna}\n".encode()


def png_within(drawing: Drawing, limits: Limits, advice: str = "") -> bytes:
    require_pixels(drawing, limits, advice)
    return encode_png(drawing)


def require_pixels(drawing: Drawing, limits: Limits, advice: str = "") -> None:
    _require_size(drawing.width, drawing.height, limits, advice)


def _require_size(width: int, height: int, limits: Limits, advice: str) -> None:
    if width * height * _PIXEL_COST > limits.max_pixels:
        cause = f"The picture is {width:,} x {height:,}, and each pixel counts as {_PIXEL_COST}."
        raise limits.refusal("max_pixels", f"{cause} {advice}".strip())


def _text(level: TileMap, trail: Trail) -> str:
    rows = [[level.tiles[index].letter for index in row] for row in level.cells.tolist()]
    for x, y in trail:
        if level.tiles[level.cells[y, x]].role in ("floor", "empty"):
            rows[y][x] = _TRODDEN
    return "".join("".join(row) + "\n" for row in rows)
