"""A level as a picture, as text, or as a map for Tiled."""

from bocage.core.context import Context
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.formats.tiled import TiledMap, encode_tmj, encode_tmx
from bocage.jobs.levels.convert import one_level, spec_of
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.levels.render import RenderRequest
from bocage.levels.analysis import solve, solver_for
from bocage.levels.pictures.tile_maps import USUAL_TILE, Trail, as_text, draw_level, draw_tileset, usual_tile
from bocage.levels.problem import Problem, TileMap
from bocage.levels.problems.game import GameProblem

_PIXEL_COST = 4
"""A PNG is drawn larger and then reduced, so each of its pixels counts as several against the limit."""
_SMALLER = "Lower `tile_size`."
_PICTURES = ("png", "svg")


def render_level(request: RenderRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/levels/render` gives. Raises a `BocageError` where that would give an error."""
    return respond(prepare(request, limits=limits)).body


def respond(prepared: PreparedRequest[RenderRequest]) -> Encoded:
    with one_level(prepared) as dna:
        return _rendered(prepared.request, dna, prepared.limits)


def _rendered(request: RenderRequest, dna: str, limits: Limits) -> Encoded:
    problem = solver_for(spec_of(request), dna, Context.root(request.seed, limits=limits))
    genes = problem.genome.read([dna])[0]
    level = problem.tile_map(genes, limits)
    _require_drawable(request, problem, level, limits)
    solution = solve(problem, dna, request.max_nodes, limits, "solution") if request.solution else None
    trail, is_picture = solution.trail if solution else (), request.format in _PICTURES
    # A game's solution is no trail over tiles, so its problem draws it.
    may_draw_itself = not level or (is_picture and (solution or not request.tile_size))
    if may_draw_itself and (drawing := problem.drawing(genes, solution)):
        text = f"{problem.genome.write(genes)}\n"
        body = picture_of(drawing, request.format, limits) if is_picture else text.encode()
    elif not level:
        raise InvalidField.named("options", "Only DNA that is made of tiles can be drawn. Give its `alphabet`.")
    elif request.format == "text":
        body = f"{problem.xsb_of(genes, trail) or as_text(level, trail)}\n".encode()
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
        require_pixels(width, height, limits, _SMALLER)


def tileset_name(problem: str) -> str:
    return f"{problem}-tiles.png"


def _encoded(request: RenderRequest, level: TileMap, trail: Trail, limits: Limits) -> bytes:
    tile = request.tile_size or USUAL_TILE
    if request.format in ("tmj", "tmx"):
        tiles = [(each.letter, each.role) for each in level.tiles]
        image = request.tileset or tileset_name(request.problem)
        tiled = TiledMap(level.cells, tiles, tile, request.problem, image, trail)
        return (encode_tmj if request.format == "tmj" else encode_tmx)(tiled)
    if request.format == "tileset":
        return picture_of(draw_tileset(level, tile), "png", limits, _SMALLER)
    drawing = draw_level(level, request.tile_size or usual_tile(level), trail, title=request.problem)
    return picture_of(drawing, request.format, limits, _SMALLER)


def picture_of(drawing: Drawing, format: str, limits: Limits, advice: str = "") -> bytes:
    if format == "svg":
        return encode_svg(drawing)
    require_pixels(drawing.width, drawing.height, limits, advice)
    return encode_png(drawing)


def require_pixels(width: int, height: int, limits: Limits, advice: str = "") -> None:
    if width * height * _PIXEL_COST > limits.max_pixels:
        cause = f"The picture is {width:,} x {height:,}, and each pixel counts as {_PIXEL_COST}."
        raise limits.refusal("max_pixels", f"{cause} {advice}".strip())
