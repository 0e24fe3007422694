from functools import cache

import networkx as nx
import numpy as np
import pytest
import shapely
from scipy import ndimage

from bocage.core.context import Context
from bocage.core.streams import Randomness
from bocage.land.generate import LandSpec, generate
from bocage.land.relief.outlines import SHAPES
from bocage.roads.country.connecting import Unreachable, connect, urquhart_links
from bocage.roads.country.router import Countryside, Router
from bocage.terrain.heightmap import Heightmap
from tests.support.heightmaps import jacksboro

SQUARE = shapely.box(-500, -500, 500, 500)


def level(points):
    return np.zeros(points.shape[:-1])


def roads_on(country, places, **more):
    """As a graph of their points, once they are seen to keep the grade, meet only at their ends, and join all."""
    places = np.array(places, float)
    lines = [road.points for road in connect(Router(country, Randomness(1)), places, **more)]
    graph = nx.Graph()
    for line in lines:
        runs = np.hypot(*np.diff(line, axis=0).T)
        assert (np.abs(np.diff(country.heights_at(line))) <= country.grade * runs + 1e-5).all()
        graph.add_weighted_edges_from(zip(map(tuple, line[:-1]), map(tuple, line[1:]), runs, strict=True))
    assert shapely.MultiLineString(lines).is_simple
    assert nx.is_connected(graph) and all(tuple(place) in graph for place in places)
    return graph


@cache
def country_of(shape, seed):
    land = generate(LandSpec(shape=SHAPES[shape]), Context.root(seed))
    country = Countryside(shapely.box(*land.ground.bounds), land.ground.at, shapely.union_all(land.water))
    places = np.random.default_rng(seed).uniform(-2700, 2700, (200, 2))
    is_gentle = np.ptp(land.ground.at(places[:, None] + [(25, 0), (0, 25), (-25, 0), (0, -25)]), axis=1) < 15
    return country, places[is_gentle & ~shapely.dwithin(country.water, shapely.points(places), 20)][:7]


def detours(graph, places):
    links = [(tuple(places[a]), tuple(places[b])) for a, b in urquhart_links(places)]
    return [nx.shortest_path_length(graph, a, b, "weight") / np.hypot(*np.subtract(a, b)) for a, b in links]


def hairpins(graph):
    """The places where a road turns right round within four edges."""
    count = 0
    for start in graph:
        for path in nx.single_source_shortest_path(graph, start, 5).values():
            if len(path) == 6 and all(graph.degree[point] == 2 for point in path):
                first, last = (complex(*np.subtract(path[at + 1], path[at])) for at in (0, 4))
                count += abs(np.angle(last / first)) > np.radians(140)
    return count


@pytest.mark.sweeps
@pytest.mark.parametrize("seed", range(10))
def test_roads_on_hills_wind_a_little(seed):
    country, places = country_of("hills", seed)
    assert 1.1 < np.median(detours(roads_on(country, places), places)) < 1.6


@pytest.mark.sweeps
@pytest.mark.parametrize("seed", range(6))
def test_roads_in_mountains_take_passes_and_hairpins(seed):
    country, places = country_of("mountains", seed)
    graph, lower = roads_on(country, places), []
    for a, b in ((places[a], places[b]) for a, b in urquhart_links(places)):
        by_road = country.heights_at(np.array(nx.shortest_path(graph, tuple(a), tuple(b), "weight")))
        lower.append(country.heights_at(np.linspace(a, b, 200)).max() - by_road.max())
    assert np.mean(lower) > 10 and hairpins(graph)


def test_roads_on_real_land_follow_the_valleys():
    ground = Heightmap(jacksboro().astype(float), (75, 92))
    places = np.array([(-11_000, 9000), (9000, 11_000), (10_000, -9000), (-12_000, -8000)], float)
    graph = roads_on(Countryside(shapely.box(*ground.bounds), ground.at), places)
    above = Heightmap(ground.heights - ndimage.uniform_filter(ground.heights, 15), ground.cell).at(
        np.array(graph.nodes)
    )
    assert (above < 0).mean() > 0.75


@pytest.mark.parametrize("angle", [0, 20, 50, 75])
def test_a_river_is_crossed_once_and_squarely_where_it_is_narrow(angle):
    river = shapely.box(-60, -900, 60, 900) - shapely.box(6, 80, 70, 200) - shapely.box(-70, 80, -6, 200)
    river, places = (
        shapely.affinity.rotate(one, angle, (0, 0)) for one in (river, shapely.MultiPoint([(-300, -90), (300, 0)]))
    )
    graph = roads_on(Countryside(SQUARE, level, river), shapely.get_coordinates(places))
    (bridge,) = (edge for edge in map(shapely.LineString, graph.edges) if edge.intersects(river))
    assert bridge.intersection(river).length < 12 / np.cos(np.radians(15))


def test_routes_merge_and_make_loops():
    ring = [(400 * np.cos(turn), 400 * np.sin(turn)) for turn in np.linspace(0.1, 5.4, 6)]
    assert nx.cycle_basis(roads_on(Countryside(SQUARE, level), ring))
    wall = SQUARE - shapely.box(-40, -600, 40, -15) - shapely.box(-40, 15, 40, 600)
    graph = roads_on(Countryside(wall, level), [(-300, -420), (-300, 420), (300, -420), (300, 420)])
    assert sum(a[0] < 0 <= b[0] or b[0] < 0 <= a[0] for a, b in graph.edges) == 1


@pytest.mark.parametrize("places", [[(0, 0), (100, 0), (300, 0)], [(0, 0), (0, 0), (90, 0)], [(0, 0), (1, 1), (90, 0)]])
def test_places_may_be_in_a_row_or_all_but_the_same(places):
    assert roads_on(Countryside(SQUARE, level), places)


@pytest.mark.parametrize(
    ("country", "reason"),
    [
        (Countryside(SQUARE, level, shapely.Point(300, 0).buffer(50)), "is in the water"),
        (
            Countryside(SQUARE, level, shapely.box(50, -600, 250, 600), longest_bridge=100),
            "wider than a bridge of 100 m",
        ),
        (Countryside(SQUARE, lambda at: 90.0 * (at[..., 0] > 200)), "steeper than 12%"),
    ],
)
def test_a_place_that_cannot_be_reached_is_named_with_the_reason(country, reason):
    with pytest.raises(Unreachable, match=reason) as refusal:
        roads_on(country, [(300, 0), (-300, 0), (-200, 200)])
    assert refusal.value.place == 0
