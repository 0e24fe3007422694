"""A town's parts, one record at a time, so that a large answer need never be held whole as Python objects."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, cast

import numpy as np

from bocage.geometry.polygons import Geometries, rings_of
from bocage.geometry.vectors import Floats
from bocage.roads.network import MADE_BY
from bocage.roads.parcels.lots import INTERIOR
from bocage.roads.results import Block, Lot, Outline, RoadEdge, RoadNode, Street
from bocage.roads.town import Town

Projection = Callable[[Floats], Floats]

_POLYGONS_AT_ONCE = 5000


def in_millimetres(metres: Floats) -> Floats:
    return metres.round(3) + 0.0


def parts_of(town: Town) -> dict[str, Iterator[Any]]:
    """The lists of `TownParts`."""
    return {part.__name__: part(town) for part in (nodes, edges, streets, blocks, lots)}


def nodes(town: Town) -> Iterator[RoadNode]:
    for number, (x, y, z) in enumerate(in_millimetres(town.network.nodes).tolist()):
        yield {"id": number, "x": x, "y": y, "z": z}


def edges(town: Town) -> Iterator[RoadEdge]:
    network = town.network
    columns: list[Any] = [*network.edges.T, network.road_class, in_millimetres(network.lengths), network.made_by]
    columns += [network.bridge, town.streets.of_edge]
    for source, target, kind, length, maker, bridge, street in zip(*(each.tolist() for each in columns), strict=True):
        yield {
            "source": source,
            "target": target,
            "class": network.classes[kind].name,
            "width": float(network.classes[kind].width),
            "length": length,
            "made_by": cast(Any, MADE_BY[maker]),
            "bridge": bridge,
            "street": street,
        }


def streets(town: Town) -> Iterator[Street]:
    network, chains = town.network, town.streets
    along, passed = chains.edges.tolist(), chains.nodes(network).tolist()
    lengths = in_millimetres(np.bincount(chains.of_edge, network.lengths).astype(float)).tolist()
    for number, (start, end) in enumerate(pairwise(chains.first.tolist())):
        yield {
            "id": number,
            "class": network.classes[network.road_class[along[start]]].name,
            "length": lengths[number],
            "nodes": passed[start + number : end + number + 1],
            "edges": along[start:end],
        }


def blocks(town: Town) -> Iterator[Block]:
    return ({"polygon": outline} for outline in outlines(town.blocks, in_millimetres))


def lots(town: Town, project: Projection = in_millimetres) -> Iterator[Lot]:
    polygons, block, edge = town.lots
    street = town.streets.of_edge.tolist()
    for outline, within, fronted in zip(outlines(polygons, project), block.tolist(), edge.tolist(), strict=True):
        interior = fronted == INTERIOR
        yield {
            "polygon": outline,
            "block": within,
            "street": None if interior else street[fronted],
            "interior": interior,
        }


def outlines(polygons: Geometries, project: Projection) -> Iterator[Outline]:
    for start in range(0, len(polygons), _POLYGONS_AT_ONCE):
        points, first, polygon = rings_of(polygons[start : start + _POLYGONS_AT_ONCE])
        listed = project(points).tolist()
        rings = [listed[begin:end] for begin, end in pairwise(first.tolist())]
        for begin, end in pairwise(np.searchsorted(polygon, np.arange(polygon[-1] + 2)).tolist()):
            yield {"type": "Polygon", "coordinates": rings[begin:end]}
