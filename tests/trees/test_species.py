"""The library's trees, from the request to the file."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import bocage
from tests.support.meshes import assert_engines_accept, assert_sound, loaded, primitives_of, triangles_in

ROOT = Path(__file__).parents[2]
HEIGHTS = {
    "oak": (12, 20),
    "pine": (14, 21),
    "birch": (12, 17),
    "willow": (8, 14),
    "palm": (9, 15),
    "bush": (1.1, 2.1),
    "fern": (0.5, 1.2),
    "espalier": (2, 2.8),
}
GAME_SIZED = 30_000

each_species = pytest.mark.parametrize("species", HEIGHTS)


def file_of(species, format="glb", seed=1, **fields):
    return bocage.export_tree(bocage.TreesRequest(library=species, seed=seed, format=format, **fields))


def grown(species, seed=1, **fields):
    return bocage.grow_tree(bocage.TreesRequest(library=species, seed=seed, **fields))


@cache
def extremes(species):
    """Each parameter at each end of its range, and at each of its choices."""
    described = bocage.describe_grammar(species)["params"]
    assert all(each["description"] for each in described)
    return [{each["name"]: value} for each in described for value in each.get("choices") or (each["min"], each["max"])]


def points_of(tree):
    wood = [segment[end] for segment in tree["segments"] for end in ("start", "end")]
    return np.array(wood + [leaf["position"] for leaf in tree["leaves"]])


def test_every_tree_in_the_library_is_tested_here():
    assert {path.stem for path in (ROOT / "grammars" / "trees").iterdir()} == set(HEIGHTS)


@each_species
def test_each_seed_gives_another_sound_tree_of_real_size(species):
    glbs = {file_of(species, seed=seed) for seed in range(4)}
    assert len(glbs) == 4
    for glb in glbs:
        assert_sound(glb)
        assert 1_000 < triangles_in(glb) < GAME_SIZED
        scene = loaded(glb)
        assert sum(len(mesh.faces) for mesh in scene.geometry.values()) == triangles_in(glb)
        (_, bottom, _), (_, top, _) = scene.bounds
        assert HEIGHTS[species][0] < top < HEIGHTS[species][1]
        assert bottom > -0.1 * top


@each_species
def test_each_parameter_works_at_its_ends_and_changes_the_tree(species):
    glbs = [file_of(species, params=params) for params in extremes(species)]
    for name in {name for params in extremes(species) for name in params}:
        alike = [glb for glb, params in zip(glbs, extremes(species), strict=True) if name in params]
        assert len(set(alike)) == len(alike), name
    for glb in glbs:
        assert 200 < triangles_in(glb) < 2 * GAME_SIZED
        assert all(np.isfinite(arrays["POSITION"]).all() for arrays in primitives_of(glb).values())


@each_species
def test_it_keeps_a_budget_at_every_level_with_no_warning(species):
    glb = file_of(species, max_triangles=1500, lods=3)
    assert 1300 < triangles_in(glb, "LOD0") <= 1480
    assert triangles_in(glb, "LOD0") > 2 * triangles_in(glb, "LOD1") > 4 * triangles_in(glb, "LOD2") > 0
    assert_sound(glb)
    assert grown(species)["warnings"] == []


@pytest.mark.parametrize("format", ["glb", "obj", "svg", "png"])
def test_the_same_request_gives_the_same_bytes(format):
    assert file_of("espalier", format) == file_of("espalier", format)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("half_width", "height"), [(0.8, 1.3), (1.5, 3), (4, 1.9)])
def test_an_espalier_fills_its_volume_and_stays_inside(seed, half_width, height):
    box = {"min": [-half_width, 0, -0.1], "max": [half_width, height, 0.1]}
    points = points_of(grown("espalier", seed, inside=[{"box": box}], params={"span": 12, "tiers": 10}))
    assert (points >= box["min"]).all()
    assert (points <= box["max"]).all()
    assert np.ptp(points[:, 0]) > 2 * half_width - 0.5
    assert points[:, 1].max() > height - 0.6


@pytest.mark.parametrize(("facing", "thin_axis"), [(0, 2), (90, 0)])
def test_an_espalier_is_flat_with_no_volume_too(facing, thin_axis):
    points = points_of(grown("espalier", params={"facing": facing}))
    assert np.abs(points[:, thin_axis]).max() < 1e-6
    assert 3.2 < np.ptp(points[:, 2 - thin_axis]) <= 4.2


def test_the_grammar_in_the_manual_bears_leaves_and_fruit():
    (grammar,) = re.findall(r"```\n(bark:.*?)```", (ROOT / "docs" / "trees.md").read_text(encoding="utf-8"), re.DOTALL)
    glb = bocage.export_tree(bocage.TreesRequest(grammar=grammar, seed=1, format="glb"))
    assert {material for _, material in primitives_of(glb)} == {"bark", "leaves", "leaves_1", "collider"}


@pytest.mark.node
def test_engines_accept_every_species():
    glbs = {species: file_of(species, lods=3) for species in HEIGHTS}
    for species in HEIGHTS:
        every_last = {name: value for params in extremes(species) for name, value in params.items()}
        glbs[f"{species} at its extremes"] = file_of(species, seed=2, params=every_last, max_triangles=5000)
    assert_engines_accept(glbs)
