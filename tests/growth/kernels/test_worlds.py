"""The engine serves a world that is not a tree's: here, a track that ends at a line, with room for a few steps."""

from typing import NamedTuple

import numpy as np

from bocage.core.context import Context
from bocage.core.kernels import implement, inlined
from bocage.growth.compile.compiler import compile_grammar
from bocage.growth.driver import grow
from bocage.growth.kernels import world
from bocage.growth.kernels.specialising import compile_drivers
from bocage.growth.kernels.world import Outcome
from bocage.growth.tables import NoRoom
from bocage.growth.vocabulary import Sensor, Vocabulary, WorldCall
from bocage.language.files import gather

LINE = 10.0


def lane(fragment):
    return WorldCall(fragment.masked, {"length": "step"}, draws=True, places=True)


TRACKS = Vocabulary(
    kind="roads",
    calls=[WorldCall("F", {"length": "step"}, draws=True)],
    sensors=[Sensor("to_go")],
    declarations={"class": lane},
    read_settings=lambda settings, report: None,
)


class TrackArrays(NamedTuple):
    stops: np.ndarray
    counts: np.ndarray


@inlined
def step(track, call, length, width, turtle, state):
    if track.counts[0] == len(track.stops):
        raise NoRoom
    turtle.position.y = track.stops[track.counts[0]] = min(turtle.position.y + length, LINE)
    track.counts[0] += 1
    return Outcome.ENDED if turtle.position.y == LINE else Outcome.PLACED


@inlined
def to_go(track, sensor, first, second, turtle):
    return LINE - turtle.position.y


@inlined
def mark(track):
    track.counts[1] = track.counts[0]


@inlined
def undo(track):
    track.counts[0] = track.counts[1]


for stub, function in ((world.perform, step), (world.sense, to_go), (world.mark, mark), (world.undo, undo)):
    implement(stub, TrackArrays, function)


class Track:
    drivers = compile_drivers(__name__)

    def __init__(self):
        self.arrays = TrackArrays(np.zeros(5), np.zeros(2, int))

    @property
    def size(self):
        return self.arrays.counts[0]

    def stand(self, turtle):
        turtle["position"]["y"] = 2

    def make_room(self):
        return False


def stops(rules):
    program = compile_grammar(gather(f"class lane\n{rules}", lambda name: None, list), TRACKS)
    growth = grow(program, program.bind({}), track := Track(), Context.root(1), most_segments=5)
    return track.arrays.stops[: track.size].tolist(), growth.cut_short


def test_a_call_that_ends_drops_the_rest_of_its_bracket_and_is_no_failure():
    assert stops("A -> [ lane(20) lane [ A ] A ] lane(to_go / 2)\nA = false -> lane(0.5)") == ([10, 6], False)


def test_a_world_can_end_growth_and_keeps_only_whole_rewrites():
    assert stops("A -> lane lane A") == ([3, 4, 5, 6], True)
