"""Asks for towns as a user does, and judges them with shapely and networkx."""

import networkx as nx
import numpy as np
import shapely

import bocage

NO_LOOPS = {"enabled": False}


def roads(grammar=None, **fields):
    return bocage.grow_roads(bocage.RoadsRequest(grammar=grammar, **{"seed": 1} | fields))


def geojson(shape):
    return shapely.geometry.mapping(shape)


def box(west, south, east, north):
    return geojson(shapely.box(west, south, east, north))


def places(town):
    return np.array([[node["x"], node["y"], node["z"]] for node in town["nodes"]]).reshape(-1, 3)


def ends(town):
    return np.array([[edge["source"], edge["target"]] for edge in town["edges"]], int).reshape(-1, 2)


def lines(town):
    return shapely.linestrings(places(town)[ends(town), :2])


def laid(town, made_by="grammar"):
    """Each edge as (x, y, x, y), to the nearest decimetre."""
    rows = places(town)[ends(town), :2].reshape(-1, 4).round(1).tolist()
    return [tuple(row) for row, edge in zip(rows, town["edges"], strict=True) if edge["made_by"] == made_by]


def graph_of(town):
    graph = nx.Graph()
    graph.add_nodes_from(range(len(town["nodes"])))
    graph.add_weighted_edges_from((edge["source"], edge["target"], edge["length"]) for edge in town["edges"])
    return graph


def sharpest_angle(town):
    pairs = np.concatenate([ends(town), ends(town)[:, ::-1]])
    away = places(town)[pairs[:, 1]] - places(town)[pairs[:, 0]]
    angles = np.degrees(np.arctan2(away[:, 1], away[:, 0])) % 360
    turns = np.sort(np.concatenate([pairs[:, 0] * 1000 + angles, pairs[:, 0] * 1000 + angles + 360]))
    return np.diff(turns).min()


def assert_sound(town, land):
    """It is in one piece, its edges meet only at their nodes and never sharply, and only bridges leave the `land`."""
    assert nx.is_connected(graph_of(town))
    shapes, nodes = lines(town), ends(town)
    one, other = shapely.STRtree(shapes).query(shapes, "dwithin", 0.5)
    shared = (nodes[one, :, None] == nodes[other, None, :]).sum(axis=(1, 2))
    assert (shared[one != other] == 1).all()
    assert sharpest_angle(town) > 24.9
    on_land = ~np.array([edge["bridge"] for edge in town["edges"]])
    roomy = land.buffer(0.01)
    shapely.prepare(roomy)
    assert shapely.covers(roomy, shapes[on_land]).all()
    assert shapely.intersects_xy(roomy, places(town)[:, :2]).all()


def shapes(records, field="polygon"):
    return np.array([shapely.geometry.shape(record[field]) for record in records], object)
