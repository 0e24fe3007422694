"""`roads`: from the request to a `TownSpec`, and from the town to each format."""

from dataclasses import replace
from functools import partial
from typing import Any, cast

import shapely

from bocage.core.collector import no_full_collections
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.json_lists import json_list
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.growth.driver import growth_program
from bocage.jobs.maps.sites import Locality, Lonlat, locality_of
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.roads import Buildings, Loops, Lots, RoadMetrics, RoadsAnswer, RoadsRequest, Start
from bocage.land.landscape import Landscape
from bocage.land.output.model import model_of as land_model
from bocage.language.files import declared_kind
from bocage.language.library import Library, bundled_library
from bocage.placement.rules import in_field, world_grammar
from bocage.roads.analysis.metrics import measure
from bocage.roads.generate import BuildingSpec, TownSpec, generate
from bocage.roads.grow.vocabulary import ROADS, RoadSettings, classes_of, follows_density, settings_of
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork
from bocage.roads.output.geodata import geojson_of, graphml_of, osm_of
from bocage.roads.output.picture import picture_of
from bocage.roads.output.records import parts_of
from bocage.roads.parcels.estimating import MANY_LOTS, fewest_lots
from bocage.roads.parcels.lots import require_room
from bocage.roads.town import Town

_NO_GROWTH = "kind: roads\nloops: 0\naxiom: road(0)\nclass road {width: 6}"
_WITH_NAMES = ("json", "geojson", "graphml", "osm")
_WITH_BLOCKS = ("json", "geojson", "svg", "png")
_FEWEST_BYTES_AN_EDGE = {"json": 110, "geojson": 220, "graphml": 540, "osm": 40}
_FEWEST_BYTES_A_LOT = {"json": 140, "geojson": 230, "osm": 380, "glb": 100}
_FEWEST_BYTES_A_BUILDING = {"json": 240, "geojson": 320, "osm": 500}


