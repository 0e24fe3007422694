"""No triangle of any level of detail enters an obstacle. The judge samples each one closely."""

import numpy as np
import pytest
import shapely

import bocage
from tests.support.meshes import primitives_of

_WEIGHTS = np.array([(a, b, 9 - a - b) for a in range(10) for b in range(10 - a)]) / 9
_TOUCHING = 1e-6
WALL = {"box": {"min": [2, 0, -9], "max": [2.4, 20, 9]}}
GROUND = {"box": {"min": [-20, -1, -20], "max": [20, 0, 20]}}
BALL = {"sphere": {"center": [-2, 8, 1], "radius": 2}}
HOUSE = {"prism": {"outline": [[1, -3], [6, -3], [6, 3], [4, 3], [4, -1], [1, -1]], "bottom": 0, "top": 7}}


def points_of(**fields):
    glb = bocage.export_tree(bocage.TreesRequest(seed=1, format="glb", **fields))
    return {
        name: (_WEIGHTS @ arrays["POSITION"][arrays["triangles"]].astype(float)).reshape(-1, 3)
        for name, arrays in primitives_of(glb).items()
        if name[1] != "collider"
    }


def within(volume, points, margin=-_TOUCHING):
    if ball := volume.get("sphere"):
        return np.linalg.norm(points - ball["center"], axis=1) < ball["radius"] + margin
    if box := volume.get("box"):
        return ((points > np.subtract(box["min"], margin)) & (points < np.add(box["max"], margin))).all(axis=1)
    prism, (x, y, z) = volume["prism"], points.T
    outline = shapely.Polygon(prism["outline"]).buffer(margin)
    return (y > prism["bottom"] - margin) & (y < prism["top"] + margin) & shapely.contains_xy(outline, x, z)


@pytest.mark.parametrize(
    ("species", "obstacles"), [("oak", [WALL]), ("willow", [HOUSE, BALL]), ("palm", [GROUND]), ("bush", [GROUND])]
)
def test_no_triangle_enters_an_obstacle_and_the_crown_comes_close(species, obstacles):
    levels = points_of(library=species, obstacles=obstacles, lods=3, max_triangles=12_000)
    for obstacle in obstacles:
        assert {name for name, points in levels.items() if within(obstacle, points).any()} == set()
        assert any(within(obstacle, points, 0.1).any() for points in levels.values())


@pytest.mark.parametrize(
    "obstacle",
    [{"sphere": {"center": [0.3, 3, 0], "radius": 0.05}}, {"box": {"min": [0.3, 3, -1], "max": [0.32, 3.02, 1]}}],
)
def test_an_obstacle_that_is_smaller_than_a_leaf_does_not_pierce_it(obstacle):
    request = bocage.TreesRequest(grammar="axiom: trunk(1) leaf(4)", obstacles=[obstacle])
    [leaf] = bocage.grow_tree(request)["leaves"]
    assert leaf["position"][1] + leaf["direction"][1] * leaf["size"] < 3


def test_leaves_stay_inside():
    room = {"box": {"min": [-2, 0, -0.15], "max": [2, 2.2, 0.15]}}
    for (_, material), points in points_of(library="espalier", inside=[room], lods=2).items():
        assert material.startswith("bark") or within(room, points, _TOUCHING).all()
