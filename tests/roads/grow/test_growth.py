"""Where a road ends, when it fails, and what the turtle can sense."""

import numpy as np
import pytest
import shapely

from bocage import LimitExceeded
from tests.support.heightmaps import png_of
from tests.support.roads import NO_LOOPS, assert_sound, box, geojson, laid, lines, places, roads

ORIGIN = {"x": 0, "y": 0}
ACROSS = [[-500, 100], [500, 100]]
CROSSROADS = [[[-280, 0], [280, 0]], [[0, -280], [0, 280]]]
RIVER = box(-2000, 100, 2000, 200)
RAMP = {"heightmap": png_of([[0, 65535], [0, 65535]]), "cell_size": 1000, "max_height": 200}
"""It rises by 0.2 toward the east."""


def grown(grammar, **fields):
    return roads(grammar, **{"loops": NO_LOOPS, "start": ORIGIN} | fields)


def test_a_road_ends_on_the_first_that_it_crosses_and_the_rest_of_its_bracket_is_dropped():
    town = grown("axiom: [ road(300) road(100) ] +(180) road(50)", existing=[ACROSS, [[-500, 200], [500, 200]]])
    assert laid(town) == [(0, 0, 0, 100), (0, 0, 0, -50)]


def test_a_through_class_goes_on_from_the_junction():
    town = grown("class avenue {width: 16, through: true}\naxiom: avenue(300) avenue(50)", existing=[ACROSS])
    assert laid(town) == [(0, 0, 0, 100), (0, 100, 0, 150)]
    assert {(edge["class"], edge["width"]) for edge in town["edges"]} == {("road", 8), ("avenue", 16)}


@pytest.mark.parametrize(
    ("length", "expected"), [(70, [(0, 0, 0, 70)]), (78, []), (85, [(0, 0, 0, 100)]), (100, [(0, 0, 0, 100)])]
)
def test_a_road_that_falls_short_keeps_clear_or_snaps_or_fails(length, expected):
    assert laid(grown(f"axiom: road({length})", existing=[ACROSS])) == expected


def test_a_junction_within_snap_is_taken_in_preference_to_a_new_one():
    assert laid(grown("axiom: road(150)", existing=[ACROSS, [[12, 100], [12, 300]]])) == [(0, 0, 12, 100)]


def test_with_no_snapping_a_meeting_fails_and_the_whole_rewrite_is_undone():
    town = grown("snap: 0\nA -> road(30) road(300)\nA = false -> +(90) road(40)", existing=[ACROSS])
    assert laid(town) == [(0, 0, -40, 0)]


def test_undoing_a_rewrite_mends_the_road_that_it_split():
    town = grown("axiom: A\nA -> [ road(300) ] +(90) road(9000)", existing=[ACROSS])
    assert (len(town["nodes"]), laid(town, "request")) == (2, [(-500, 100, 500, 100)])


@pytest.mark.parametrize(("angle", "meets"), [(24, False), (26, True)])
def test_no_road_meets_another_at_under_25_degrees(angle, meets):
    assert bool(laid(grown(f"axiom: -({90 - angle}) road(400)", existing=[ACROSS]))) == meets


@pytest.mark.parametrize("settings", ["", "snap: 0", "snap: 0\nclearance: 0"])
def test_no_road_is_laid_along_y_3_beside_one_on_y_0(settings):
    along = {"existing": [[[0, 0], [200, 0]]], "start": {"x": 20, "y": 3, "heading": -90}}
    assert laid(grown(f"{settings}\naxiom: road(100)", **along)) == []


def test_a_road_of_short_stretches_is_not_in_its_own_way_but_cannot_double_back():
    assert len(laid(grown("axiom: A(30)\nA(n > 0) -> road(4) +(3) A(n - 1)"))) == 30
    assert laid(grown("snap: 0\naxiom: road(100) +(90) road(10) +(90) road(80)")) == []


@pytest.mark.parametrize("slant", [0, 1 / 3])
def test_existing_roads_that_overlap_become_one_road(slant):
    given = [[[x, round(x * slant, 3)] for x in pair] for pair in ((0, 100), (90, 200))]
    town = grown("axiom: nil", existing=given)
    assert shapely.length(lines(town)).sum() == pytest.approx(np.hypot(200, 200 * slant), abs=0.01)
    assert len(town["streets"]) == town["metrics"]["final"]["components"] == 1


