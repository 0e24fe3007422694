"""The six towns are sound on awkward ground, and measure like the places that they are modelled on."""

import subprocess
from pathlib import Path
from statistics import median

import numpy as np
import osmnx
import pytest
import shapely
import sumo

import bocage
from bocage.core.context import Context
from bocage.roads.analysis.metrics import measure
from bocage.roads.generate import TownSite, TownSpec, generate
from tests.support.heightmaps import JACKSBORO, jacksboro, png_of
from tests.support.meshes import assert_engines_accept
from tests.support.roads import assert_sound, ends, geojson, lines, places, roads

TOWNS = ["grid", "radial", "organic", "suburb", "hillside", "metropolis"]
TOLERANCES = {"mean_degree": 0.15, "dead_ends": 0.06, "four_ways": 0.10, "orientation_order": 0.12}
REAL = {  # Boeing, "Urban spatial order" (2019): Chicago, Paris, Rome and Charlotte.
    "grid": (3.34, 0.074, 0.507, 0.899),
    "radial": (3.11, 0.050, 0.240, 0.016),
    "organic": (2.82, 0.161, 0.145, 0.005),
    "suburb": (2.55, 0.288, 0.139, 0.002),
}
BOUNDARY = shapely.Point(0, 0).buffer(1000, quad_segs=3).difference(shapely.box(-650, -250, -450, -50))
RIVER = shapely.LineString([(-1200, 500), (-200, 250), (300, 350), (1200, -100)]).buffer(40)
PARK = shapely.box(150, -600, 450, -350)


@pytest.mark.parametrize("name", REAL)
def test_a_town_measures_like_its_real_place(name):
    spec = TownSpec(bocage.Library().files(name), TownSite(shapely.box(-1500, -1500, 1500, 1500)), with_blocks=False)
    finals = [measure(generate(spec, root).network, root.randomness) for root in map(Context.root, range(5))]
    for (metric, tolerance), real in zip(TOLERANCES.items(), REAL[name], strict=True):
        assert median(final[metric] for final in finals) == pytest.approx(real, abs=tolerance), metric


@pytest.mark.parametrize("name", TOWNS)
def test_a_town_is_sound_with_a_river_a_park_and_a_hole(name):
    ground = {"boundary": geojson(BOUNDARY), "water": [geojson(RIVER)], "no_build": [geojson(PARK)]}
    for seed in range(4):
        town = roads(library=name, seed=seed, **ground)
        assert (town["stopped"], town["warnings"]) == ("finished", [])
        assert len(town["edges"]) > 150
        assert_sound(town, BOUNDARY - RIVER - PARK)
        assert shapely.covers(BOUNDARY - PARK, lines(town)).all()


@pytest.mark.parametrize("name", TOWNS)
def test_lots_overlap_neither_one_another_nor_a_road(name):
    town = roads(library=name, size=[800, 800], lots={"area": 1200})
    lots = np.array([shapely.geometry.shape(lot["polygon"]) for lot in town["lots"]])
    inner = shapely.STRtree(shapely.buffer(lots, -0.02))
    surfaces = shapely.buffer(lines(town), [edge["width"] / 2 for edge in town["edges"]], cap_style="flat")
    assert len(lots) > 50
    assert inner.query(lots, "intersects").shape[1] == len(lots)
    assert inner.query(surfaces, "intersects").size == 0


@pytest.mark.parametrize(("seed", "cell_size"), [(1, 90), (2, 90), (3, 75)])
def test_hillside_holds_its_grade_on_real_ground_and_follows_the_contours(seed, cell_size):
    terrain = JACKSBORO | {"heightmap": png_of(jacksboro()[142:202, 171:231]), "cell_size": cell_size, "max_error": 1}
    town = roads(library="hillside", seed=seed, terrain=terrain, params={"steepest": 0.15})
    rise = np.diff(places(town)[ends(town), 2]).ravel()
    grades = np.abs(rise) / shapely.length(lines(town))
    assert len(grades) > 200 and np.ptp(places(town)[:, 2]) > 100
    assert grades.max() <= 0.1505
    assert np.median(grades) < 0.05


def test_metropolis_has_highways_that_turn_toward_people():
    def eastward(x):
        density = {"centers": [{"x": x, "y": 2000, "radius": 2000}]}
        town = roads(library="metropolis", size=[4000, 4000], density=density, loops={"enabled": False})
        highways = ends(town)[[edge["class"] == "highway" for edge in town["edges"]]]
        return places(town)[highways.ravel(), 0].mean()

    assert eastward(2000) > eastward(-2000) + 100


def test_osmnx_agrees_with_the_measures_of_a_grown_town():
    request = bocage.RoadsRequest(library="organic", seed=1, size=[1200, 1200], format="graphml")
    graph = osmnx.load_graphml(graphml_str=bocage.export_roads(request).decode())
    streets = [count for _, count in osmnx.simplify_graph(graph).nodes(data="street_count")]
    final = bocage.grow_roads(request)["metrics"]["final"]
    assert final["mean_degree"] == pytest.approx(np.mean(streets), abs=1e-3)
    assert final["dead_ends"] == pytest.approx(streets.count(1) / len(streets), abs=1e-3)
    assert final["four_ways"] == pytest.approx(streets.count(4) / len(streets), abs=1e-3)


def test_netconvert_reads_a_grown_town(tmp_path):
    request = bocage.RoadsRequest(library="radial", seed=1, size=[900, 900], water=[geojson(RIVER)], format="osm")
    (tmp_path / "town.osm").write_bytes(bocage.export_roads(request))
    command = [Path(sumo.SUMO_HOME, "bin", "netconvert"), "--osm-files", "town.osm", "--xml-validation", "never"]
    subprocess.run([*command, "-o", "net.xml"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "net.xml").read_text().count("<edge ") > len(bocage.grow_roads(request)["streets"])


@pytest.mark.node
def test_engines_accept_every_town():
    hills = {"heightmap": png_of(jacksboro()[:20, :20]), "max_height": 20_000, "cell_size": 90}
    fields = {"seed": 1, "size": [900, 900], "water": [geojson(RIVER)], "terrain": hills, "format": "glb"}
    assert_engines_accept({name: bocage.export_roads(bocage.RoadsRequest(library=name, **fields)) for name in TOWNS})
