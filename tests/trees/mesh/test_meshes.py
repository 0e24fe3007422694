"""Meshes of skeletons that are made by hand or at random."""

from typing import get_args

import numpy as np
import pytest
import shapely
import trimesh

from bocage.core.errors import InvalidField, LimitExceeded
from bocage.core.limits import Limits
from bocage.trees.appearance import Appearance, Bark, BarkStyle, Foliage, LeafShape
from bocage.trees.mesh.plant import without_pen_widths
from tests.support.meshes import (
    assert_engines_accept,
    assert_sound,
    chain,
    document_of,
    exported,
    loaded,
    primitives_of,
    random_tree,
    skeleton_of,
    triangles_in,
)

SEGMENT = ((0, 0, 0), (0, 2, 0), 0.1, 0.1, -1)
LEAF = ((0, 2, 0), (0, 1, 0), (0, 0, 1), 0.5, 0)
HOOK = [(0, 0, 0), (3, 0, 0), (3, 3, 0), (2, 3, 0), (2, 1, 0), (1, 1, 0), (1, 3, 0), (0, 3, 0)]
HELIX = [(np.cos(turn), turn / 8, np.sin(turn)) for turn in np.arange(200) * 0.3]
ODD = {
    "nothing": skeleton_of(),
    "one segment": skeleton_of([SEGMENT]),
    "one segment and one leaf": skeleton_of([SEGMENT], [LEAF]),
    "only a leaf": skeleton_of(leaves=[((0, 0, 0), *LEAF[1:4], -1)]),
    "no length": skeleton_of([((0, 0, 0), (0, 0, 0), 0.1, 0.1, -1)]),
    "no width": chain(HELIX, radius=0),
    "an about-turn": chain([(0, 0, 0), (0, 1, 0), (0, 0, 0), (0, -1, 0)]),
    "a closed loop": chain([(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0), (0, 0, 0)]),
    "wider than long": chain(HELIX[:20], radius=5),
    "polygons": skeleton_of(polygons=[HOOK, HOOK[:2], [], [HOOK[0]] * 3, [HOOK[i] for i in (0, 2, 1, 7)]]),
    "unruly": random_tree(1, unruly=True),
}


def wood(glb):
    return primitives_of(glb)["tree_LOD0", "bark"]


def solid(arrays):
    return trimesh.Trimesh(arrays["POSITION"], arrays["triangles"])


def test_one_segment_and_one_leaf_are_a_capped_tube_and_a_card():
    glb = exported(ODD["one segment and one leaf"])
    tube, card = solid(wood(glb)), primitives_of(glb)["tree_LOD0", "leaves"]
    assert tube.is_volume
    assert tube.volume == pytest.approx(np.pi * 0.1**2 * 2, rel=0.05)
    assert sorted(card["POSITION"][:, 1]) == [2, 2, 2.5, 2.5]
    assert sum(len(mesh.faces) for mesh in loaded(glb).geometry.values()) == triangles_in(glb)


@pytest.mark.parametrize("points", [HELIX, [(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)]])
def test_a_bent_limb_is_one_tube_that_is_neither_pinched_nor_twisted(points):
    tube = solid(wood(exported(chain(points, radius=0.2))))
    length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
    assert tube.is_volume
    assert tube.euler_number == 2
    assert tube.volume == pytest.approx(np.pi * 0.2**2 * length, rel=0.06)


def test_a_move_without_drawing_leaves_a_gap():
    heights = wood(exported(skeleton_of([SEGMENT, ((0, 3, 0), (0, 4, 0), 0.1, 0.1, 0)])))["POSITION"][:, 1]
    assert set(heights) == {0, 2, 3, 4}


def test_a_straight_run_costs_no_more_than_one_segment():
    assert triangles_in(exported(chain([(0, y / 25, 0) for y in range(51)], 0.1))) == triangles_in(
        exported(ODD["one segment"])
    )


@pytest.mark.parametrize("seed", range(12))
def test_tubes_are_closed_and_face_outward_at_every_level(seed):
    assert_sound(exported(random_tree(seed, unruly=seed % 2), lods=4))


@pytest.mark.parametrize("name", ODD)
def test_odd_skeletons_give_sound_files(name):
    assert_sound(exported(ODD[name], lods=4))
    assert exported(ODD[name], "obj").count(b"\nf ") == triangles_in(exported(ODD[name]), "LOD0")
    assert b"nan" not in exported(ODD[name], "svg")


def test_widths_meant_for_a_pen_are_scaled_down_but_a_stump_is_left_alone():
    def girth(steps):
        tree = chain([(0, y, 0) for y in np.linspace(0, 5, steps + 1)], radius=5)
        return np.ptp(wood(exported(without_pen_widths(tree) or tree))["POSITION"][:, 0])

    assert girth(100) == pytest.approx(5 / 28, rel=0.05)
    assert girth(3) == pytest.approx(10, rel=0.05)


def test_a_concave_polygon_is_covered_exactly():
    arrays = primitives_of(exported(skeleton_of(polygons=[HOOK])))["tree_LOD0", "polygons"]
    assert solid(arrays).area == pytest.approx(shapely.Polygon(HOOK).area)
    assert (solid(arrays).face_normals == arrays["NORMAL"][0]).all()


