"""Our trees in a plain three.js scene, with one sun and little ambient light."""

import numpy as np
import pytest

import bocage
from scripts.rendering import Shot, render_all

pytestmark = pytest.mark.engines


def tree(name, **fields):
    return bocage.export_tree(bocage.TreesRequest(library=name, seed=1, format="glb", **fields))


def test_leaves_do_not_go_black():
    names = ["oak", "palm", "bush", "birch"]
    for name, picture in zip(names, render_all([Shot(tree(name), {"plain": True}) for name in names]), strict=True):
        red, green, blue = np.asarray(picture, int).reshape(-1, 3).T
        leaves = green[(green > red) & (green > blue)]
        assert len(leaves) > 5000 and (leaves < 45).mean() < 0.01, name


def test_one_level_of_detail_shows_until_another_is_taken_by_its_name():
    one, three = tree("oak"), tree("oak", lods=3)
    shots = [Shot(one, {"plain": True}), Shot(three, {"plain": True}), Shot(three, {"plain": True, "lod": 2})]
    alone, finest, coarsest = (np.asarray(picture, int) for picture in render_all(shots))
    assert np.abs(alone - finest).mean() < 0.1
    assert (coarsest[..., 2] < 200).mean() == pytest.approx((finest[..., 2] < 200).mean(), rel=0.35)
