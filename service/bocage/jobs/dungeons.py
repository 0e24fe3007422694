"""`dungeons`: from the request to a `DungeonSpec`, and from the dungeon to each format."""

from typing import Any, cast

from bocage.core.diagnostics import TOP, excerpt
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.dungeons.building import compile_fallback
from bocage.dungeons.dungeon import Dungeon
from bocage.dungeons.generate import DungeonSpec, generate
from bocage.dungeons.mission.dna import as_field_error, is_dna
from bocage.dungeons.output.exports import TILE_COLOURS, as_graphml, map_of, tileset_of
from bocage.dungeons.output.picture import USUAL_TILE, picture_of
from bocage.dungeons.output.records import as_text, describe
from bocage.dungeons.rooms.footprint import Footprint
from bocage.dungeons.rooms.templates import read_template
from bocage.formats.editors.maps import MapError
from bocage.formats.ldtk import encode_ldtk
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.formats.tiled import encode_tmj, encode_tmx
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.quests import text_fields
from bocage.jobs.schemas.dungeons import DungeonsAnswer, DungeonsRequest
from bocage.language.files import declared_kind
from bocage.language.library import Library
from bocage.language.source import composed
from bocage.quests.loading import TextSpec

TILESET = "floor-tiles.png"

_PIXEL_COST = 4
"""A PNG is drawn larger and then reduced, so each of its pixels counts as several against the limit."""


def generate_dungeon(
    request: DungeonsRequest, *, library: Library | None = None, limits: Limits | None = None
) -> DungeonsAnswer:
    """The answer that `POST /v1/dungeons` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = prepare(request, library, limits)
    return cast(DungeonsAnswer, _answer(prepared, _generated(prepared)))


def export_dungeon(request: DungeonsRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/dungeons` gives, in the request's `format`. Give a `seed` to get the same one again."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[DungeonsRequest]) -> Encoded:
    request = prepared.request
    if request.format == "tileset":  # It is the same for every dungeon.
        return Encoded(encode_png(tileset_of(request.tile_size or USUAL_TILE)))
    dungeon = _generated(prepared)
    return Encoded.of(_encoded(prepared, dungeon), dungeon.warnings, has_them=request.format == "json")


def warm_up() -> None:
    export_dungeon(DungeonsRequest(mission="room(hall) room(stairs) exit()"))
    compile_fallback()


def _generated(prepared: PreparedRequest[DungeonsRequest]) -> Dungeon:
    request = prepared.request
    if request.mission is not None:
        prepared.limits.require("max_grammar_bytes", len(request.mission), "The mission's size")
        source: TextSpec | str = request.mission
    elif declared_kind(prepared.grammar.text) == "world":
        message = "This is a world grammar, and a dungeon grammar is needed."
        raise InvalidGrammar.at(TOP, "wrong-kind", message, "Send it to the route for its kind.")
    else:  # A file that is posted as the body may be a mission too.
        source = prepared.grammar.text if is_dna(prepared.grammar.text) else TextSpec(**text_fields(prepared))
    max_size = (request.max_size[0], request.max_size[1]) if request.max_size else None
    templates = {composed(kind): _templates(kind, texts) for kind, texts in request.templates.items()}
    try:
        return generate(DungeonSpec(source, request.style, max_size, templates), prepared.context())
    except InvalidGrammar as mistake:
        if request.mission is None:
            raise
        raise as_field_error(mistake, "mission") from None


def _templates(kind: str, texts: list[str]) -> list[Footprint]:
    footprints = []
    for number, text in enumerate(texts):
        try:
            footprints.append(read_template(text))
        except MapError as mistake:
            raise InvalidField.named(
                f"templates.{excerpt(kind)}" + f".{number}" * (len(texts) > 1), str(mistake)
            ) from None
    return footprints


def _answer(prepared: PreparedRequest[DungeonsRequest], dungeon: Dungeon) -> dict[str, Any]:
    if prepared.files:
        return describe(dungeon) | prepared.provenance(dungeon.warnings)
    ending = {"seed": prepared.seed, "engine": ENGINE, "grammar_sha256": None, "warnings": [*dungeon.warnings]}
    return describe(dungeon) | ending


def _encoded(prepared: PreparedRequest[DungeonsRequest], dungeon: Dungeon) -> bytes:
    request, limits = prepared.request, prepared.limits
    match request.format:
        case "json":
            return to_json(_answer(prepared, dungeon))
        case "text":
            return as_text(dungeon, solution=request.solution).encode()
        case "graphml":
            return as_graphml(dungeon)
        case "png" | "svg":
            drawing = picture_of(dungeon, solution=request.solution, labels=request.labels, tile=request.tile_size)
            if request.format == "png" and drawing.width * drawing.height * _PIXEL_COST > limits.max_pixels:
                cause = (
                    f"The picture is {drawing.width:,} x {drawing.height:,}, and each pixel counts as {_PIXEL_COST}."
                )
                raise limits.refusal("max_pixels", f"{cause} Lower `tile_size`, or ask for `svg`.")
            return (encode_png if request.format == "png" else encode_svg)(drawing)
    tiled = map_of(dungeon, request.tile_size or USUAL_TILE, request.tileset or TILESET, solution=request.solution)
    if request.format == "ldtk":
        return encode_ldtk(tiled, TILE_COLOURS)
    return (encode_tmx if request.format == "tmx" else encode_tmj)(tiled)
