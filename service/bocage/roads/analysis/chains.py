"""Edges joined end to end.

Edge `e` has two halves: `2 * e` leaves its source, and `2 * e + 1` leaves its target. So `edges.ravel()[half]` is the
node that a half leaves, and `half ^ 1` is the way back.
"""

from typing import NamedTuple

import numpy as np

from bocage.core.kernels import kernel
from bocage.geometry.vectors import Flags, Whole, ragged_range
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
    starts = np.concatenate([np.flatnonzero(partner == UNPAIRED), np.arange(0, len(partner), 2)])  # Rings come last.
    edges = len(partner) // 2
    halves, first = np.empty(edges, np.intp), np.zeros(edges + 1, np.intp)
    return Chains(halves, first[: _follow(partner, starts, np.zeros(edges, bool), halves, first) + 1])


@kernel
def _follow(partner: Whole, starts: Whole, is_taken: Flags, halves: Whole, first: Whole) -> int:
    count = chains = 0
    for half in starts:
        while half != UNPAIRED and not is_taken[half >> 1]:
            is_taken[half >> 1], halves[count] = True, half
            half, count = partner[half ^ 1], count + 1
        if count > first[chains]:
            chains += 1
            first[chains] = count
    return chains
