"""Edges joined end to end.

Edge `e` has two halves: `2 * e` leaves its source, and `2 * e + 1` leaves its target. So `edges.ravel()[half]` is the
node that a half leaves, and `half ^ 1` is the way back.
"""

from typing import NamedTuple

import numpy as np

from bocage.geometry.vectors import Whole, ragged_range
from bocage.roads.network import RoadNetwork

UNPAIRED = -1


class Chains(NamedTuple):
    """Every edge is in just one. A closed chain ends at the node that it starts from."""

    halves: Whole
    """The halves that the chains run along, one chain after another."""
    first: Whole
    """(n + 1,): chain i has the halves from `first[i]` up to `first[i + 1]`."""

    @property
    def edges(self) -> Whole:
        return self.halves // 2

    @property
    def of_edge(self) -> Whole:
        """By edge, its chain."""
        chain = np.empty(len(self.halves), np.intp)
        chain[self.edges] = ragged_range(np.diff(self.first))[0]
        return chain

    def nodes(self, network: RoadNetwork) -> Whole:
        """The nodes along the chains, one chain after another."""
        leaves = network.edges.ravel()
        return np.insert(leaves[self.halves], self.first[1:], leaves[self.halves[self.first[1:] - 1] ^ 1])


def pairs_at_bends(edges: Whole) -> Whole:
    """(n, 2): the halves that leave each node at which just two edges meet."""
    leaves = edges.ravel()
    halves = np.flatnonzero(np.bincount(leaves)[leaves] == 2)
    return halves[np.argsort(leaves[halves], kind="stable")].reshape(-1, 2)


def chains_of(partner: Whole) -> Chains:
    """`partner` gives for each half the one that it is joined to at its node, or `UNPAIRED`."""
    onward, is_taken = partner.tolist(), bytearray(len(partner) // 2)
    halves: list[int] = []
    first = [0]
    # What the open chains leave is rings.
    for half in [*np.flatnonzero(partner == UNPAIRED).tolist(), *range(0, len(partner), 2)]:
        if not is_taken[half >> 1]:
            while half != UNPAIRED and not is_taken[half >> 1]:
                is_taken[half >> 1] = True
                halves.append(half)
                half = onward[half ^ 1]
            first.append(len(halves))
    return Chains(np.array(halves, np.intp), np.array(first, np.intp))
