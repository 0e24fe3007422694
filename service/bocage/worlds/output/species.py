"""The few trees that stand for all of a species, at each level of detail."""

from typing import Any

from bocage.core.context import Context
from bocage.core.limits import Limits
from bocage.geometry.mesh import Mesh
from bocage.trees import generate as trees
from bocage.worlds.covers import Species
from bocage.worlds.world import cached

_TRIANGLES = {True: 740, False: 150}
"""For a tall plant, and for a shrub. A wood at its usual spacing then has about 400,000 in a chunk of 256 m."""
_IMPOSTORS = {1: 128, 2: 64, 3: 32}
_BYTES_A_TREE = 200_000


def request_for(species: Species, number: int, detail: int) -> dict[str, Any]:
    """For `/v1/trees`. It does not depend on the world's seed, so that an engine can keep the mesh."""
    size = {"impostor": _IMPOSTORS[detail]} if detail else {"max_triangles": _TRIANGLES[species.is_tall]}
    seed = species.first_variant + number + 1
    return {"library": species.name, "params": dict(species.params), "seed": seed, **size, "format": "glb"}


def meshes_of(species: Species, number: int, detail: int, limits: Limits) -> list[Mesh]:
    """What that request gives, but for the collider. A prop has none."""
    if not (grammar := species.grammar):
        return []
    request = request_for(species, number, detail)

    def make() -> list[Mesh]:
        tree = trees.generate(trees.TreeSpec(grammar, species.params), Context.root(request["seed"], limits=limits))
        if detail:
            return [*tree.impostor(limits, request["impostor"]).children[0].meshes]
        return [*tree.scene(limits, max_triangles=request["max_triangles"]).children[0].meshes]

    return cached((grammar.sha256, repr(request)), make, lambda _: _BYTES_A_TREE)
