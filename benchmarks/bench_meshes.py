"""Tree meshes: triangles a second, from the request to the file."""

import json
from collections.abc import Iterator

import bocage
from benchmarks.harness import Row, Target, Timing, at_least, duration, rate, run_node, timed

SEEDS = 20


def triangles() -> Iterator[Row]:
    yield _beside("oak", "Oak Medium", at_least(4))
    yield _beside("pine", "Pine Medium", None)


def _beside(species: str, preset: str, target: Target | None) -> Row:
    def files() -> Iterator[bytes]:
        return (bocage.export_tree(bocage.TreesRequest(library=species, seed=n, format="glb")) for n in range(SEEDS))

    count, ours = sum(map(_triangles_in, files())), timed(lambda: sum(map(len, files())))
    peer = run_node("ez_tree.mjs", {"preset": preset, "seeds": SEEDS})
    their_count, theirs = peer.pop("triangles"), Timing(**peer)
    return Row(
        f"Triangles of `{species}`, from request to GLB",
        _described(count, ours),
        f"`@dgreenheck/ez-tree`, {preset}, to arrays: {_described(their_count, theirs)}",
        (count / ours.wall) / (their_count / theirs.wall),
        target,
    )


def _triangles_in(glb: bytes) -> int:
    document = json.loads(glb[20 : 20 + int.from_bytes(glb[12:16], "little")])
    primitives = (one for mesh in document["meshes"] for one in mesh["primitives"])
    return sum(document["accessors"][one["indices"]]["count"] // 3 for one in primitives)


def _described(triangles: int, timing: Timing) -> str:
    return f"{rate(triangles, timing.wall)} ({triangles // SEEDS:,} a tree, in {duration(timing.cpu / SEEDS)} CPU)"


BENCHMARKS = [triangles]
