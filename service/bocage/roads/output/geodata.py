"""A town in the formats of map tools, which are in degrees. `lonlat` is where the origin is."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby, pairwise
from typing import Any

import numpy as np
import orjson
import shapely

from bocage.formats.degrees import cut_at_antimeridian, to_degrees
from bocage.formats.graphml import Attributes, encode_graphml
from bocage.formats.json_lists import json_list
from bocage.formats.osm import Way, encode_osm
from bocage.geometry.polygons import pieces_of, rings_of
from bocage.roads.network import RoadClass
from bocage.roads.output import records
from bocage.roads.parcels.lots import INTERIOR
from bocage.roads.town import Town

_NARROWEST = {"primary": 18, "secondary": 14, "tertiary": 11, "residential": 5, "service": 0}
_ONLY_BY_NAME = ("motorway", "trunk", "unclassified", "living_street", "pedestrian", "track", "footway", "path")
_BUILT_IN = {"highway": "primary", "road": "residential"}
_LOT = {"place": "plot", "landuse": "residential"}


def geojson_of(town: Town, lonlat: Sequence[float]) -> bytes:
    """RFC 7946. Each feature's `kind` is `edge`, `block`, `lot` or `water`."""
    return orjson.dumps({"type": "FeatureCollection", "features": json_list(_features(town, lonlat))})


def graphml_of(town: Town, lonlat: Sequence[float], *, typed: bool) -> bytes:
    network = town.network
    columns = to_degrees(network.nodes, lonlat).tolist(), records.nodes(town), network.degrees.tolist()
    nodes = (
        {"x": x, "y": y, "elevation": node["z"], "street_count": degree}
        for (x, y), node, degree in zip(*columns, strict=True)
    )
    return encode_graphml({"crs": "epsg:4326", "created_with": "Bocage"}, nodes, _both_ways(town, typed), typed=typed)


def osm_of(town: Town, lonlat: Sequence[float]) -> bytes:
    nodes, rings = town.network.nodes, rings_of(town.lots.polygons)
    is_corner = np.ones(len(rings.points), bool)
    is_corner[rings.first[1:] - 1] = False
    firsts = (len(nodes) + rings.first - np.arange(len(rings.first))).tolist()
    is_outer = (np.diff(rings.polygon, prepend=-1) > 0).tolist()
    lots = (Way([*range(a, b), a], _LOT) for (a, b), outer in zip(pairwise(firsts), is_outer, strict=True) if outer)
    lonlats = to_degrees(np.concatenate([nodes[:, :2], rings.points[is_corner]]), lonlat)
    return encode_osm(lonlats, nodes[:, 2] if town.site.terrain else None, chain(_ways(town), lots))


def _highway(road_class: RoadClass) -> str:
    """OpenStreetMap's name for a class: its own if that is one, and else by its width."""
    if road_class.name in (*_NARROWEST, *_ONLY_BY_NAME):
        return road_class.name
    return _BUILT_IN.get(road_class.name) or next(name for name in _NARROWEST if road_class.width >= _NARROWEST[name])


def _features(town: Town, lonlat: Sequence[float]) -> Iterator[dict[str, Any]]:
    def feature(kind: str, geometry: Any, properties: Mapping[str, object]) -> dict[str, Any]:
        geometry = cut_at_antimeridian(geometry) if is_astride else geometry
        return {"type": "Feature", "geometry": geometry, "properties": {"kind": kind, **properties}}

    outlines = shapely.get_coordinates([town.site.boundary, town.site.water])
    longitudes = to_degrees(np.concatenate([outlines, town.network.nodes[:, :2]]), lonlat)[:, 0]
    is_astride = np.ptp(longitudes) > 180
    project = partial(to_degrees, origin=lonlat)
    for outline in records.outlines(pieces_of(town.site.water)[0], project):
        yield feature("water", outline, {})
    for number, outline in enumerate(records.outlines(town.blocks, project)):
        yield feature("block", outline, {"block": number})
    for lot in records.lots(town, project):
        yield feature("lot", lot["polygon"], {name: value for name, value in lot.items() if name != "polygon"})
    places = project(town.network.nodes).tolist()
    if town.site.terrain:
        places = [[*place, node["z"]] for place, node in zip(places, records.nodes(town), strict=True)]
    for edge in records.edges(town):
        line = {"type": "LineString", "coordinates": [places[edge["source"]], places[edge["target"]]]}
        yield feature("edge", line, edge)


def _both_ways(town: Town, typed: bool) -> Iterator[tuple[int, int, Attributes]]:
    highways = {each.name: _highway(each) for each in town.network.classes}
    fronted = town.lots.edge[town.lots.edge != INTERIOR]
    for edge, lots in zip(records.edges(town), np.bincount(fronted, minlength=len(town.network.edges)), strict=True):
        shared: dict[str, object] = {"osmid": edge["street"], "highway": highways[edge["class"]], "oneway": False}
        shared |= {name: value for name, value in edge.items() if name not in ("source", "target", "street")}
        if not typed and shared.pop("bridge"):  # As a string, `False` would be true. This is OpenStreetMap's way.
            shared["bridge"] = "yes"
        if len(town.lots.edge):
            shared["lots"] = int(lots)
        yield edge["source"], edge["target"], shared | {"reversed": False}
        yield edge["target"], edge["source"], shared | {"reversed": True}


def _ways(town: Town) -> Iterator[Way]:
    """A street is one way, but for its bridges, which are ways of their own."""
    classes, is_bridge = {each.name: each for each in town.network.classes}, town.network.bridge.tolist()
    for street in records.streets(town):
        road_class, start = classes[street["class"]], 0
        tags = {"highway": _highway(road_class), "oneway": "no", "width": f"{road_class.width:g}"}
        for bridged, edges in groupby(street["edges"], is_bridge.__getitem__):
            end = start + len(list(edges))
            yield Way(street["nodes"][start : end + 1], tags | ({"bridge": "yes", "layer": "1"} if bridged else {}))
            start = end