def grow_roads(request: RoadsRequest, *, library: Library | None = None, limits: Limits | None = None) -> RoadsAnswer:
    """The answer that `POST /v1/roads` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = _with_grammar(prepare(request.model_copy(update={"format": "json"}), library, limits))
    town, locality = _town(prepared)
    with no_full_collections():
        parts = {name: list(records) for name, records in parts_of(town).items()}
    return cast(RoadsAnswer, parts | _summary(prepared, town, locality.lonlat))


def export_roads(request: RoadsRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/roads` gives, in the request's `format`. Give a `seed` to get the same town again."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[RoadsRequest]) -> Encoded:
    town, locality = _town(prepared := _with_grammar(prepared))
    if is_json := prepared.request.format == "json":
        body = to_json(json_parts(town) | _summary(prepared, town, locality.lonlat))
    else:
        body = file_of(town, prepared.request, locality.lonlat, prepared.limits, locality.land)
    prepared.limits.require("max_output_bytes", len(body), "The answer's size")
    return Encoded.of(body, town.warnings, {} if is_json else {"X-Stopped": town.stopped}, has_them=is_json)


def warm_up() -> None:
    for grammar in ("axiom: road +road +road", "axiom: F(100)+F+F"):
        export_roads(RoadsRequest(grammar=grammar))
    export_roads(
        RoadsRequest(
            size=[300, 300],
            connect=[[-100, 0], [100, 0]],
            buildings=Buildings(grammar="building -> house : noise(9) + 2"),
        )
    )


@no_full_collections()
def json_parts(town: Town) -> dict[str, Any]:
    return {name: json_list(records) for name, records in parts_of(town).items()}


@no_full_collections()
def file_of(town: Town, request: RoadsRequest, lonlat: Lonlat, limits: Limits, land: Landscape | None = None) -> bytes:
    if request.format in ("svg", "png"):
        return (encode_svg if request.format == "svg" else encode_png)(picture_of(town, show_loops=request.show_loops))
    if request.format == "glb":
        ground = (
            land_model(land, town.site.terrain).children
            if land and town.site.terrain and request.with_ground
            else request.with_ground
        )
        return encode_glb(
            town.scene(limits, with_ground=ground, plain=bool(request.buildings and request.buildings.plain))
        )
    if request.format == "graphml":
        return graphml_of(town, lonlat, typed=request.typed)
    return (geojson_of if request.format == "geojson" else osm_of)(town, lonlat)


def _with_grammar(prepared: PreparedRequest[RoadsRequest]) -> PreparedRequest[RoadsRequest]:
    """Country roads alone need no grammar, and so get one that grows nothing."""
    if prepared.files or not prepared.request.connect:
        return prepared
    if prepared.request.start != Start():
        raise InvalidField.named("start", "It is where a grammar starts, and there is none.")
    return replace(prepared, files=bundled_library().gather(_NO_GROWTH))


@no_full_collections()
def _town(prepared: PreparedRequest[RoadsRequest]) -> tuple[Town, Locality]:
    request, program = prepared.request, growth_program(prepared.grammar, ROADS)
    settings = settings_of(program, program.bind(request.params))
    if request.density and not follows_density(program):
        hint = "Guard its streets, as in `Street : density(0) > 0.1 -> road Street`, or steer them with `seek`."
        raise InvalidField.named("density", f"The grammar never reads it, so it would have no effect. {hint}")
    detour, buildings = _detour(request.loops, settings), _buildings(prepared)
    lots = request.lots or Lots(enabled=buildings is not None)
    lot_area = lots.area if lots.enabled else None
    locality = locality_of(prepared, [one.name for one in classes_of(program)])
    spec = TownSpec(
        prepared.grammar,
        locality.site,
        request.params,
        request.max_segments,
        detour,
        request.loops.max_length,
        lot_area,
        roadside=lots.enabled and bool(lots.roadside),
        buildings=buildings,
        names=prepared.others["names"] if request.format in _WITH_NAMES else None,
        with_blocks=request.format in _WITH_BLOCKS,
        connect=locality.places,
        # Among buildings, lots vary too much to be counted from the land's area.
        check_size=partial(
            _require_room, locality.site, None if buildings else lot_area, request.format, prepared.limits
        ),
        check_lots=partial(_require_room_for_many, request.format, buildings is not None, prepared.limits),
    )
    town, own = generate(spec, prepared.context()), len(program.warnings)
    return town._replace(warnings=[*town.warnings[:own], *locality.warnings, *town.warnings[own:]]), locality


def _buildings(prepared: PreparedRequest[RoadsRequest]) -> BuildingSpec | None:
    if not (fields := prepared.request.buildings) or not fields.enabled:
        return None
    field = "buildings.library" if fields.grammar is None else "buildings.grammar"
    files = prepared.others["buildings"]
    if declared_kind(files.text) not in (None, "world"):
        raise InvalidField.named(field, f"It is a {declared_kind(files.text)} grammar, and a world grammar is needed.")
    with in_field(field):
        rule = world_grammar(files, fields.params).rules.get("building")
    if rule is None:
        raise InvalidField.named(field, "It has no `building` rule, such as `building -> house : 5 | barn | nil`.")
    return BuildingSpec(rule, field=field)


def _detour(loops: Loops, settings: RoadSettings) -> float:
    if loops.enabled is False:
        return 0
    detour = loops.detour or settings.loops or (RoadSettings().loops if loops.enabled else 0)
    if not detour and loops.max_length != Loops().max_length:
        raise InvalidField.named("loops.max_length", "The grammar has `loops: 0`. Give `loops.enabled` too.")
    return detour


def _require_room(site: TownSite, lot_area: float | None, format: str, limits: Limits, network: RoadNetwork) -> None:
    edges = len(network.edges)
    if edges * _FEWEST_BYTES_AN_EDGE.get(format, 0) > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", f"{edges:,} edges are too many for `{format}`. Lower `max_segments`.")
    if format == "glb" and edges > limits.max_triangles:
        raise limits.refusal("max_triangles", f"{edges:,} edges need too many triangles. Lower `max_segments`.")
    surely_fit = min(limits.max_lots, limits.max_triangles / 2, limits.max_output_bytes / 400)
    if not lot_area or shapely.area(site.boundary) / lot_area < surely_fit:  # Most maps need no estimate.
        return
    require_room(lots := fewest_lots(network, site, lot_area), limits)
    _require_room_in(format, limits, lots)


def _require_room_for_many(format: str, is_built_on: bool, limits: Limits, lots: float, buildings: int) -> None:
    """A small town's numbers may be shorter than the tables assume. A mesh that has buildings has no lots."""
    if lots > MANY_LOTS and not (format == "glb" and is_built_on):
        _require_room_in(format, limits, lots, buildings)


def _require_room_in(format: str, limits: Limits, lots: float, buildings: int = 0) -> None:
    parts = f"{lots:,.0f} lots and {buildings:,} buildings" if buildings else f"Over {lots - 1:,.0f} lots"
    cause = f"{parts} are too many for `{format}`; raise `lots.area`, or make the map smaller."
    size = lots * _FEWEST_BYTES_A_LOT.get(format, 0) + buildings * _FEWEST_BYTES_A_BUILDING.get(format, 0)
    if size > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", cause)
    if format == "glb" and 2 * lots > limits.max_triangles:
        raise limits.refusal("max_triangles", cause)


def _summary(prepared: PreparedRequest[RoadsRequest], town: Town, lonlat: Lonlat) -> dict[str, Any]:
    grown = measure(town.before_loops, prepared.randomness)
    final = grown.copy() if town.network is town.before_loops else measure(town.network, prepared.randomness)
    summary = {"metrics": RoadMetrics(grown=grown, final=final), "stopped": town.stopped}
    origin = {"lonlat": list(lonlat)} if prepared.request.units == "degrees" else {}
    return summary | prepared.provenance(town.warnings) | origin
