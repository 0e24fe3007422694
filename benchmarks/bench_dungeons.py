"""Dungeons: from a grammar to JSON, with the proof, beside rot-js's Digger on maps of the same sizes."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from statistics import mean

import orjson

from benchmarks.harness import Row, at_most, duration, peak_memory, run_node, timed, timed_in_turn
from bocage.jobs.dungeons import export_dungeon, warm_up
from bocage.jobs.schemas.dungeons import DungeonsRequest

SEEDS = 40
LARGE = """
kind: dungeon
scope: act, ring
dungeon -> room(entrance) acts(20) room(lair) put(boss) room(stairs) exit()
acts(n > 0) -> act(if(n % 5 == 0, "small", "key {n}")) acts(n - 1)
acts(0) -> nil
act(name) -> room(hall) mark(hub) ring back(hub) side fight key(name) back(hub) lock(name) fight side fight side fight
ring -> fight side fight fight fight side fight door link(hub)
side -> mark(here) room(vault, size = small) put(treasure) back(here)
door -> one_way() | secret() | nil
fight -> room(chamber) put(enemy, ghoul, 1..3)
"""


def _crypts(seeds: Iterator[int]) -> list[bytes]:
    """Each run has new seeds, as a server's requests do."""
    return [export_dungeon(DungeonsRequest(library="crypt", seed=next(seeds))) for _ in range(SEEDS)]


def _large(seeds: Iterator[int], many: int = 4) -> list[bytes]:
    return [export_dungeon(DungeonsRequest(grammar=LARGE, seed=next(seeds))) for _ in range(many)]


def thirty_rooms() -> Iterator[Row]:
    answers = [*map(orjson.loads, _crypts(count()))]
    ours = timed(partial(_crypts, count()))
    theirs = run_node("rot_digger.mjs", {"sizes": [(len(one["tiles"][0]), len(one["tiles"])) for one in answers]})
    work = f"A crypt of {mean(len(one['rooms']) for one in answers):.0f} rooms, with its proof, as JSON"
    peer = f"rot-js's Digger, {theirs['rooms'] / SEEDS:.0f} rooms and no locks: {duration(theirs['cpu'] / SEEDS)}"
    yield Row(work, duration(ours.cpu / SEEDS), peer, ours.cpu / theirs["cpu"], at_most(5))


def three_hundred_rooms() -> Iterator[Row]:
    metrics = orjson.loads(_large(count(), 1)[0])["metrics"]
    large, small = timed_in_turn(partial(_large, count()), partial(_crypts, count()), repeats=3)
    work = f"{metrics['rooms']} rooms and {metrics['locks']} locks, four of them small"
    each, usual = large.cpu / 4, small.cpu / SEEDS
    yield Row(work, duration(each), f"The crypt: {duration(usual)}", each / usual, at_most(20))
    megabytes = peak_memory(partial(_large, iter(range(4))), warm_up=warm_up) / 1e6
    yield Row("The memory that this adds", f"{megabytes:.0f} MB", "", megabytes, at_most(200))


BENCHMARKS = [thirty_rooms, three_hundred_rooms]
