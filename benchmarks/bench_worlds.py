"""Worlds, in baselines of 50 fastscapelib steps on 257 x 257; and scatter, beside npm's Poisson disk sampler."""

import statistics
import time
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from typing import Any

import bocage
from benchmarks.bench_land import fastscape_steps
from benchmarks.harness import Row, at_least, at_most, duration, megabytes, peak_memory, rate, run_node, timed
from bocage.worlds.chunks.scatter import NEAREST, scatter

SEEDS = (1, 2, 3)
_WIDE = [6000 * 10**0.5] * 2


def _export(**fields: Any) -> bytes:
    return bocage.export_world(bocage.WorldsRequest(library="shire", **fields))


def _plan(**fields: Any) -> Any:
    return bocage.generate_world(bocage.WorldsRequest(library="shire", **fields))


def _cpu(**fields: Any) -> float:
    """Once, since a second run would find it cached."""
    start = time.process_time()
    _export(**fields)
    return time.process_time() - start


def _warm_up() -> None:
    """The kernels, the grammars and the trees' meshes are ready, as in a worker that has served another world."""
    plan = _plan(seed=0)
    for chunk in [*_country(plan), _chunk_at(plan["settlements"][0])]:
        _export(seed=0, chunk=chunk, format="glb")


def _chunk_at(thing: dict[str, Any]) -> list[int]:
    return [int(thing["x"] // 256), int(thing["y"] // 256)]


def _country(plan: Any) -> list[list[int]]:
    """The chunks of the plan's woods and fields that are clear of any settlement."""
    places = (place for place in plan["places"] if place["terrain"] in ("wood", "field"))
    clear = (
        place
        for place in places
        if all(
            abs(complex(place["x"] - one["x"], place["y"] - one["y"])) > one["radius"] + 450
            for one in plan["settlements"]
        )
    )
    return [*map(_chunk_at, clear)][:12]


@cache
def _measured(size: tuple[float, ...] | None = None, seeds: tuple[int, ...] = SEEDS) -> dict[str, float]:
    times: dict[str, list[float]] = {"plan": [], "json": [], "glb": [], "town": []}
    for seed in seeds:
        world = {"seed": seed, "size": size}
        times["plan"].append(_cpu(**world))
        plan = _plan(**world)
        for chunk, format in product(_country(plan), ("json", "glb")):
            times[format].append(_cpu(**world, chunk=chunk, format=format))
        times["town"].append(_cpu(**world, chunk=_chunk_at(plan["settlements"][0]), format="glb"))
    return {name: statistics.median(each) for name, each in times.items()}


def chunks() -> Iterator[Row]:
    _warm_up()
    ours, baseline = _measured(), timed(fastscape_steps, repeats=3).cpu
    rows = {
        "plan": ("The plan of `shire`, cold, as JSON", 2),
        "json": ("A chunk of wood or fields, with the plan cached, as JSON", 0.02),
        "glb": ("The same as GLB", 0.06),
        "town": ("The first chunk of the market town, as GLB", 1),
    }
    for name, (work, most) in rows.items():
        yield Row(
            work, duration(ours[name]), f"The baseline: {duration(baseline)}", ours[name] / baseline, at_most(most)
        )


def scattering() -> Iterator[Row]:
    side, spacing = 2000, 5
    work = partial(scatter, 1, (0, 0, side, side), spacing)
    ours, theirs = (
        len(work()[0]) / timed(work).cpu,
        run_node("poisson.mjs", {"side": side, "radius": NEAREST * spacing}),
    )
    peer = theirs["points"] / theirs["cpu"]
    yield Row(
        "Scatter, in points", rate(ours), f"fast-2d-poisson-disk-sampling: {rate(peer)}", ours / peer, at_least(3)
    )


def scaling() -> Iterator[Row]:
    _warm_up()
    usual, wide = _measured(), _measured(tuple(_WIDE), SEEDS[:1])
    for name, work, most in (
        ("plan", "its plan", 13),
        ("json", "a chunk as JSON", 1.5),
        ("glb", "a chunk as GLB", 1.5),
    ):
        peer = f"The default: {duration(usual[name])}"
        yield Row(f"Ten times the area: {work}", duration(wide[name]), peer, wide[name] / usual[name], at_most(most))
    memory = peak_memory(partial(_export, seed=1, size=_WIDE), warm_up=partial(_export, seed=0, size=[2000, 2000]))
    yield Row("Its memory", megabytes(memory), "1,000 MB", memory / 1e9, at_most(1))


BENCHMARKS = [chunks, scattering, scaling]