def test_existing_roads_keep_their_class_and_get_a_junction_where_they_cross():
    town = grown("axiom: nil", existing=[{"coordinates": ACROSS, "class": "highway"}, [[0, 0], [0, 300]]])
    assert sorted(edge["class"] for edge in town["edges"]) == ["highway", "highway", "road", "road"]


def test_the_network_joins_an_existing_road_that_runs_by_the_middle():
    town = roads("snap: 0\naxiom: road", existing=[[[-500, 9], [500, 9]]])
    assert laid(town) == [(0, 9, 0, 109)]


@pytest.mark.parametrize("x", [-10, 10])
def test_the_default_start_heads_across_an_existing_road_that_runs_north(x):
    given = [[[x, -280], [x, 280]]]
    assert laid(roads("axiom: road", existing=given)) == [(x, 0, -9 * x, 0)]
    assert laid(roads("axiom: road", existing=given, start={"heading": 0})) == []


def test_the_default_start_leaves_a_junction_and_a_given_one_stays():
    assert [(x, abs(y)) for x, y, *_ in laid(roads("axiom: road", existing=CROSSROADS))] == [(0, 100)]
    assert laid(grown("axiom: road", existing=CROSSROADS)) == []


@pytest.mark.parametrize(
    ("source", "existing"),
    [({"library": "grid"}, CROSSROADS), ({"grammar": "axiom: S\nS -> road [+ S] S"}, [[[10, -280], [10, 280]]])],
)
def test_a_town_grows_from_existing_roads_through_the_middle(source, existing):
    town = roads(**source, size=[600, 600], existing=existing)
    assert len(laid(town)) > 5
    assert_sound(town, shapely.box(-300, -300, 300, 300))


@pytest.mark.parametrize(
    ("ponds", "bridges"),
    [([(-50, 50)], [140]), ([(-50, 0), (30, 50)], [140]), ([(-300, -200), (400, 500)], [70, 140])],
)
def test_an_existing_road_is_a_bridge_only_about_the_water(ponds, bridges):
    water = [box(west, 50, east, 150) for west, east in ponds]
    edges = grown("axiom: nil", existing=[[[450, 100], [-450, 100]]], water=water)["edges"]
    assert sorted(edge["length"] for edge in edges if edge["bridge"]) == pytest.approx(bridges)
    assert sum(edge["length"] for edge in edges) == pytest.approx(900)


def test_a_highway_bridges_a_river_and_a_road_does_not():
    assert laid(grown("axiom: road(300)", water=[RIVER])) == []
    town = grown("axiom: highway(150) highway(50)", water=[RIVER])
    assert laid(town) == [(0, 0, 0, 220), (0, 220, 0, 270)]
    assert [edge["bridge"] for edge in town["edges"]] == [True, False]


@pytest.mark.parametrize(
    "beyond",
    [{"no_build": [box(-2000, 200, 2000, 2000)]}, {"size": [400, 400]}, {"water": [box(-2000, 100, 2000, 700)]}],
)
def test_a_river_with_nothing_buildable_beyond_it_gets_no_bridge(beyond):
    assert laid(grown("A -> highway(40) A", **{"water": [RIVER]} | beyond)) == [(0, 0, 0, 40), (0, 40, 0, 80)]


@pytest.mark.parametrize("ground", ["water", "no_build"])
def test_a_turtle_that_moves_onto_bad_ground_lays_nothing_there(ground):
    assert laid(grown("axiom: f(130) road(40)", **{ground: [RIVER]})) == []
    assert laid(grown("axiom: f(230) road(40)", **{ground: [RIVER]})) == [(0, 230, 0, 270)]


def test_a_road_may_start_on_the_boundary_but_only_inward():
    town = grown("axiom: [ A ] +(180) A\nA -> road", start={"x": 0, "y": -1500})
    assert laid(town) == [(0, -1500, 0, -1400)]


def test_the_default_start_is_the_land_nearest_the_middle():
    assert laid(roads("axiom: road", water=[box(-900, -900, 900, 100)])) == [(0, 115, 0, 215)]


