"""Judges a world from its JSON answers alone."""

import math

import networkx as nx
import numpy as np
import shapely
from scipy.interpolate import RegularGridInterpolator
from shapely.geometry import shape

import bocage
from bocage.jobs.schemas.common import validated
from tests.support.heightmaps import png_of

SMALL = {"library": "shire", "seed": 2, "size": [2600, 2000]}
HILL = png_of(np.add.outer(np.arange(20), np.arange(20)) * 900 + 2000)
ON_A_HILL = {"seed": 1, "terrain": {"heightmap": HILL, "cell_size": 50, "max_height": 40}}


def world(*lines):
    return ON_A_HILL | {"grammar": "\n".join(["kind: world", *lines])}


def ask(world, **fields):
    return bocage.generate_world(validated(bocage.WorldsRequest, world | fields))


def export(world, **fields):
    return bocage.export_world(validated(bocage.WorldsRequest, world | fields))


def chunk_at(thing, size=256):
    return [math.floor(thing["x"] / size), math.floor(thing["y"] / size)]


def ground_of(chunk):
    (west, south, east, north), heights = chunk["bounds"], np.array(chunk["heights"])
    axes = np.linspace(west, east, heights.shape[1]), np.linspace(north, south, len(heights))
    return RegularGridInterpolator(axes, heights.T, bounds_error=False, fill_value=np.nan)


def check_plan(plan):
    things = [*plan["settlements"], *plan["sites"]]
    names = [thing["name"] for thing in things]
    assert len(set(names)) == len(names)
    water, graph = shapely.union_all([*map(shape, plan["water"])]), nx.Graph()
    for road in plan["roads"]:
        nx.add_path(graph, [(round(x, 2), round(y, 2)) for x, y, _ in road["points"]])
        assert road["bridge"] or not shapely.LineString(road["points"]).crosses(water)
        runs = np.diff(road["points"], axis=0)
        assert (np.abs(runs[:, 2]) <= 0.17 * np.hypot(*runs[:, :2].T) + 0.35).all(), road["id"]
    if len(things) > 1:
        points = np.array(graph.nodes)
        assert nx.is_connected(graph)
        assert all(np.hypot(*(points - (thing["x"], thing["y"])).T).min() < 0.02 for thing in things)
    for number, thing in enumerate(things):
        assert not shapely.intersects_xy(water, thing["x"], thing["y"])
        assert all(_apart(thing, other) >= thing["radius"] + other["radius"] for other in things[:number])
    people, places = ({one["id"]: one for one in plan[name]} for name in ("people", "places"))
    homes = {one["id"]: one for one in plan["settlements"]}
    for quest in plan["quests"]:
        ((giver,), (place,)) = quest["picks"]["giver"], quest["picks"]["place"]
        giver, place = people[giver["tags"]["id"]], places[place["tags"]["id"]]
        assert giver["name"] in quest["text"] and place["name"] in quest["text"]
        assert _apart(homes[giver["settlement"]], place) <= 1500.01
        suits = quest["picks"]["errand"][0]["tags"].get("terrain", place["terrain"])
        assert place["terrain"] in np.atleast_1d(suits)
    for place in plan["places"]:
        assert not shapely.intersects_xy(water, place["x"], place["y"])
        assert place["terrain"] != "water" or water.distance(shapely.Point(place["x"], place["y"])) < 8


def misfits(chunk):
    """The most metres by which a road, and a building, is off the ground."""
    ground, road, building = ground_of(chunk), 0, 0
    for way in (way for way in chunk["roads"] if not way["bridge"]):
        points = np.array(way["points"])
        points = np.concatenate([points, (points[1:] + points[:-1]) / 2])
        road = np.nanmax([road, *np.abs(ground(points[:, :2]) - points[:, 2])])
    for one in chunk["buildings"]:
        points = shapely.get_coordinates(shapely.segmentize(shape(one["footprint"]), 1))
        building = np.nanmax([building, *np.abs(ground([*points, (one["x"], one["y"])]) - one["door"][2])])
    return road, building


def check_chunk(chunk):
    assert max(misfits(chunk)) <= 0.3, misfits(chunk)
    roads = [shapely.LineString(road["points"]).buffer(road["width"] / 2) for road in chunk["roads"]]
    houses, water = [shape(one["footprint"]) for one in chunk["buildings"]], [*map(shape, chunk["water"])]
    plants = np.reshape([(plant["x"], plant["y"], plant["z"]) for plant in chunk["plants"]], (-1, 3))
    assert not shapely.intersects_xy(shapely.union_all([*roads, *houses, *water]), plants[:, :2]).any()
    assert np.abs(ground_of(chunk)(plants[:, :2]) - plants[:, 2]).max(initial=0) < 0.6
    assert (shapely.area(shapely.intersection(houses, shapely.union_all([*roads, *water]))) < 0.01).all()
    listed = {(one["species"], one["variant"]) for one in chunk["species"]}
    assert listed == {(plant["species"], plant["variant"]) for plant in chunk["plants"]}


def _apart(one, other):
    return math.hypot(one["x"] - other["x"], one["y"] - other["y"])
