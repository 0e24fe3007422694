"""Quests: in bulk, one a request, paired, at ten times the size, and the server at rest."""

import json
from collections.abc import Iterator
from functools import partial
from uuid import uuid4

import bocage
from benchmarks.harness import (
    Row,
    Timing,
    Unavailable,
    at_least,
    at_most,
    duration,
    megabytes,
    peak_memory,
    rate,
    run_node,
    run_wrk,
    serving,
    timed,
    timed_in_turn,
)
from benchmarks.text_grammars import givers_and_rewards, tracery_grammar, wide_grammar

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
            answer = server.client.post(f"/v1/quests?count={BULK}&format=text", content=grammar)
            assert answer.raise_for_status().content.count(b"\n") == BULK

        ours = timed(fetch, cpu_clock=server.cpu_seconds)

    def beside(peer: str, theirs: Timing, times: float) -> Row:
        mine, other = (f"{rate(BULK, one.wall)} ({duration(one.cpu)} CPU)" for one in (ours, theirs))
        work = f"{BULK:,} results of {name} as text, over HTTP"
        return Row(work, mine, f"{peer}: {other}", theirs.wall / ours.wall, at_least(times))

    rules = json.loads(grammar)
    yield beside("`tracery-grammar` in Node", Timing(**run_node("tracery.mjs", {"rules": rules, "count": BULK})), 0.8)
    yield beside("PyPI's `tracery`", _python_tracery(rules), 8)


def _python_tracery(rules: dict[str, list[str]]) -> Timing:
    try:
        from tracery import Grammar
        from tracery.modifiers import base_english
    except ImportError:
        raise Unavailable("PyPI's `tracery` is not installed; `make bench` installs it.") from None

    def expand() -> str:
        grammar = Grammar(rules)
        grammar.add_modifiers(base_english)
        return "\n".join(grammar.flatten("#origin#") for _ in range(BULK))

    return timed(expand, repeats=2)


def one_a_request() -> Iterator[Row]:
    with serving() as server, serving("benchmarks.empty_server") as empty:
        server.client.get("/v1/quests/village").raise_for_status()
        rounds = [(run_wrk(server, "/v1/quests/village", seconds=3), run_wrk(empty, "/", seconds=3)) for _ in range(3)]
    (our_rate, our_cpu), (empty_rate, empty_cpu) = map(max, zip(*rounds, strict=True))
    yield Row(
        "One `village` quest a request, under wrk",
        f"{rate(our_rate)} ({duration(our_cpu)} CPU each)",
        f"an empty FastAPI route: {rate(empty_rate)} ({duration(empty_cpu)} CPU each)",
        our_rate / empty_rate,
        at_least(0.6),
    )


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
    warm_up = partial(_generate_cold, tracery, 100)
    sizes = {
        "100,000 results": [partial(_generate, tracery, count) for count in (BULK, 10 * BULK)],
        "A grammar of 4,000 rules, cold": [partial(_generate_cold, wide_grammar(n), 100) for n in (200, 2000)],
        "A paired grammar of 1,000 givers and 10,000 rewards, cold": [
            partial(_generate_cold, f"{givers_and_rewards(n, 10 * n)}\n{PAIRINGS['where']}", 100) for n in (100, 1000)
        ],
    }
    for name, works in sizes.items():
        tenth, whole = (timing.cpu for timing in timed_in_turn(*works, repeats=2))
        yield Row(f"{name}: CPU", duration(whole), f"a tenth: {duration(tenth)}", whole / tenth, at_most(12))
        tenth, whole = (peak_memory(work, warm_up=warm_up) for work in works)
        yield Row(f"{name}: memory", megabytes(whole), f"a tenth: {megabytes(tenth)}", whole / tenth, at_most(12))


def idle_memory() -> Iterator[Row]:
    with serving() as server:
        server.client.get("/v1/quests/village").raise_for_status()
        size = server.resident_bytes()
    allowed = f"allowed: {megabytes(MOST_IDLE_BYTES)}"
    yield Row("The front process, idle", megabytes(size), allowed, size / MOST_IDLE_BYTES, at_most(1))


def _generate(grammar: str, count: int) -> None:
    assert len(bocage.generate_quests(bocage.QuestsRequest(grammar=grammar, seed=1, count=count))["quests"]) == count


def _generate_cold(grammar: str, count: int) -> None:
    """A new comment gives the grammar a new hash, so it is parsed and compiled again."""
    _generate(f"{grammar}\n{'//' if grammar.startswith('{') else '#'} {uuid4()}", count)


BENCHMARKS = [bulk, one_a_request, pairing, scaling, idle_memory]