def test_a_road_keeps_to_its_grade_and_lies_on_the_ground():
    town = grown("grade: 0.1\naxiom: [ -(90) A ] -(29) A\nA -> road(100)", terrain=RAMP)
    assert places(town) == pytest.approx(np.array([[0, 0, 100], [48.481, 87.462, 109.696]]), abs=0.01)
    assert laid(grown("grade: 0.1\nclass stair {grade: 1}\naxiom: -(90) stair", terrain=RAMP))


def test_a_road_does_not_pass_over_a_hill_between_level_ends():
    hill = {"heightmap": png_of([[0, 65535, 0]] * 3), "cell_size": 100, "max_height": 50}
    town = grown("axiom: road(200)", terrain=hill, start={"x": -100, "y": 0, "heading": -90})
    assert [warning["code"] for warning in town["warnings"]] == ["no-room"]


@pytest.mark.parametrize(
    ("reading", "expected"),
    [
        ("heading", 30),
        ("height", 100),
        ("bearing(-5, 0)", 90),
        ("bearing(5, 0)", 270),
        ("distance(30, 40)", 50),
        ("100 * slope(50)", -10),
        ("contour(50, 45)", -30),
        ("contour(50, 10)", -10),
        ("seek(300, 80)", 60),
        ("100 * density(0)", 100 / np.e),
    ],
)
def test_a_sensor_reads_the_map_where_the_turtle_stands(reading, expected):
    people = {"centers": [{"x": -400, "y": 0, "radius": 400}]}
    grammar = f"axiom: face(30) A({reading})\nA(value) : density(0) > 0 -> face(0) road(200 + value)"
    town = grown(grammar, terrain=RAMP, density=people)
    assert town["edges"][0]["length"] - 200 == pytest.approx(expected, abs=0.1)


def test_a_density_image_is_stretched_over_the_map_with_north_at_the_top():
    town = grown("axiom: road(100 + 100 * density(750))", density={"image": png_of([[65535, 65535], [0, 0]])})
    assert town["edges"][0]["length"] == pytest.approx(175)


def test_a_plain_grammar_draws_roads_too():
    assert laid(grown("axiom: A\nn: 2\nA -> F+A")) == [(0, 0, 0, 100), (0, 100, -100, 100)]


BRANCHING = "A -> road(60) [ +(90) A ] [ -(90) A ] A"


def test_branching_with_probability_1_ends_and_says_why():
    assert roads(BRANCHING, size=[600, 600])["stopped"] == "finished"
    assert roads(f"iterations: 3\n{BRANCHING}")["stopped"] == "iterations"
    town = roads(BRANCHING, max_segments=50)
    assert (town["stopped"], len(laid(town))) == ("max_segments", 50)


def test_a_limit_refuses_a_network_and_never_changes_it():
    town = roads(BRANCHING, size=[600, 600])
    assert roads(BRANCHING, size=[600, 600], limits={"max_roads": len(town["edges"]) + 2}) == town
    with pytest.raises(LimitExceeded, match="max_roads"):
        roads(BRANCHING, size=[600, 600], limits={"max_roads": 20})


def test_a_map_outgrows_its_first_arrays_unharmed():
    town = roads(BRANCHING, size=[6000, 6000], loops=NO_LOOPS)
    assert len(town["edges"]) == 2 * 99 * 98
    assert town["metrics"]["final"]["loops"] == 98 * 98


@pytest.mark.parametrize("seed", range(12))
def test_reckless_rules_still_give_a_sound_network(seed):
    grammar = f"""
snap: {[0, 3, 20, 60][seed % 4]}
clearance: {[0, 10, 40][seed % 3]}
axiom: A A A A A A
A -> +(random(0, 360)) road(random(3, 250)) A A A : 3 | +(45 * round(random(0, 8))) highway(50) A A A : 2
"""
    boundary = shapely.Point(0, 0).buffer(500).difference(shapely.box(100, 100, 200, 300))
    lake, park = shapely.Point(-250, 0).buffer(90), shapely.box(0, -300, 200, -150)
    town = roads(
        grammar,
        seed=seed,
        boundary=geojson(boundary),
        water=[geojson(lake)],
        no_build=[geojson(park)],
        max_segments=400,
    )
    assert len(town["edges"]) > 30
    assert_sound(town, boundary - lake - park)
