"""Each format, as the tool that people would use reads it; and the measures, as OSMnx takes them."""

import io
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import osmnx
import pytest
import shapely
import sumo
from PIL import Image

from bocage.core.streams import Randomness
from bocage.jobs.maps.terrain import respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.terrain import TerrainRequest
from bocage.roads.analysis.metrics import measure
from bocage.roads.mesh.model import LIFT
from bocage.roads.network import RoadClass
from tests.support.heightmaps import ground_of, jacksboro, png_of
from tests.support.meshes import assert_engines_accept, primitives_of
from tests.support.towns import export, irregular, network_of, parts_of, town

HILLS = TerrainRequest(heightmap=png_of(jacksboro()[:60, :60]), max_height=20_000, cell_size=22, format="glb")
EMPTY = network_of([], [])


@pytest.fixture(scope="module")
def hilly():
    return town(*irregular(1, terrain=ground_of(HILLS)))


@pytest.mark.parametrize("seed", range(3))
def test_osmnx_loads_the_graphml_and_agrees_with_the_measures(seed):
    network, site = irregular(seed)
    graph = osmnx.load_graphml(graphml_str=export(town(network, site, None), "graphml").decode())
    merged = osmnx.convert.to_undirected(osmnx.add_edge_bearings(osmnx.simplify_graph(graph)))
    shares = osmnx.stats.streets_per_node_proportions(merged)
    expected = {
        "orientation_order": 1 - ((osmnx.bearing.orientation_entropy(merged) - np.log(4)) / np.log(9)) ** 2,
        "circuity": osmnx.stats.circuity_avg(merged),
        "mean_degree": osmnx.stats.streets_per_node_avg(merged),
        "dead_ends": shares[1],
        "four_ways": shares[4],
        "median_length": np.median([length for *_, length in merged.edges(data="length")]),
        "loops": merged.size() - len(merged) + nx.number_connected_components(merged),
    }
    ours = measure(network, Randomness(seed))
    assert {name: ours[name] for name in expected} == pytest.approx(expected, rel=1e-4)

    factors = [
        by_road / straight
        for origin, lengths in nx.all_pairs_dijkstra_path_length(merged, weight="length")
        for goal, by_road in lengths.items()
        if 250 <= (straight := np.linalg.norm(network.nodes[origin] - network.nodes[goal])) <= 1000
    ]
    assert ours["route_factor"] == pytest.approx(np.mean(factors), rel=0.06)


def test_netconvert_reads_every_road_of_the_osm(hilly, tmp_path):
    (tmp_path / "town.osm").write_bytes(export(hilly, "osm", lonlat=(2.35, 48.85)))
    command = [Path(sumo.SUMO_HOME, "bin", "netconvert"), "--osm-files", "town.osm", "--xml-validation", "never"]
    subprocess.run([*command, "-o", "net.xml"], cwd=tmp_path, check=True, capture_output=True)
    read = {
        edge.get("id").strip("-").partition("#")[0] for edge in ElementTree.parse(tmp_path / "net.xml").iter("edge")
    }
    assert {way.get("id") for way in ElementTree.parse(tmp_path / "town.osm").iterfind("way/tag[@k='highway']/..")} == {
        name for name in read if name.isdigit()
    }


def test_geojson_is_in_degrees_with_outer_rings_anticlockwise(hilly):
    for feature in json.loads(export(hilly, "geojson", lonlat=(25, 60)))["features"]:
        shape, properties = shapely.geometry.shape(feature["geometry"]), feature["properties"]
        assert shape.distance(shapely.Point(25, 60)) < 0.02
        if properties["kind"] == "edge":
            (x, y, _), (end_x, end_y, _) = shape.coords
            assert osmnx.distance.great_circle(y, x, end_y, end_x) == pytest.approx(properties["length"], abs=0.002)
        else:
            assert shape.exterior.is_ccw


def test_road_surfaces_face_up_lie_on_the_terrain_and_have_no_gap_or_overlap(hilly):
    primitives = primitives_of(export(hilly, "glb"))
    meshes = [mesh for (name, _), mesh in primitives.items() if name not in ("bridges", "lots")]
    corners = np.concatenate([mesh["POSITION"][mesh["triangles"]] for mesh in meshes])[..., [0, 2, 1]] * (1.0, -1, 1)
    middles = corners.mean(axis=1)
    assert np.allclose(middles[:, 2], hilly.site.terrain.heights_at(middles) + LIFT, atol=0.001)
    network = hilly.network
    paved = shapely.union_all(
        shapely.buffer(shapely.linestrings(network.segments), network.widths / 2)[~network.bridge]
    )
    upward = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2
    assert upward.min() > -0.01
    assert upward.sum() == pytest.approx(paved.area, rel=0.003)


