"""Each agent with its default settings, on a level that makes it work hard, against the time and memory it may take."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import bocage
from benchmarks.harness import Row, at_most, duration, megabytes, peak_memory, timed
from bocage.levels.problems import PROBLEMS
from bocage.runtime.settings import Settings

MOST_BYTES = 300e6
SIDE, KEYS = 256, 32

_CELLS = ("@" + "K." * KEYS).ljust(SIDE * SIDE, ".")
HALL = {"problem": "dungeon", "dna": "/".join(_CELLS[start : start + SIDE] for start in range(0, len(_CELLS), SIDE))}
BOARD = {"problem": "connect", "dna": "/".join(["." * 7] * 6), "options": {"k": 4, "gravity": True}}
ICE = {"problem": "track", "dna": PROBLEMS["track"].example, "options": {"braking": 0.5}}
BUNKER = {"problem": "siege", "dna": PROBLEMS["siege"].example, "options": {"toughness": 1000}}

CASES: dict[str, dict[str, Any]] = {
    f"`q_learning`'s table, in a {SIDE} x {SIDE} dungeon with {KEYS} keys and no exit": HALL,
    "Its network, there": HALL | {"model": "network"},
    "`self_play` at 7 x 6 connect four": BOARD,
    "`entropic`, with the weakest brakes": ICE,
    "`gunner`, at a fort that cannot be cleared": BUNKER,
    "`random`, at that fort": BUNKER | {"agent": "random"},
}


def defaults() -> Iterator[Row]:
    allowed = Settings().deadline / 2
    for work, fields in CASES.items():
        play = partial(_play, fields)
        seconds, added = timed(play, repeats=1).cpu, peak_memory(play, warm_up=partial(play, episodes=1))
        ours, peer = f"{duration(seconds)}; adds {megabytes(added)}", f"{allowed:g} s; {megabytes(MOST_BYTES)}"
        yield Row(work, ours, peer, max(seconds / allowed, added / MOST_BYTES), at_most(1))


def _play(fields: dict[str, Any], episodes: int | None = None) -> None:
    bocage.playtest_level(bocage.PlaytestRequest(**fields, episodes=episodes, seed=1))


BENCHMARKS = [defaults]
