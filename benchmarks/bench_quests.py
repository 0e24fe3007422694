"""Quests: in bulk, one a request, paired, at ten times the size, and the server at rest."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from time import perf_counter
from uuid import uuid4

import bocage
from benchmarks.harness import (
    Row,
    Server,
    Timing,
    Unavailable,
    at_least,
    at_most,
    duration,
    megabytes,
    peak_memory,
    rate,
    released_python,
    run_node,
    run_wrk,
    serving,
    timed,
    timed_in_turn,
)
from benchmarks.harness.measuring import peak_bytes, reset_peak
from benchmarks.text_grammars import givers_and_rewards, tracery_grammar

BULK = 10_000
MOST_IDLE_BYTES = 120e6
PAIRINGS = {
    "where": "pair giver with reward where reward.value <= giver.purse",
    "by": "pair giver with reward by guild",
}


def bulk() -> Iterator[Row]:
    name, grammar = tracery_grammar()
    with serving() as server:

        def fetch() -> None:
            assert _fetched(server, f"/v1/quests?count={BULK}&format=text", grammar).count(b"\n") == BULK

        _warm_up(server)
        first, ours = _first(fetch), timed(fetch, repeats=10)
    theirs = Timing(**run_node("tracery.mjs", {"rules": json.loads(grammar), "count": BULK}))
    work = f"{BULK:,} results of {name} as text, over HTTP"
    peer = f"`tracery-grammar` in Node: {duration(theirs.wall)}"
    yield Row(work, duration(ours.wall), peer, theirs.wall / ours.wall, at_least(5))
    yield Row("The same, from a grammar that is new to the service", duration(first), peer, theirs.wall / first)


def village() -> Iterator[Row]:
    """Both run the release's own `village`, since today's is larger."""
    path = f"/v1/quests?count={BULK}&seed=1"
    with serving() as ours, serving(python=released_python()) as theirs:
        grammar = theirs.client.get("/v1/grammars/village").raise_for_status().json()["source"]
        fetches = [partial(_fetched, server, path, grammar) for server in (ours, theirs)]
        _warm_up(ours, theirs)
        memory = [*map(_added_memory, (ours, theirs), fetches)]
        assert json.loads(fetches[0]())["quests"] == json.loads(fetches[1]())["quests"]
        mine, other = (timing.wall for timing in timed_in_turn(*fetches))
    work = f"{BULK:,} `village` quests as JSON, over HTTP"
    yield Row(work, duration(mine), f"0.2.0: {duration(other)}", other / mine, at_least(3))
    mine, other = memory
    yield Row("The memory that they add", megabytes(mine), f"0.2.0: {megabytes(other)}", other / mine, at_least(3))


def one_a_request() -> Iterator[Row]:
    with serving() as server, serving("benchmarks.empty_server") as empty:
        server.client.get("/v1/quests/village").raise_for_status()
        idle = server.resident_bytes()
        run_wrk(server, "/v1/quests/village", seconds=15)  # Under this load, the front process loads the kernel.
        rounds = [(run_wrk(server, "/v1/quests/village", seconds=3), run_wrk(empty, "/", seconds=3)) for _ in range(4)]
        busy = server.resident_bytes()
    (our_rate, _), (empty_rate, _) = map(max, zip(*rounds, strict=True))
    work, peer = "One `village` quest a request, under wrk", f"an empty FastAPI route: {rate(empty_rate)}"
    yield Row(work, rate(our_rate), peer, our_rate / empty_rate, at_least(0.5))
    allowed = f"allowed: {megabytes(MOST_IDLE_BYTES)}"
    yield Row("The front process, idle", megabytes(idle), allowed, idle / MOST_IDLE_BYTES, at_most(1))
    yield Row("The same, after that load", megabytes(busy), f"idle: {megabytes(idle)}", busy / idle)


def _fetched(server: Server, path: str, grammar: str) -> bytes:
    """httpx would take longer over a large answer than the service does."""
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        connection.request("POST", path, grammar.encode())
        answer = connection.getresponse()
        assert answer.status == 200
        return answer.read()


def _warm_up(*servers: Server) -> None:
    """The first file that is posted loads what reads files."""
    for server in servers:
        _fetched(server, "/v1/quests", "ready -> yes")


def _first(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def _added_memory(server: Server, work: Callable[[], object]) -> int:
    """The peaks of all the server's processes, over what they held before."""
    if sys.platform != "linux":
        raise Unavailable("only Linux tells another process's peak memory.")
    processes = [server.process.pid, *(child.pid for child in server.process.children())]
    before = sum(map(reset_peak, processes))
    work()
    return sum(map(peak_bytes, processes)) - before


def pairing() -> Iterator[Row]:
    unpaired = givers_and_rewards(200, 2000)
    grammars = [unpaired, *(f"{unpaired}\n{line}" for line in PAIRINGS.values())]
    for state, generate in (("cold", _generate_cold), ("cached", _generate)):
        plain, *paired = timed_in_turn(*(partial(generate, grammar, 1000) for grammar in grammars), repeats=3)
        for form, timing in zip(PAIRINGS, paired, strict=True):
            work = f"1,000 quests of 200 givers and 2,000 rewards paired with `{form}`, {state}: CPU"
            yield Row(
                work, duration(timing.cpu), f"unpaired: {duration(plain.cpu)}", timing.cpu / plain.cpu, at_most(3)
            )


def scaling() -> Iterator[Row]:
    _, tracery = tracery_grammar()
    works = [partial(_generate, tracery, count) for count in (BULK, 10 * BULK)]
    tenth, whole = (timing.cpu for timing in timed_in_turn(*works, repeats=2))
    name = "100,000 results as Python objects"
    yield Row(f"{name}: CPU", duration(whole), f"a tenth: {duration(tenth)}", whole / tenth, at_most(12))
    tenth, whole = (peak_memory(work, warm_up=partial(_generate_cold, tracery, 100)) for work in works)
    yield Row(f"{name}: memory", megabytes(whole), f"a tenth: {megabytes(tenth)}", whole / tenth, at_most(12))


def _generate(grammar: str, count: int) -> None:
    assert len(bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, seed=1, count=count))["quests"]) == count


def _generate_cold(grammar: str, count: int) -> None:
    """A new comment gives the grammar a new hash, so it is parsed and compiled again."""
    _generate(f"{grammar}\n{'//' if grammar.startswith('{') else '#'} {uuid4()}", count)


BENCHMARKS = [bulk, village, one_a_request, pairing, scaling]
