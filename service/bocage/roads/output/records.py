"""A town's parts, one record at a time, so that a large answer need never be held whole as Python objects."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, cast

import numpy as np

from bocage.geometry.polygons import Rings, rings_of
from bocage.geometry.vectors import Floats
from bocage.language.values import Tags
from bocage.roads.buildings.tables import ROOFS, Buildings, Ground
from bocage.roads.network import MADE_BY
from bocage.roads.parcels.lots import INTERIOR
from bocage.roads.results import Block, Building, Lot, Outline, RoadEdge, RoadNode, Square, Street
from bocage.roads.town import Town

Projection = Callable[[Floats], Floats]

_POLYGONS_AT_ONCE = 5000


def in_millimetres(metres: Floats) -> Floats:
    return metres.round(3) + 0.0


def parts_of(town: Town) -> dict[str, Iterator[Any]]:
    """The lists of `TownParts`."""
    return {part.__name__: part(town) for part in (nodes, edges, streets, blocks, lots, squares, buildings)}


def nodes(town: Town) -> Iterator[RoadNode]:
    for number, (x, y, z) in enumerate(in_millimetres(town.network.nodes).tolist()):
        yield {"id": number, "x": x, "y": y, "z": z}


def edges(town: Town) -> Iterator[RoadEdge]:
    network = town.network
    columns: list[Any] = [*network.edges.T, network.road_class, in_millimetres(network.lengths), network.made_by]
    columns += [network.bridge, town.streets.of_edge]
    names, widths = [each.name for each in network.classes], [float(each.width) for each in network.classes]
    makers = cast(Any, MADE_BY)
    for source, target, kind, length, maker, bridge, street in zip(*(each.tolist() for each in columns), strict=True):
        yield {
            "source": source,
            "target": target,
            "class": names[kind],
            "width": widths[kind],
            "length": length,
            "made_by": makers[maker],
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
            "name": town.names[number] if town.names else "",
            "class": network.classes[network.road_class[along[start]]].name,
            "length": lengths[number],
            "nodes": passed[start + number : end + number + 1],
            "edges": along[start:end],
        }


def blocks(town: Town, project: Projection = in_millimetres) -> Iterator[Block]:
    for outline, is_open in zip(
        outlines(rings_of(town.blocks.polygons), project), town.blocks.is_open.tolist(), strict=True
    ):
        yield {"polygon": outline, "open": is_open}


def squares(town: Town, project: Projection = in_millimetres) -> Iterator[Square]:
    for outline, is_paved in zip(
        outlines(rings_of(town.squares.polygons), project), town.squares.is_paved.tolist(), strict=True
    ):
        yield {"polygon": outline, "paved": is_paved}


def lots(town: Town, project: Projection = in_millimetres) -> Iterator[Lot]:
    streets = np.append(town.streets.of_edge, INTERIOR)[town.lots.edge].tolist()
    for outline, block, street in zip(
        outlines(town.lots.rings, project), town.lots.block.tolist(), streets, strict=True
    ):
        interior = street == INTERIOR
        yield {"polygon": outline, "block": block, "street": None if interior else street, "interior": interior}


def buildings(town: Town, project: Projection = in_millimetres) -> Iterator[Building]:
    return building_records(town.buildings, town.site.heights_at, project)


def building_records(some: Buildings, ground: Ground, project: Projection = in_millimetres) -> Iterator[Building]:
    doors = np.column_stack([project(some.doors), in_millimetres(some.levels(ground)[1])])
    columns = [some.table[name] for name in ("id", "lot", "outcome", "storeys", "roof")]
    columns += [doors, some.facing.round(2) % 360, some.heights.round(2)]
    rows = zip(outlines(some.footprints, project), *(column.tolist() for column in columns), strict=True)
    tags = [Tags(outcome.tags) for outcome in some.outcomes]
    for footprint, number, lot, outcome, storeys, roof, door, facing, height in rows:
        yield {
            "id": number,
            "lot": lot,
            "use": some.outcomes[outcome].word,
            "footprint": footprint,
            "door": door,
            "facing": facing,
            "storeys": storeys,
            "height": height,
            "roof": cast(Any, ROOFS[roof]),
            "tags": tags[outcome].copy(),
        }


def outlines(rings: Rings, project: Projection) -> Iterator[Outline]:
    points, firsts = project(rings.points), np.flatnonzero(np.diff(rings.polygon, prepend=-1, append=-1))
    for start in range(0, len(firsts) - 1, _POLYGONS_AT_ONCE):
        some = firsts[start : start + _POLYGONS_AT_ONCE + 1]
        first = rings.first[some[0] : some[-1] + 1]
        listed = points[first[0] : first[-1]].tolist()
        closed = [listed[begin:end] for begin, end in pairwise((first - first[0]).tolist())]
        for begin, end in pairwise((some - some[0]).tolist()):
            yield {"type": "Polygon", "coordinates": closed[begin:end]}
