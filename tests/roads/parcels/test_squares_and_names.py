"""Squares, lots beside open roads, and the names of streets."""

import numpy as np
import pytest
import shapely

import bocage
from tests.support.roads import box, laid, lines, roads, shapes

CROSSROADS = "axiom: square(60) [ road(200) ] [ +(90) road(200) ] [ -(90) road(200) ] +(180) road(200)"


def test_a_square_is_kept_open_and_lots_line_it():
    town = roads(CROSSROADS, lots={"roadside": True})
    (square,), lots = shapes(town["squares"]), shapes(town["lots"])
    assert square.equals(shapely.box(-30, -30, 30, 30)) and town["squares"][0]["paved"]
    assert not shapely.intersects(lots, square).any()
    assert square.boundary.intersection(shapely.union_all(lots).buffer(0.1)).length > 0.95 * (240 - 4 * 8)


def test_a_square_keeps_to_land_beside_a_road_and_goes_with_a_rewrite_that_fails():
    grammar = """axiom: road(100) square(40, paved = 0) Fails [ f(300) square(40) ]
    Fails -> f(-50) square(20) road(9000)"""
    (square,) = roads(grammar, water=[box(10, 0, 50, 200)], start={"x": 0, "y": 0})["squares"]
    assert (shapes([square])[0].bounds, square["paved"]) == ((-20, 80, 10, 120), False)


@pytest.mark.parametrize(
    ("own", "kind"), [("square(n) -> road(n)", "road"), ("class square {width: 30}", "square")], ids=["rule", "class"]
)
def test_a_grammars_own_square_wins(own, kind):
    town = roads(f"axiom: square(70)\n{own}")
    assert (laid(town), town["edges"][0]["class"], town["squares"]) == ([(0, 0, 0, 70)], kind, [])


def test_endless_squares_are_refused():
    with pytest.raises(bocage.LimitExceeded, match=r"squares.*max_roads"):
        roads("axiom: A\nA -> square A A", limits={"max_roads": 5000})


@pytest.mark.parametrize("name", ["lanes", "grid", "radial", "organic", "suburb", "hillside", "metropolis"])
def test_the_librarys_towns_have_squares_and_no_two_streets_of_one_name(name):
    town = roads(library=name, size=[1500, 1500])
    assert town["squares"]
    assert len({street["name"] for street in town["streets"]} - {""}) == len(town["streets"])


def test_roadside_lots_line_the_roads_that_enclose_nothing():
    grammar = "axiom: road(200) +(90) road(200) +(90) road(100) +(90) road(200)"
    enclosed, town = roads(grammar, lots={}), roads(grammar, lots={"roadside": True})
    assert [block for block in town["blocks"] if not block["open"]] == enclosed["blocks"] != town["blocks"]
    lots = shapes(town["lots"])
    kerbs = shapely.union_all(lines(town)).buffer(4, cap_style="flat", join_style="mitre").boundary
    assert kerbs.intersection(shapely.union_all(lots).buffer(0.1)).length > 0.95 * kerbs.length
    assert shapely.union_all(lots).area == pytest.approx(shapely.area(lots).sum(), rel=1e-4)
    assert np.median(shapely.area(lots)) == pytest.approx(600, rel=0.15)


def test_a_name_suits_its_class():
    streets = roads(library="grid", size=[1000, 1000])["streets"]
    assert all(street["name"].endswith("Avenue") == (street["class"] == "avenue") for street in streets)


def test_a_library_folder_can_name_the_streets_and_names_never_run_out(tmp_path):
    (tmp_path / "street_names.grammar").write_text('rue -> "Rue Haute" | "Rue Basse"')
    request = bocage.RoadsRequest(library="grid", seed=1, size=[600, 600])
    names = [street["name"] for street in bocage.grow_roads(request, library=bocage.Library([tmp_path]))["streets"]]
    assert {"Rue Haute", "Rue Basse", "Rue Haute 2"} <= set(names) and len(set(names)) == len(names)