@pytest.mark.parametrize("second", [(1, 2), (2, 1)])
def test_a_bent_bridge_has_one_unbroken_deck(second):
    network = network_of([(0, 0), (100, 0), (180, 60)], [(0, 1), second], 2, bridge=True)
    deck = primitives_of(export(town(network), "glb"))["bridges", "deck"]
    paved = shapely.union_all(shapely.polygons(deck["POSITION"][deck["triangles"]][..., [0, 2]] * (1.0, -1)))
    assert paved.covers(shapely.Point(100, 0).buffer(8.9))
    assert paved.area == pytest.approx(200 * 18)


def test_a_map_colours_the_added_loops_only_on_request():
    flat = town(*irregular(1, size=10))
    assert [b'#de3454" stroke' in export(flat, "svg", show_loops=on) for on in (False, True)] == [False, True]
    pixels = np.asarray(Image.open(io.BytesIO(export(flat, "png", show_loops=True))))
    assert (pixels == (0xDE, 0x34, 0x54)).all(axis=2).sum() > 1000


def test_main_roads_keep_their_colour_when_they_outnumber_the_streets():
    star = network_of([(0, 0), (300, 0), (0, 300), (-300, 0)], [(0, 1), (0, 2), (0, 3)], [1, 1, 0])
    star = star._replace(classes=(RoadClass("road", 9), RoadClass("boulevard", 24, through=True)))
    assert b'#f8bc6c" stroke' in export(town(star), "svg")


def test_a_town_without_roads_has_every_format():
    assert measure(EMPTY, Randomness(1))["loops"] == 0
    assert not any(parts_of(town(EMPTY)).values())
    assert all(export(town(EMPTY), each) for each in ("geojson", "graphml", "osm", "svg", "png", "glb"))


@pytest.mark.node
def test_engines_accept_the_roads_and_the_terrain(hilly):
    towns = {"hilly": hilly, "flat": town(*irregular(2)), "empty": town(EMPTY)}
    glbs = {name: export(each, "glb", with_ground=True) for name, each in towns.items()}
    assert_engines_accept(glbs | {"terrain": respond(prepare(HILLS)).body})


def test_graphml_has_no_false_that_is_true_and_each_edge_has_an_id_of_its_own(hilly):
    bridges = hilly.network.bridge.sum() * 2
    for typed, load in ((False, lambda text: osmnx.load_graphml(graphml_str=text)), (True, nx.parse_graphml)):
        text = export(hilly, "graphml", typed=typed).decode()
        edges = [data for *_, data in load(text).edges(data=True)]
        assert sum(bool(edge.get("bridge")) for edge in edges) == bridges > 0
        assert {(edge["oneway"], type(edge["length"])) for edge in edges} == {(False, float)}
        assert sum(int(edge["lots"]) for edge in edges) == 2 * (hilly.lots.edge >= 0).sum()
        assert len({edge.get("id") for edge in ElementTree.fromstring(text).iterfind(".//{*}edge")}) == len(edges)


def test_the_lots_are_in_the_osm_and_the_glb(hilly):
    osm, area = ElementTree.fromstring(export(hilly, "osm")), shapely.area(hilly.lots.polygons)
    at = {node.get("id"): (float(node.get("lon")), float(node.get("lat"))) for node in osm.iter("node")}
    rings = [[at[node.get("ref")] for node in way.iter("nd")] for way in osm.iterfind("way/tag[@v='plot']/..")]
    assert [shapely.Polygon(ring).area * 111_195**2 for ring in rings] == pytest.approx(area, rel=1e-3)
    meshes = [mesh for (name, _), mesh in primitives_of(export(hilly, "glb")).items() if name == "lots"]
    corners = np.concatenate([mesh["POSITION"][mesh["triangles"]] for mesh in meshes])[..., [0, 2]]
    assert shapely.area(shapely.polygons(corners)).sum() == pytest.approx(0.94 * area.sum(), rel=0.02)


@pytest.mark.parametrize("longitude", [179.999, -180])
def test_a_town_astride_the_antimeridian_is_wrapped_and_cut_there(longitude):
    flat = town(*irregular(1, size=8))

    def shapes(at):
        features = json.loads(export(flat, "geojson", lonlat=(at, -17)))["features"]
        return [shapely.geometry.shape(feature["geometry"]) for feature in features]

    astride, whole = shapes(longitude), shapes(0)
    assert np.abs(shapely.get_coordinates(astride)[:, 0]).max() == 180
    assert shapely.area(astride) == pytest.approx(shapely.area(whole), rel=1e-3)
    assert shapely.length(astride).max() < 0.1
    osm = ElementTree.fromstring(export(flat, "osm", lonlat=(longitude, -17)))
    assert all(179.9 < abs(float(node.get("lon"))) <= 180 for node in osm.iter("node"))
