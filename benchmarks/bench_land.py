"""Land and country roads, beside fastscapelib's erosion and scikit-image's least-cost path."""

from collections.abc import Iterator
from functools import partial

import fastscapelib as fs
import numpy as np
import shapely
from skimage.graph import route_through_array

import bocage
from benchmarks.harness import Row, at_least, at_most, duration, megabytes, peak_memory, timed_in_turn
from bocage.core.context import Context
from bocage.jobs.maps.land import warm_up
from bocage.land.drainage import filled, rim_of
from bocage.land.generate import LandSpec, generate
from bocage.land.relief.erosion import AREA_EXPONENT, LEAST_DROP, Erosion
from bocage.land.relief.outlines import SHAPES
from bocage.roads.country.router import Countryside, Router

SIDE, STEPS = 257, 50
_START = np.random.default_rng(1).random((SIDE, SIDE))


def fastscape_steps() -> None:
    """50 steps on 257 x 257, which is also the baseline for worlds."""
    grid = fs.RasterGrid([SIDE, SIDE], [1, 1], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    rivers, slopes = fs.SPLEroder(graph, 1.0, AREA_EXPONENT, 1, 1e-5), fs.DiffusionADIEroder(grid, 0.05)
    heights, uplift = _START, np.where(rim_of(_START.shape), 0, 1.0)
    for _ in range(STEPS):
        heights = heights + uplift
        graph.update_routes(heights)
        heights = heights - rivers.erode(heights, graph.accumulate(1.0), 1.0)
        heights = heights - slopes.erode(heights, 1.0)


def erosion() -> Iterator[Row]:
    rim, uplift = rim_of(_START.shape), np.ones(_START.shape)
    y, x = np.indices(rim.shape, float)

    def run() -> None:
        eroder, heights = Erosion(rim, x, y), filled(_START, rim, LEAST_DROP)
        for _ in range(STEPS):
            heights = eroder.step(heights, uplift, 1, 0.2)

    ours, theirs = (timing.cpu / STEPS for timing in timed_in_turn(run, fastscape_steps, repeats=3))
    work = f"An erosion step on {SIDE} x {SIDE}, in steps a second"
    yield Row(work, duration(ours), f"fastscapelib: {duration(theirs)}", theirs / ours, at_least(2))


def route() -> Iterator[Row]:
    land, context = generate(LandSpec(shape=SHAPES["hills"]), Context.root(1)), Context.root(1)
    country = Countryside(shapely.box(*land.ground.bounds), land.ground.at, shapely.union_all(land.water))
    router, costs = Router(country, context.randomness), 1 + np.hypot(*np.gradient(land.ground.heights))
    ends = [next(router.approaches(np.array(place))) for place in ((-2950.0, 2950.0), (2950.0, -2950.0))]
    works = partial(router.route, *ends), partial(route_through_array, costs, (4, 4), (508, 508))
    ours, theirs = (timing.cpu for timing in timed_in_turn(*works))
    work = "A route from corner to corner of 513 x 513, in 32 directions"
    yield Row(work, duration(ours), f"`route_through_array`, in 8: {duration(theirs)}", ours / theirs, at_most(1))


def _land(**fields: object) -> object:
    return bocage.export_land(bocage.LandRequest.model_validate({"seed": 1} | fields))


def scaling() -> Iterator[Row]:
    finer, wider = {"cell_size": 6000 / 512 / 10**0.5}, {"size": [6000 * 10**0.5] * 2, "cell_size": 6000 / 512}
    for how, fields in (("finer", finer), ("wider", wider)):
        large, usual = (timing.cpu for timing in timed_in_turn(partial(_land, **fields), _land, repeats=2))
        work = f"Land of ten times the pixels, {how}, as JSON"
        yield Row(work, duration(large), f"The default: {duration(usual)}", large / usual, at_most(13))
        memory = peak_memory(partial(_land, **fields), warm_up=warm_up)
        yield Row("Its memory", megabytes(memory), "1,000 MB", memory / 1e9, at_most(1))


BENCHMARKS = [erosion, route, scaling]
