"""The kernels that join segments into limbs, beside a slow and obvious twin."""

from functools import cache

import numpy as np
import pytest

from bocage.trees.mesh.joining import chains_of
from tests.support.meshes import random_tree

SIZE = 10.0


def twin(segments):
    """Each limb's points and what it bears, and each segment's reach. No joint of these trees is straight."""
    start, end, start_radius, end_radius, parent, _ = segments
    length = np.linalg.norm(end - start, axis=1)
    real = [at for at in range(len(parent)) if length[at] > 1e-9]

    def ancestors(at):
        return [parent[at], *ancestors(parent[at])] if parent[at] >= 0 else []

    bearer = {at: next((one for one in ancestors(at) if one in real), None) for at in real}

    @cache
    def borne(at):
        return length[at] + sum(borne(child) for child in real if bearer[child] == at)

    def claim(at):
        before = bearer[at]
        straightness = (end - start)[at] @ (end - start)[before] / length[at] / length[before]
        return max(start_radius[at], SIZE * 2e-5) * (2 + straightness) * (1 + 0.1 * borne(at) / borne(before))

    def successor(at):
        joined = (one for one in real if bearer[one] == at and np.array_equal(start[one], end[at]))
        return max((one for one in joined if start_radius[one] >= end_radius[at] / 4), key=claim, default=None)

    def points_from(at):
        return [] if at is None else [end[at], *points_from(successor(at))]

    heads = sorted(set(real) - set(map(successor, real)))
    reach = [length[[at, *ancestors(at)]].sum() for at in range(len(parent))]
    return [[start[head], *points_from(head)] for head in heads], [*map(borne, heads)], reach


@pytest.mark.parametrize("seed", range(6))
def test_limbs_are_those_of_the_twin(seed):
    segments = random_tree(seed, count=60, unruly=seed > 1).segments
    chains, reach, _ = chains_of(segments, SIZE, 1)
    limbs, borne, expected_reach = twin(segments)
    assert chains.counts.tolist() == [*map(len, limbs)]
    assert np.array_equal(chains.points, np.concatenate(limbs))
    assert chains.borne == pytest.approx(borne)
    assert reach == pytest.approx([*expected_reach, 0])
