"""What facts, campaigns, translations and tables cost, each beside the same job without."""

from collections.abc import Callable, Iterator
from typing import Any
from uuid import uuid4

import orjson

import bocage
from benchmarks.harness import Row, at_most, duration, timed_in_turn

PEOPLE = " | ".join(f'"Person {number}" {{id: p{number}}}' for number in range(400))
PLACES = " | ".join(f'"Place {number}" {{id: q{number}}}' for number in range(50))
TOWN = f"giver -> {PEOPLE}\nplace -> {PLACES}\nkeep: giver, place\n"
BODY = 'go(to = place) grant("helped", giver) "{giver} needs you at {place}."'
FORGETFUL = f"quest -> {BODY}\n{TOWN}"
REMEMBERING = f'quest : not has("helped", giver) and not has("burnt", place) -> {BODY}\n{TOWN}'
RECURRING = f"""quest : not has("helped", giver) and not has("burnt", place) -> {BODY}
quest : has("helped", giver) -> go(to = place) revoke("helped", giver) "{{giver}} repays you at {{place}}."
{TOWN}"""
ROWS = 50_000


def facts() -> Iterator[Row]:
    true = [*(f"helped p{number}" for number in range(0, 400, 2)), *(f"dead wolf_{n}" for n in range(9800))]
    jobs = [_job(grammar=grammar, facts=true) for grammar in (REMEMBERING, FORGETFUL)]
    yield _row("A quest with 10,000 facts", "reading none", 1.5, *(_for_seeds(job, 20) for job in jobs), times=20)


def campaign() -> Iterator[Row]:
    """In the second, more and more first draws are of a giver who is used up, and each of those needs a search."""
    for work, grammar in (("whose givers recur", RECURRING), ("that uses up half of its givers", REMEMBERING)):
        jobs = [_job(grammar=grammar, mode="campaign", count=count) for count in (200, 20)]
        yield _row(f"A campaign of 200 quests {work}", "of 20", 13, *(_for_seeds(job, 5) for job in jobs), times=5)


def german() -> Iterator[Row]:
    jobs = [_job(library="village", count=1000, locale=locale) for locale in ("de", None)]
    yield _row("1,000 `village` quests in German", "in English", 1.5, *(_for_seeds(job, 1) for job in jobs))


def table() -> Iterator[Row]:
    rows = [(f"Person {number}", f"p{number}", f"trade {number % 9}", number % 500) for number in range(ROWS)]
    as_table = "name,id,trade,purse\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
    as_json = [{"text": text, "tags": {"id": id, "trade": trade, "purse": purse}} for text, id, trade, purse in rows]

    def cold(things: object) -> Callable[[], None]:
        job = _job(rules={"giver": things})
        return lambda: job(grammar=f"{FORGETFUL}# {uuid4()}")

    yield _row(f"A table of {ROWS:,} rows, cold", "as JSON", 1.5, cold(as_table), cold(as_json))


def _job(**fields: Any) -> Callable[..., None]:
    """From the request's bytes to the answer's."""
    body = orjson.dumps(fields)

    def run(**more: Any) -> None:
        assert bocage.export_quests(bocage.QuestsRequest(**{"seed": 1} | orjson.loads(body) | more))

    return run


def _for_seeds(job: Callable[..., None], seeds: int) -> Callable[[], object]:
    return lambda: [job(seed=seed) for seed in range(seeds)]


def _row(work: str, beside: str, most: float, ours: Any, other: Any, times: int = 1) -> Row:
    mine, theirs = (timing.cpu / times for timing in timed_in_turn(ours, other, repeats=3))
    return Row(f"{work}: CPU", duration(mine), f"{beside}: {duration(theirs)}", mine / theirs, at_most(most))


BENCHMARKS = [facts, campaign, german, table]
