"""Turns a town into an answer's JSON, or into a file."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, cast

import orjson
import shapely

from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.json_lists import json_list
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.roads.inputs.site import Site
from bocage.roads.network import Network
from bocage.roads.output import records
from bocage.roads.output.geodata import geojson_of, graphml_of, osm_of
from bocage.roads.output.model import model_of
from bocage.roads.output.picture import picture_of
from bocage.roads.parcels.lots import fewest_lots, require_room
from bocage.roads.results import TownParts
from bocage.roads.town import Town

Format = Literal["geojson", "graphml", "osm", "svg", "png", "glb"]

WITH_BLOCKS = frozenset({"json", "geojson", "svg", "png"})
"""The formats that show blocks, even with no lots."""

_IN_DEGREES = {"geojson": geojson_of, "osm": osm_of}
_FEWEST_BYTES_AN_EDGE = {"json": 110, "geojson": 220, "graphml": 480, "osm": 40}
_FEWEST_BYTES_A_LOT = {"json": 140, "geojson": 230, "osm": 380, "glb": 100}


def require_room_for_roads(edges: int, format: str, limits: Limits) -> None:
    """Before the slow passes, refuses what is too large already."""
    if edges * _FEWEST_BYTES_AN_EDGE.get(format, 0) > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", f"{edges:,} edges are too many for `{format}`. Lower `max_segments`.")
    if format == "glb" and edges > limits.max_triangles:
        raise limits.refusal("max_triangles", f"{edges:,} edges need too many triangles. Lower `max_segments`.")


def require_room_for_lots(network: Network, site: Site, area: float, format: str, limits: Limits) -> None:
    """Before the slow passes too. Most maps are too small for the estimate to be worth making."""
    if shapely.area(site.boundary) / area < min(
        limits.max_lots, limits.max_triangles / 2, limits.max_output_bytes / 400
    ):
        return
    require_room(lots := fewest_lots(network, site, area), limits)
    cause = f"Over {lots:,.0f} lots are too many for `{format}`; raise `lots.area`, or turn `lots` off."
    if lots * _FEWEST_BYTES_A_LOT.get(format, 0) > limits.max_output_bytes:
        raise limits.refusal("max_output_bytes", cause)
    if format == "glb" and 2 * lots > limits.max_triangles:
        raise limits.refusal("max_triangles", cause)


def parts_of(town: Town) -> TownParts:
    """As Python objects."""
    return cast(TownParts, {name: list(items) for name, items in _parts(town).items()})


def encoded_parts_of(town: Town) -> dict[str, orjson.Fragment]:
    """The same, already encoded, in far less memory. Add an answer's other fields, and give it to orjson."""
    return {name: json_list(items) for name, items in _parts(town).items()}


def export(
    town: Town,
    format: Format,
    limits: Limits,
    *,
    lonlat: Sequence[float] = (0, 0),
    show_loops: bool = False,
    with_ground: bool = False,
    typed: bool = False,
) -> bytes:
    """`show_loops` colours the added loops on a map. `with_ground` adds the terrain and the water to a GLB."""
    if format == "graphml":
        return graphml_of(town, lonlat, typed=typed)
    if format in _IN_DEGREES:
        return _IN_DEGREES[format](town, lonlat)
    if format == "glb":
        return encode_glb(model_of(town, limits, with_ground=with_ground))
    return (encode_svg if format == "svg" else encode_png)(picture_of(town, show_loops=show_loops))


def _parts(town: Town) -> dict[str, Iterator[Any]]:
    return {
        "nodes": records.nodes(town),
        "edges": records.edges(town),
        "streets": records.streets(town),
        "blocks": records.blocks(town),
        "lots": records.lots(town),
    }