@pytest.mark.parametrize("radius", [0.02, 0.1, 0.4])
def test_bark_keeps_its_proportions_at_any_radius(radius):
    round_it, along_it = np.ptp(wood(exported(chain([(0, 0, 0), (0, 20, 0)], radius)))["TEXCOORD_0"], axis=0)
    assert round_it % 1 == 0
    assert 20 / along_it == pytest.approx(2 * np.pi * radius / round_it, rel=0.03)


def test_sway_grows_from_the_root_and_only_the_tips_of_leaves_flutter():
    primitives = primitives_of(exported(ODD["one segment and one leaf"]))
    bark, leaf = primitives["tree_LOD0", "bark"], primitives["tree_LOD0", "leaves"]
    assert bark["TEXCOORD_1"].tolist() == [[y / 2, 0] for y in bark["POSITION"][:, 1]]
    assert leaf["TEXCOORD_1"].tolist() == [[1, (y - 2) * 2] for y in leaf["POSITION"][:, 1]]


def test_the_collider_is_convex_and_fits_the_trunk():
    collider = solid(primitives_of(exported(ODD["one segment"]))["tree_trunk-convcolonly", "collider"])
    assert collider.is_volume
    assert collider.face_adjacency_convex.all()
    assert collider.volume == pytest.approx(np.pi * 0.1**2 * 2, rel=0.15)


@pytest.mark.parametrize("budget", [8, 9, 30, 99, 100, 500, 1500])
@pytest.mark.parametrize("cards", ["single", "crossed"])
def test_a_budget_is_kept_and_mostly_used(budget, cards):
    glb = exported(random_tree(3), appearance=Appearance(foliages=(Foliage(cards=cards),)), max_triangles=budget)
    assert 0.8 * budget <= triangles_in(glb) <= budget
    assert len(wood(glb)["triangles"]) >= 8
    assert_sound(glb)


def test_one_long_limb_is_coarsened_to_fit_and_not_dropped():
    heights = wood(exported(chain(HELIX), max_triangles=300))["POSITION"][:, 1]
    assert np.ptp(heights) == pytest.approx(HELIX[-1][1], rel=0.05)


def test_a_budget_with_room_to_spare_changes_nothing():
    assert exported(random_tree(3), max_triangles=10**6) == exported(random_tree(3))


def test_each_level_has_about_a_third_of_the_triangles_and_keeps_the_outline():
    glb = exported(random_tree(4, 2000), lods=3)
    counts = [triangles_in(glb, f"LOD{level}") for level in range(3)]
    assert np.divide(counts[1:], counts[:-1]) == pytest.approx(0.35, abs=0.03)
    boxes = [np.ptp(primitives_of(glb)[f"tree_LOD{level}", "leaves"]["POSITION"], axis=0) for level in range(3)]
    assert boxes[2] == pytest.approx(boxes[0], rel=0.2)


def test_each_colour_is_a_material_and_the_last_one_holds():
    tree = random_tree(5)
    tree.leaves.colour[:] = np.arange(len(tree.leaves.size)) % 4
    appearance = Appearance(foliages=(Foliage(), Foliage("fruit", (200, 0, 0))))
    primitives = primitives_of(exported(tree, appearance=appearance))
    assert [len(primitives["tree_LOD0", name]["triangles"]) // 2 for name in ("leaves", "leaves_1")] == [50, 149]


def test_what_cannot_be_meshed_is_refused_with_the_cause():
    with pytest.raises(LimitExceeded, match=r"would have [\d,]+ triangles.*`max_triangles` is 100"):
        exported(random_tree(1), limits=Limits(max_triangles=100))
    with pytest.raises(LimitExceeded, match="max_output_bytes"):
        exported(random_tree(1), limits=Limits(max_output_bytes=1000))
    with pytest.raises(InvalidField, match="takes 8 triangles"):
        exported(random_tree(1), max_triangles=7)
    with pytest.raises(InvalidField, match=r"1e\+200 m across"):
        exported(chain([(0, 0, 0), (0, 1e200, 0)]))


def long_helix():
    turns = np.arange(6000) * 0.05
    return np.column_stack([4 * np.cos(turns), turns / 50, 4 * np.sin(turns)])


def test_a_mesh_of_over_65535_vertices_is_sound_and_loads():
    glb = exported(chain(long_helix(), radius=0.25))
    assert wood(glb)["triangles"].max() > 65_535
    assert_sound(glb)
    assert max(len(mesh.vertices) for mesh in loaded(glb).geometry.values()) > 65_535


@pytest.mark.node
def test_engines_accept_odd_skeletons_large_meshes_and_every_texture():
    glbs = {name: exported(skeleton, lods=3) for name, skeleton in ODD.items()}
    glbs["large"] = exported(chain(long_helix(), radius=0.25))
    barks = tuple(map(Bark, get_args(BarkStyle)))
    foliages = tuple(Foliage(shape, spray=spray) for shape in get_args(LeafShape) for spray in (1, 12))
    tree = random_tree(2)
    tree.segments.colour[:], tree.leaves.colour[:] = np.arange(200) // 40, np.arange(199) % len(foliages)
    glbs["textures"] = exported(tree, appearance=Appearance(barks, foliages))
    assert len(document_of(glbs["textures"])["images"]) == len(barks) + len(foliages)
    assert_engines_accept(glbs)
