"""Tree meshes: triangles a second, from the request on."""

from collections.abc import Iterator

import bocage
from benchmarks.harness import Row, Timing, at_least, duration, rate, run_node, timed_in_turn
from bocage.core.context import Context
from bocage.language.library import bundled_library
from bocage.trees.generate import TreeSpec, generate

SEEDS = 20
PRESETS = {"oak": "Oak Medium", "pine": "Pine Medium"}


def triangles() -> Iterator[Row]:
    for species, preset in PRESETS.items():
        yield from _beside(species, preset)


def _beside(species: str, preset: str) -> Iterator[Row]:
    def to_arrays() -> int:
        return sum(_mesh(species, seed) for seed in range(SEEDS))

    def to_files() -> None:
        for seed in range(SEEDS):
            bocage.export_tree(bocage.TreesRequest(library=species, seed=seed, format="glb"))

    count = to_arrays()
    arrays, files = timed_in_turn(to_arrays, to_files)
    peer = run_node("ez_tree.mjs", {"preset": preset, "seeds": SEEDS})
    their_count, theirs = peer.pop("triangles"), Timing(**peer)
    for result, ours, target in (("mesh arrays", arrays, at_least(2)), ("GLB", files, None)):
        yield Row(
            f"Triangles of `{species}`, from request to {result}",
            _described(count, ours),
            f"`@dgreenheck/ez-tree`, {preset}, to arrays: {_described(their_count, theirs)}",
            (count / ours.wall) / (their_count / theirs.wall),
            target,
        )


def _mesh(species: str, seed: int) -> int:
    context = Context.root(seed)
    scene = generate(TreeSpec(bundled_library().files(species)), context).scene(context.limits)
    return sum(len(mesh.triangles) for _, meshes in scene.flattened() for mesh in meshes)


def _described(triangles: int, timing: Timing) -> str:
    return f"{rate(triangles, timing.wall)} ({triangles // SEEDS:,} a tree, in {duration(timing.cpu / SEEDS)} CPU)"


BENCHMARKS = [triangles]
