"""`roads`: from the request to a `TownSpec`, and from the town to each format."""

from functools import partial
from typing import Any, cast

import shapely

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.json_lists import json_list
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.growth.driver import growth_program
from bocage.jobs.maps.sites import Lonlat, site_of
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.roads import Loops, RoadMetrics, RoadsAnswer, RoadsRequest
from bocage.language.library import Library
from bocage.roads.analysis.metrics import measure
from bocage.roads.generate import TownSpec, generate
from bocage.roads.grow.vocabulary import ROADS, RoadSettings, classes_of, follows_density, settings_of
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork
from bocage.roads.output.geodata import geojson_of, graphml_of, osm_of
from bocage.roads.output.picture import picture_of
from bocage.roads.output.records import parts_of
from bocage.roads.parcels.lots import fewest_lots, require_room
from bocage.roads.town import Town

_WITH_BLOCKS = ("json", "geojson", "svg", "png")
_FEWEST_BYTES_AN_EDGE = {"json": 110, "geojson": 220, "graphml": 480, "osm": 40}
_FEWEST_BYTES_A_LOT = {"json": 140, "geojson": 230, "osm": 380, "glb": 100}


def grow_roads(request: RoadsRequest, *, library: Library | None = None, limits: Limits | None = None) -> RoadsAnswer:
    """The answer that `POST /v1/roads` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = prepare(request.model_copy(update={"format": "json"}), library, limits)
    town, lonlat = _town(prepared)
    parts = {name: list(records) for name, records in parts_of(town).items()}
    return cast(RoadsAnswer, parts | _summary(prepared, town, lonlat))


def export_roads(request: RoadsRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/roads` gives, in the request's `format`. Give a `seed` to get the same town again."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[RoadsRequest]) -> Encoded:
    town, lonlat = _town(prepared)
    if is_json := prepared.request.format == "json":
        parts = {name: json_list(records) for name, records in parts_of(town).items()}
        body = to_json(parts | _summary(prepared, town, lonlat))
    else:
        body = file_of(town, prepared.request, lonlat, prepared.limits)
    prepared.limits.require("max_output_bytes", len(body), "The answer's size")
    return Encoded.of(body, town.warnings, {} if is_json else {"X-Stopped": town.stopped}, has_them=is_json)


def warm_up() -> None:
    for grammar in ("axiom: road +road +road", "axiom: F(100)+F+F"):
        export_roads(RoadsRequest(grammar=grammar))


def file_of(town: Town, request: RoadsRequest, lonlat: Lonlat, limits: Limits) -> bytes:
    if request.format in ("svg", "png"):
        return (encode_svg if request.format == "svg" else encode_png)(picture_of(town, show_loops=request.show_loops))
    if request.format == "glb":
        return encode_glb(town.scene(limits, with_ground=request.with_ground))
    if request.format == "graphml":
        return graphml_of(town, lonlat, typed=request.typed)
    return (geojson_of if request.format == "geojson" else osm_of)(town, lonlat)


def _town(prepared: PreparedRequest[RoadsRequest]) -> tuple[Town, Lonlat]:
    request, program = prepared.request, growth_program(prepared.grammar, ROADS)
    settings = settings_of(program, program.bind(request.params))
    if request.density and not follows_density(program):
        hint = "Guard its streets, as in `Street : density(0) > 0.1 -> road Street`, or steer them with `seek`."
        raise InvalidField.named("density", f"The grammar never reads it, so it would have no effect. {hint}")
    detour = _detour(request.loops, settings)
    lot_area = request.lots.area if request.lots and request.lots.enabled else None
    site, lonlat, of_site = site_of(request, [one.name for one in classes_of(program)], prepared.limits)
    spec = TownSpec(
        prepared.grammar,
        site,
        request.params,
        request.max_segments,
        detour,
        request.loops.max_length,
        lot_area,
        with_blocks=request.format in _WITH_BLOCKS,
        check_size=partial(_require_room, site, lot_area, request.format, prepared.limits),
    )
    town, own = generate(spec, prepared.context()), len(program.warnings)
    return town._replace(warnings=[*town.warnings[:own], *of_site, *town.warnings[own:]]), lonlat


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
    cause = f"Over {lots:,.0f} lots are too many for `{format}`; raise `lots.area`, or turn `lots` off."
    if lots * _FEWEST_BYTES_A_LOT.get(format, 0) > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", cause)
    if format == "glb" and 2 * lots > limits.max_triangles:
        raise limits.refusal("max_triangles", cause)


def _summary(prepared: PreparedRequest[RoadsRequest], town: Town, lonlat: Lonlat) -> dict[str, Any]:
    grown = measure(town.before_loops, prepared.randomness)
    final = grown.copy() if town.network is town.before_loops else measure(town.network, prepared.randomness)
    summary = {"metrics": RoadMetrics(grown=grown, final=final), "stopped": town.stopped}
    origin = {"lonlat": list(lonlat)} if prepared.request.units == "degrees" else {}
    return summary | prepared.provenance(town.warnings) | origin
