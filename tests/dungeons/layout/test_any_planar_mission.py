"""Every planar mission gets a layout."""

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bocage.dungeons.layout.arranging import Arranger, Stuck
from bocage.dungeons.mission.graph import SHAPES
from bocage.dungeons.rooms import shapes
from tests.dungeons.judge import judge_wholly
from tests.dungeons.missions import dna_of_graph, dungeon, planar_missions

DENSE = {
    "lattice": nx.grid_2d_graph(6, 6),
    "triangles": nx.triangular_lattice_graph(5, 8),
    "wheel": nx.wheel_graph(17),
    "dodecahedron": nx.dodecahedral_graph(),
    "icosahedron": nx.icosahedral_graph(),
    "two hubs": nx.complete_bipartite_graph(2, 12),
    "star": nx.star_graph(40),
    "binary tree": nx.balanced_tree(2, 6),
    "nested triangles": nx.cartesian_product(nx.cycle_graph(3), nx.path_graph(8)),
    "one long loop": nx.cycle_graph(120),
    "five doors between two rooms": nx.MultiGraph([(0, 1)] * 5),
}


@settings(max_examples=10)
@given(planar_missions(16), st.sampled_from(["rooms", "caves"]))
def test_a_small_mission_is_laid_out(mission, style):
    judge_wholly(dungeon(mission, style=style))


@settings(max_examples=8)
@given(planar_missions(9), st.sampled_from(["rooms", "caves"]), st.sampled_from([0, 1]))
def test_the_layout_that_needs_no_search_is_sound_both_loose_and_tightened(mission, style, sweeps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Arranger, "packed", lambda *_: Stuck(0))
        patch.setattr("bocage.dungeons.layout.arranging._SWEEPS", sweeps)
        judge_wholly(dungeon(mission, style=style))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_room_of_any_shape_grows_to_take_eight_doors_and_a_crowd(shape):
    hub = f"room(gate) room(hub, shape = {shape}, size = tiny) mark(hub) put(enemy, rat, 12) exit()"
    answer = dungeon(hub + f" room(cell, shape = {shape}, size = tiny) back(hub)" * 7)
    judge_wholly(answer)
    assert len(answer["objects"]) == 14


def test_the_shapes_that_a_mission_may_name_are_those_that_exist():
    assert set(SHAPES) == set(shapes.SHAPES)


def test_one_room_is_a_dungeon():
    judge_wholly(dungeon("room(cell) put(enemy) exit()"))


def test_the_boss_has_the_largest_room():
    answer = dungeon("room(a, size = huge, shape = oblong) room(b) room(lair, shape = oblong) put(boss) exit()")
    assert max(answer["rooms"], key=lambda room: room["width"] * room["height"])["kind"] == "lair"


def test_max_size_is_kept_and_changes_nothing_where_it_is_ample():
    free = dungeon(library="crypt")
    assert dungeon(library="crypt", max_size=[len(free["tiles"][0]), len(free["tiles"])]) == free
    for seed in range(3):
        answer = dungeon(library="crypt", seed=seed, max_size=[60, 40])
        assert len(answer["tiles"][0]) <= 60 and len(answer["tiles"]) <= 40
        judge_wholly(answer)


@pytest.mark.sweeps
@settings(max_examples=14)
@given(planar_missions(200), st.sampled_from(["rooms", "caves"]))
def test_a_large_mission_is_laid_out(mission, style):
    judge_wholly(dungeon(mission, style=style))


@pytest.mark.sweeps
@pytest.mark.parametrize("name", DENSE)
def test_a_dense_graph_is_laid_out(name):
    judge_wholly(dungeon(dna_of_graph(DENSE[name])))
