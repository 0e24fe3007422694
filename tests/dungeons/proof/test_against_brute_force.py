"""The proof leaves out nearly all states. A search of every one of them must come to the same verdict."""

from collections import Counter
from math import comb
from random import Random

import pytest

from bocage.core.errors import NothingFits, SearchExhausted
from bocage.core.limits import Limits
from bocage.dungeons.mission.dna import read_dna
from bocage.dungeons.mission.graph import mission_of
from bocage.dungeons.proof.route import winning_route
from bocage.dungeons.proof.states import StateSpace
from bocage.dungeons.proof.traps import visits
from bocage.dungeons.proving import proved
from tests.dungeons.judge import play
from tests.dungeons.missions import dna_of

LOCKS = [None] * 5 + ["small", "small", "red", "blue"]


def random_mission(random):
    """With at most three loops, so that it is planar."""
    count = random.randint(3, 8)
    ends = [(max(room - random.randint(1, 3), 0), room) for room in range(1, count)]
    ends += [tuple(sorted(random.sample(range(count), 2), reverse=True)) for _ in range(random.randint(0, 3))]
    passages = [(*pair, random.choice(LOCKS), random.random() < 0.25) for pair in ends]
    keys = [(random.randint(0, first + (random.random() < 0.15)), lock) for first, _, lock, _ in passages if lock]
    keys = [(min(room, count - 1), name) for room, name in keys]
    keys += [(random.randrange(count), name) for _, name in keys if random.random() < 0.2]
    contents = {room: " ".join(f"key({name})" for place, name in keys if place == room) for room in range(count)}
    contents[count - 1] += " exit()"
    doors = [(*pair, f"lock({lock})" * bool(lock) + " one_way()" * one_way) for *pair, lock, one_way in passages]
    reached, is_safe = play(passages, keys, 0, {count - 1})
    return dna_of(count, doors, contents), "unreachable" if len(reached) < count else "safe" if is_safe else "trap"


def verdict(mission):
    try:
        space = proved(read_dna(mission), Limits())
    except NothingFits as failure:
        return failure.diagnostics[0]["code"]
    assert winning_route(space)[-1].room in space.mission.exits
    return "safe"


@pytest.mark.parametrize("count", [300, pytest.param(4000, marks=pytest.mark.sweeps)])
def test_the_verdicts_agree(count):
    random, verdicts = Random(count), Counter()
    for _ in range(count):
        mission, expected = random_mission(random)
        assert verdict(mission) == expected, mission
        verdicts[expected] += 1
    assert min(verdicts[each] for each in ("safe", "trap", "unreachable")) > count / 50


def test_thirty_keys_in_any_order_and_then_a_drop_are_proved_in_few_steps():
    wings = "".join(f"room(wing) key(k{number}) back(hub) " for number in range(30))
    gates = "".join(f"lock(k{number}) room(gate) " for number in range(30))
    mission = f"room(hub) mark(hub) {wings}{gates}one_way() room(pit) lock(k3) room(end) exit()"
    assert proved(read_dna(mission), Limits()).nodes < 20_000


def test_past_max_nodes_it_is_left_open():
    mission = "room(hub) mark(hub) exit() " + "key(small) lock(small) room(cell) back(hub) " * 12
    with pytest.raises(SearchExhausted, match="max_nodes"):
        proved(read_dna(mission), Limits(max_nodes=1000))


@pytest.mark.parametrize("count", [300, pytest.param(4000, marks=pytest.mark.sweeps)])
def test_the_compiled_count_is_that_of_the_search(count):
    random = Random(count)
    for _ in range(count):
        dna = random_mission(random)[0]
        space, shunned = StateSpace(mission_of(read_dna(dna), Limits()), Limits()), random.choice([0, 0, 1, 2, 5])
        list(visits(space, shunned))
        assert space.nodes_to_visit(shunned, 5000) == space.nodes, dna


def test_a_hopeless_proof_is_refused_early_and_one_that_just_fits_is_not():
    def hub(locks, most):
        dna = "room(hub) mark(hub) exit() " + "key(small) lock(small) room(cell) back(hub) " * locks
        return StateSpace(mission_of(read_dna(dna), Limits()), Limits(max_nodes=most))

    hopeless, needed = hub(18, Limits().max_nodes), 2 + sum(comb(12, open) * open * (open + 1) for open in range(13))
    with pytest.raises(SearchExhausted, match="max_nodes"):
        list(visits(hopeless))
    assert hopeless.nodes < Limits().max_nodes / 50
    assert len(list(visits(hub(12, needed)))) == 2**12
