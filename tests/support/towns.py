"""Road networks made without the growth engine."""

from dataclasses import replace

import networkx as nx
import numpy as np
import shapely

from bocage import Limits, RoadsRequest
from bocage.core.context import Context
from bocage.jobs.maps.roads import file_of
from bocage.roads.analysis.streets import streets_of
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadClass, RoadNetwork
from bocage.roads.output import records
from bocage.roads.parcels.blocks import blocks_of, faces_of
from bocage.roads.parcels.frontages import Kerbs
from bocage.roads.parcels.lots import NO_LOTS, lots_of
from bocage.roads.parcels.squares import NO_SQUARES
from bocage.roads.town import Town

CLASSES = (RoadClass("road", 8), RoadClass("avenue", 12), RoadClass("highway", 18, True, 300))


def network_of(points, edges, road_class=0, made_by=0, bridge=False):
    nodes = np.pad(np.array(points, float).reshape(-1, 2), ((0, 0), (0, 1)))
    columns = [np.full(len(edges), *each) for each in [(road_class, np.int32), (made_by, np.int8), (bridge, bool)]]
    return RoadNetwork(nodes, np.array(edges, np.int32).reshape(-1, 2), *columns, CLASSES)


def ring(*corners):
    return network_of(corners, [(index, (index + 1) % len(corners)) for index in range(len(corners))])


def irregular(seed, size=20, terrain=None, jitter=3):
    """A warped lattice with gaps, dead ends, diagonals, three classes, a bridged river and a park; and its site."""
    random, half = np.random.default_rng(seed), size * 25
    river = shapely.LineString([(x, half * 0.3 * np.sin(x / half * 2 + seed)) for x in np.linspace(-2, 2, 80) * half])
    site = TownSite(
        shapely.box(*[-half - 90] * 2, *[half + 90] * 2), river.buffer(22), shapely.Point(200, 300).buffer(70)
    )

    def place(column, row):
        x, y = column * 50 - half, row * 50 - half
        return np.array([x + 45 * np.sin(y / 190 + seed), y + 35 * np.sin(x / 230)]) + random.normal(0, jitter, 2)

    places = {(column, row): place(column, row) for column in range(size + 1) for row in range(size + 1)}
    graph = nx.Graph()
    for column, row in places:
        for goal, line, wanted in [
            ((column + 1, row), row, row % 2 == 0),
            ((column, row + 1), column, column % 3 == 0),
            ((column + 1, row + 1), 5, column == row),
        ]:
            kind = 2 if line % 12 == 6 else 1 if line % 8 == 0 or line == 5 else 0
            if goal in places and random.random() < (1 if kind and wanted else 0.85 if wanted else 0.06 * (line != 5)):
                stretch = shapely.LineString([places[column, row], places[goal]])
                kind, is_wet = kind * wanted, stretch.intersects(site.water)
                if not stretch.intersects(site.no_build) and (not is_wet or (kind == 2 and goal[0] == column)):
                    graph.add_edge((column, row), goal, values=(kind, not kind and random.random() < 0.2, is_wet))
    number = {node: index for index, node in enumerate(graph)}
    values = zip(*(value for _, _, value in graph.edges(data="values")), strict=True)
    network = network_of([places[node] for node in graph], [(number[a], number[b]) for a, b in graph.edges], *values)
    if terrain:
        network.nodes[:, 2] = terrain.heights_at(network.nodes)
    return network, replace(site, terrain=terrain)


def town(network, site=None, lot_area=400):
    site = site or TownSite(shapely.box(-1000, -1000, 1000, 1000))
    blocks = blocks_of(faces_of(network), network, site)
    lots = lots_in(blocks, network, lot_area) if lot_area else NO_LOTS
    return Town(site, network, network, streets_of(network), blocks=blocks, lots=lots)


def lots_in(blocks, network, area, **limits):
    return lots_of(blocks.polygons, Kerbs(network, NO_SQUARES), area, Context.root(0, limits=Limits(**limits)))


def parts_of(built):
    return {name: list(part) for name, part in records.parts_of(built).items()}


def export(built, format, lonlat=(0, 0), **fields):
    return file_of(built, RoadsRequest(format=format, **fields), lonlat, Limits())
