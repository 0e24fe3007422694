"""A bridge's deck, which runs straight from one end's height to the other's, and its parapets and underside."""

from typing import NamedTuple

import numpy as np

from bocage.geometry.vectors import Floats
from bocage.roads.network import Network
from bocage.roads.polygons import frames_of

_PARAPET_HEIGHT, _PARAPET_WIDTH, _THICKNESS = 1.0, 0.4, 1.2
_QUAD = [[0, 1, 2], [0, 2, 3]]


class Bridges(NamedTuple):
    """Triangles, (n, 3, 3), anticlockwise from outside."""

    decks: Floats
    structure: Floats


def bridges_of(network: Network, corner_heights: Floats) -> Bridges:
    """`corner_heights` are those of `deck_corners`."""
    corners = np.dstack([deck_corners(network), corner_heights])
    frames = frames_of(network.segments[network.bridge])[1]
    outward = np.pad(frames[:, None, 1], ((0, 0), (0, 0), (0, 1))) * _PARAPET_WIDTH
    up = np.array([0, 0, 1.0])
    right, left = corners[:, [0, 1]], corners[:, [3, 2]]
    # A parapet stops short of a junction.
    spare = np.minimum(network.widths / 2 / network.lengths, 0.25)[network.bridge, None, None]
    spare = spare * (network.degrees[network.edges[network.bridge]] > 2)[..., None]
    right, left = (side + (side[:, ::-1] - side) * spare for side in (right, left))
    section = [
        left,
        left + up * _PARAPET_HEIGHT,
        left + outward + up * _PARAPET_HEIGHT,
        left + outward - up * _THICKNESS,
        right - outward - up * _THICKNESS,
        right - outward + up * _PARAPET_HEIGHT,
        right + up * _PARAPET_HEIGHT,
        right,
    ]
    quads = [np.concatenate([section[i], section[i + 1][:, ::-1]], axis=1) for i in range(len(section) - 1)]
    for face in ([0, 1, 2, 3], [0, 3, 4, 7], [7, 4, 5, 6]):
        quads += [np.stack([section[i][:, end] for i in order], 1) for end, order in enumerate((face, face[::-1]))]
    return Bridges(corners[:, _QUAD].reshape(-1, 3, 3), np.concatenate(quads)[:, _QUAD].reshape(-1, 3, 3))


def deck_corners(network: Network) -> Floats:
    """(bridges, 4, 2), anticlockwise from the right of the source. Two spans that meet at a bend are mitred."""
    segments, leaves = network.segments[network.bridge], network.edges[network.bridge].ravel()
    left = frames_of(segments)[1][:, 1].repeat(2, axis=0)
    halves = np.flatnonzero(np.bincount(leaves)[leaves] == 2)
    pairs = halves[np.argsort(leaves[halves], kind="stable")].reshape(-1, 2)
    one, other = pairs.ravel(), pairs[:, ::-1].ravel()
    onward = left[other] * np.where(one % 2 == other % 2, -1, 1)[:, None]
    cosine = (left[one] * onward).sum(axis=1, keepdims=True)
    left[one] = np.where(cosine > 0, (left[one] + onward) / (1 + np.abs(cosine)), left[one])
    left = left.reshape(-1, 2, 2) * network.widths[network.bridge, None, None] / 2
    return np.concatenate([segments - left, (segments + left)[:, ::-1]], axis=1)
