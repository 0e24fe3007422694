"""A bridge's deck, which runs straight from one end's height to the other's, and its parapets and underside."""

import numpy as np

from bocage.geometry.polygons import frames_of
from bocage.geometry.vectors import Floats
from bocage.roads.analysis.chains import pairs_at_bends
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork

_PARAPET_HEIGHT, _PARAPET_WIDTH, _THICKNESS = 1.0, 0.4, 1.2
_QUAD = [[0, 1, 2], [0, 2, 3]]


def bridges_of(network: RoadNetwork, site: TownSite) -> tuple[Floats, Floats]:
    """The decks, and the rest: (n, 3, 3) triangles, anticlockwise from outside."""
    corners, ends = _deck_corners(network), network.edges[network.bridge][:, [0, 1, 1, 0]]
    # On a bank a deck takes the tilt of the ground, so that it meets the road there.
    is_ashore = np.isin(ends, network.edges[~network.bridge])
    corners = np.dstack([corners, np.where(is_ashore, site.heights_at(corners), network.nodes[ends, 2])])
    frames = frames_of(network.segments[network.bridge])[1]
    outward = np.pad(frames[:, None, 1], ((0, 0), (0, 0), (0, 1))) * _PARAPET_WIDTH
    up = np.array([0, 0, 1.0])
    right, left = corners[:, [0, 1]], corners[:, [3, 2]]
    # A parapet stops short of a junction.
    spare = np.minimum(network.widths / 2 / network.lengths, 0.25)[network.bridge, None, None]
    spare = spare * (network.degrees[network.edges[network.bridge]] > 2)[..., None]
    right, left = (side + (side[:, ::-1] - side) * spare for side in (right, left))
    top, bottom = up * _PARAPET_HEIGHT, up * -_THICKNESS
    halves = [[at, at + top, at + out + top, at + out + bottom] for at, out in ((left, outward), (right, -outward))]
    section = [*halves[0], *reversed(halves[1])]
    quads = [np.concatenate([section[i], section[i + 1][:, ::-1]], axis=1) for i in range(len(section) - 1)]
    for face in ([0, 1, 2, 3], [0, 3, 4, 7], [7, 4, 5, 6]):
        quads += [np.stack([section[i][:, end] for i in order], 1) for end, order in enumerate((face, face[::-1]))]
    return corners[:, _QUAD].reshape(-1, 3, 3), np.concatenate(quads)[:, _QUAD].reshape(-1, 3, 3)


def _deck_corners(network: RoadNetwork) -> Floats:
    """(bridges, 4, 2), anticlockwise from the right of the source. Two spans that meet at a bend are mitred."""
    segments, pairs = network.segments[network.bridge], pairs_at_bends(network.edges[network.bridge])
    left = frames_of(segments)[1][:, 1].repeat(2, axis=0)
    one, other = pairs.ravel(), pairs[:, ::-1].ravel()
    onward = left[other] * np.where(one % 2 == other % 2, -1, 1)[:, None]
    cosine = (left[one] * onward).sum(axis=1, keepdims=True)
    left[one] = np.where(cosine > 0, (left[one] + onward) / (1 + np.abs(cosine)), left[one])
    left = left.reshape(-1, 2, 2) * network.widths[network.bridge, None, None] / 2
    return np.concatenate([segments - left, (segments + left)[:, ::-1]], axis=1)
