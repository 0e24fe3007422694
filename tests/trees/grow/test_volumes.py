"""Obstacles and `inside` volumes, judged by many points along each segment."""

import random

import numpy as np
import pytest
import shapely

import bocage
from bocage.jobs.schemas.common import validated
from tests.support.growth import box, column, ends, refusal, tree

RAYS = (
    f"width: 0\naxiom: {'A' * 300}\nA -> [ /(random(0, 360)) &(random(0, 180)) f(random(0, 4)) +(random(0, 360)) F(2) ]"
)
ALONG = np.linspace(0, 1, 201)[:, None, None]
ELL = [[-3, -3], [3, -3], [3, 3], [1, 3], [1, -1], [-1, -1], [-1, 3], [-3, 3]]


def scattered(seed, count, size):
    draws = random.Random(seed)
    for number in range(count):
        x, y, z = (draws.uniform(-4, 2) for _ in range(3))
        outline = [[x + size * a / 3, z + size * b / 3] for a, b in ELL[:: draws.choice([1, -1])]]
        yield [
            box([x, y, z], [x + size, y + size, z + size]),
            {"sphere": {"center": [x, y, z], "radius": size}},
            {"prism": {"outline": outline, "bottom": y, "top": y + size}},
        ][number % 3]


def within(volume, points):
    ((kind, shape),) = volume.items()
    if kind == "box":
        return ((shape["min"] < points) & (points < shape["max"])).all(axis=-1)
    if kind == "sphere":
        return np.linalg.norm(points - shape["center"], axis=-1) < shape["radius"]
    in_outline = shapely.contains_xy(shapely.Polygon(shape["outline"]), points[..., 0], points[..., 2])
    return in_outline & (shape["bottom"] < points[..., 1]) & (points[..., 1] < shape["top"])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("field", "count", "size"), [("obstacles", 25, 0.8), ("obstacles", 3, 3), ("inside", 11, 3)])
def test_just_the_segments_that_would_trespass_are_dropped(seed, field, count, size):
    volumes, at = list(scattered(seed, count, size)), [0.5, -1, 0.25]
    free = tree(RAYS, seed=seed)["segments"]
    points = column(free, "start") * (1 - ALONG) + column(free, "end") * ALONG + at
    in_any = np.any([within(volume, points) for volume in volumes], axis=0)
    allowed = in_any.all(axis=0) if field == "inside" else ~in_any.any(axis=0)
    kept = set(ends(RAYS, seed=seed, at=at, **{field: volumes}))
    was_kept = np.array([tuple(one["end"]) in kept for one in free])
    assert 0 < was_kept.sum() < len(free)
    assert not (was_kept & ~allowed).any()
    assert (allowed & ~was_kept).sum() <= 3  # One may clip a corner between two of the points.


def test_a_plain_grammar_drops_a_blocked_segment_with_all_that_grows_from_it():
    answer = tree("angle: 90\naxiom: F[+F(3)[+F]fFL{f+f+f}]F\nL ~> leaf", obstacles=[box([-2, 0, -1], [-1, 2, 1])])
    assert [one["end"] for one in answer["segments"]] == [[0, 1, 0], [0, 2, 0]]
    assert (answer["leaves"], answer["polygons"], answer["stats"]["blocked"]) == ([], [], 1)


@pytest.mark.parametrize(
    "obstacle",
    [box([0.3, 1, -1], [1, 2, 1]), {"sphere": {"center": [1.3, 2, 0], "radius": 1}}],
)
def test_bark_keeps_out_of_an_obstacle_too(obstacle):
    assert ends("axiom: trunk(4, 0.5)", obstacles=[obstacle]) == [(0, 4, 0)]
    assert ends("axiom: trunk(4, 0.7)", obstacles=[obstacle]) == []


def test_a_tree_may_stand_on_a_surface_and_grow_along_one():
    grammar = "axiom: [+(20) trunk(1, 0.5)] +(90) branch(1, 0.5) leaf"
    assert len(ends(grammar, obstacles=[box([-9, -1, -9], [9, 0, 9])])) == 2
    assert len(ends(grammar, inside=[box([-9, 0, 0], [9, 9, 9])])) == 2


def test_a_branch_passes_between_volumes_that_touch_but_not_across_a_gap():
    lower = box([-1, 0, -1], [1, 1, 1])
    assert ends("axiom: F(2)", inside=[box([-1, 1, -1], [1, 2, 1]), lower]) == [(0, 2, 0)]
    assert ends("axiom: F(2)", inside=[box([-1, 1.001, -1], [1, 2, 1]), lower]) == []


def test_only_the_position_of_a_leaf_is_tested():
    wall = [box([-9, 1.5, -9], [9, 3, 9])]
    assert [one["position"][1] for one in tree("axiom: F L f L f(2) L\nL ~> leaf(2)", obstacles=wall)["leaves"]] == [
        1,
        4,
    ]


def test_a_root_with_no_room_is_told_so():
    answer = tree("axiom: trunk", inside=[box([5, 0, 5], [6, 6, 6])])
    assert (answer["segments"], answer["footprint"], answer["warnings"][0]["code"]) == ([], [], "no-room")


@pytest.mark.parametrize(
    ("volume", "field"),
    [
        ({}, "obstacles.0"),
        (box([0, 0, 0], [1, 1, 1]) | {"sphere": {"center": [0, 0, 0], "radius": 1}}, "obstacles.0"),
        (box([0, 2, 0], [1, 1, 1]), "obstacles.0.box.max"),
        (box([0, 0], [1, 1, 1]), "obstacles.0.box.min"),
        (box([0, 0, True], [1, 1, 2]), "obstacles.0.box.min.2"),
        ({"sphere": {"center": [0, 0, 0], "radius": 0}}, "obstacles.0.sphere.radius"),
        ({"sphere": {"centre": [0, 0, 0], "radius": 1}}, "obstacles.0.sphere.centre"),
        ({"prism": {"outline": ELL, "bottom": 1, "top": 0}}, "obstacles.0.prism.top"),
    ],
)
def test_a_bad_volume_is_named(volume, field):
    with pytest.raises(bocage.InvalidField) as raised:
        validated(bocage.TreesRequest, {"obstacles": [volume]})
    assert raised.value.extra["errors"][0]["field"] == field


@pytest.mark.parametrize("outline", [[[0, 0], [2, 2], [2, 0], [0, 2]], [[0, 0], [1, 1], [2, 2]], [[1, 1]] * 3])
def test_an_outline_must_enclose_an_area_without_crossing_itself(outline):
    refused = refusal(bocage.InvalidField, "axiom: F", inside=[{"prism": {"outline": outline, "bottom": 0, "top": 1}}])
    assert refused.detail.startswith("`inside.0.prism.outline`")
