"""Links are added where the way by road is a long detour, and obey all that a grown road does."""

import networkx as nx
import pytest
import shapely
from networkx import astar_path

from bocage import LimitExceeded, RoadsRequest, export_roads
from tests.support.corpus import example
from tests.support.heightmaps import png_of
from tests.support.roads import NO_LOOPS, assert_sound, box, graph_of, laid, lines, roads

HORSESHOE = [[0, 0], [0, 400], [100, 400], [100, 0]]
"""Its ends are 100 m apart, and 900 m by road."""


def links(existing, grammar="axiom: nil", **fields):
    return laid(roads(grammar, existing=existing, **fields), "loops")


def test_a_link_is_added_only_for_a_long_detour_and_within_max_length():
    assert links([HORSESHOE]) == links([HORSESHOE], loops={"detour": 8.9}) == [(0, 0, 100, 0)]
    assert links([HORSESHOE], loops={"detour": 9.1}) == links([HORSESHOE], loops={"max_length": 99}) == []


def test_the_request_overrides_the_grammars_setting():
    assert links([HORSESHOE], "loops: 0\naxiom: nil") == links([HORSESHOE], "loops: 10\naxiom: nil") == []
    assert links([HORSESHOE], "loops: 0\naxiom: nil", loops={"enabled": True})
    assert links([HORSESHOE], "loops: 10\naxiom: nil", loops={"detour": 2})


def test_a_node_is_linked_to_the_side_of_an_edge():
    assert links([[[-500, 0], [500, 0]], [[30, 80], [30, 400]]]) == [(30, 80, 30, 0)]


@pytest.mark.parametrize(
    "obstacle",
    [
        {"water": [box(40, -100, 60, 100)]},
        {"no_build": [box(40, -100, 60, 100)]},
        {"boundary": shapely.geometry.mapping(shapely.box(-99, -99, 500, 500) - shapely.box(40, -50, 60, 100))},
        {"terrain": {"heightmap": png_of([[0, 65535]] * 2), "cell_size": 1000, "max_height": 200}},
    ],
    ids=["water", "no_build", "boundary", "grade"],
)
def test_a_link_obeys_what_a_grown_road_does(obstacle):
    assert links([HORSESHOE], **obstacle) == []


def test_the_search_for_links_has_a_budget():
    with pytest.raises(LimitExceeded, match="Closing loops"):
        links([[[x, x % 7] for x in range(0, 1000, 5)]], limits={"max_growth_work": 2000})


@pytest.mark.parametrize("seed", range(5))
def test_delayed_branches_grow_a_tree_which_loops_make_a_town(seed):
    grammar = example("delayed-roads.grammar")
    tree, town = roads(grammar, seed=seed, loops=NO_LOOPS), roads(grammar, seed=seed)
    assert len(tree["edges"]) > 200 and nx.is_tree(graph_of(tree))
    assert town["metrics"]["grown"] == tree["metrics"]["final"]
    assert town["metrics"]["final"]["dead_ends"] <= 0.15
    assert town["metrics"]["final"]["route_factor"] <= 1.45
    assert_sound(town, shapely.box(-1500, -1500, 1500, 1500))
    added = [edge["length"] for edge in town["edges"] if edge["made_by"] == "loops"]
    assert max(added) <= 150
    assert shapely.length(lines(town)).sum() - sum(added) == pytest.approx(shapely.length(lines(tree)).sum(), abs=0.5)


@pytest.mark.parametrize(("library", "detour"), [("metropolis", 8), ("suburb", 3), ("organic", 1.5)])
def test_the_witness_search_spares_networkx_the_needless_links_and_changes_none(monkeypatch, library, detour):
    def town():
        ways_round = []
        monkeypatch.setattr(nx, "astar_path", lambda *given, **named: ways_round.append(astar_path(*given, **named)))
        fields = {"library": library, "seed": 1, "size": [1000, 1000], "loops": {"detour": detour}, "format": "graphml"}
        return export_roads(RoadsRequest(**fields)), len(ways_round)

    quick, few = town()
    monkeypatch.setattr("bocage.roads.loops.closing.MOST_REACHED", 1)
    slow, many = town()
    assert quick == slow
    assert few < many / 10
