"""Two replicas behind nginx, on loopback: while searches fill their queues, overloaded, and over a long run."""

import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from itertools import count, takewhile
from pathlib import Path
from statistics import quantiles

from benchmarks.harness import Row, Server, Unavailable, at_least, at_most, duration, megabytes, rate, serving
from tests.support.nginx import NGINX, proxying
from tests.support.traffic import hill

Call = tuple[str, str | bytes | None]
Sizes = dict[int, int]
"""Resident bytes, by process id."""

REFUSED = "429 with Retry-After"
ROOM = 2 * (1 + 64)
"""The heavy jobs that the two replicas hold: one running in each, and a full queue."""


def quests_among_searches(quests: int = 400) -> Iterator[Row]:
    with _deployed() as site:
        _p95_of_new_quests(site, range(50))
        idle = _p95_of_new_quests(site, range(1000, 1000 + quests))
        with site.kept_busy(_search, clients=ROOM + 10) as outcomes:
            stop_at = time.monotonic() + 30
            while not outcomes[REFUSED]:
                assert time.monotonic() < stop_at, "The queues did not fill."
                time.sleep(0.1)
            busy = _p95_of_new_quests(site, range(10_000, 10_000 + quests))
    work = "The p95 of a quest from a new grammar, while searches fill the queues"
    yield Row(work, duration(busy), f"idle: {duration(idle)}", busy / idle, at_most(5))


def overload(seconds: float = 30) -> Iterator[Row]:
    with _deployed() as site:
        started = time.monotonic()
        capacity = site.ask_all(map(_search, range(40)), clients=4)["200"] / (time.monotonic() - started)
        halves = []

        def flood() -> Iterator[Call]:
            """On a schedule, whatever the answers are."""
            begun, half = time.monotonic(), round(10 * capacity * seconds / 2)
            for number in range(2 * half):
                time.sleep(max(0, begun + number / (10 * capacity) - time.monotonic()))
                yield _search(number)
                if (number + 1) % half == 0:
                    halves.append((time.monotonic() - begun, site.resident_bytes()))

        outcomes = site.ask_all(flood(), clients=2 * ROOM)
        after = site.ask_all(map(_search, range(20)), clients=4)
    (_, earlier), (lasted, later) = halves
    total, proper = outcomes.total(), outcomes["200"] + outcomes[REFUSED]
    yield Row("Searches offered", rate(total, lasted), f"its capacity: {rate(capacity)}", total / lasted / capacity)
    answers = ", ".join(f"{number:,} x {outcome}" for outcome, number in outcomes.most_common())
    yield Row("Those that got 200, or 429 with `Retry-After`", answers, f"all {total:,}", proper / total, at_least(1))
    yield from _memory_rows("at its end", earlier, later, most_growth=1.05)
    yield Row("Searches served just after it", str(after["200"]), "all 20", after["200"] / 20, at_least(1))


def long_run(requests: int = 100_000, most_seconds: float = 240) -> Iterator[Row]:
    """The caches are small, so that they are full well before halfway."""
    with _deployed(max_cache_bytes=16 << 20) as site:
        sizes, outcomes = [], Counter[str]()
        for half in (range(requests // 2), range(requests // 2, requests)):
            outcomes += site.ask_all(map(_mixed, _for_at_most(most_seconds / 2, half)), clients=6)
            sizes.append(site.resident_bytes())
    served, (halfway, at_end) = outcomes["200"], sizes
    work = "Mixed requests served, most with a new grammar"
    yield Row(work, f"{served:,}", f"planned: {requests:,}", served / requests, at_least(1))
    yield from _memory_rows("after them", halfway, at_end, most_growth=1.05)


def _memory_rows(when: str, halfway: Sizes, at_end: Sizes, *, most_growth: float) -> Iterator[Row]:
    """A leak in one process would hide in the sum, so the one that grew the most has a row of its own."""
    assert halfway.keys() == at_end.keys(), "A worker was replaced."
    worst = max(at_end, key=lambda process: at_end[process] / halfway[process])
    for work, before, after in (
        (f"All processes' memory {when}", sum(halfway.values()), sum(at_end.values())),
        ("The process that grew the most", halfway[worst], at_end[worst]),
    ):
        yield Row(work, megabytes(after), f"halfway: {megabytes(before)}", after / before, at_most(most_growth))


@dataclass
class _Site:
    port: int
    replicas: list[Server]
    _local: threading.local = field(default_factory=threading.local)

    def ask(self, call: Call) -> str:
        """Through `http.client`, as httpx would take more of the CPU than the service does."""
        if not hasattr(self._local, "connection"):
            self._local.connection = HTTPConnection("127.0.0.1", self.port, timeout=90)
        self._local.connection.request("POST" if call[1] else "GET", *call)
        answer = self._local.connection.getresponse()
        answer.read()
        return REFUSED if answer.status == 429 and answer.headers["Retry-After"] else str(answer.status)

    def ask_all(self, calls: Iterable[Call], *, clients: int) -> Counter[str]:
        free = threading.Semaphore(clients)
        with ThreadPoolExecutor(clients) as threads:
            asked = []
            for call in calls:
                free.acquire()
                asked.append(threads.submit(self.ask, call))
                asked[-1].add_done_callback(lambda _: free.release())
        return Counter(one.result() for one in asked)

    @contextmanager
    def kept_busy(self, call_of: Callable[[int], Call], *, clients: int) -> Iterator[Counter[str]]:
        outcomes, numbers, is_over = Counter[str](), count(), threading.Event()

        def keep_asking() -> None:
            while not is_over.is_set():
                outcome = self.ask(call_of(next(numbers)))
                outcomes[outcome] += 1
                is_over.wait(1 if outcome == REFUSED else 0)

        with ThreadPoolExecutor(clients) as threads:
            for _ in range(clients):
                threads.submit(keep_asking)
            try:
                yield outcomes
            finally:
                is_over.set()

    def resident_bytes(self) -> Sizes:
        return {one.pid: one.memory_info().rss for it in self.replicas for one in (it.process, *it.process.children())}


@contextmanager
def _deployed(**settings: object) -> Iterator[_Site]:
    if not NGINX:
        raise Unavailable("nginx is not installed.")
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(workers=1, **settings) as one,
        serving(workers=1, **settings) as two,
        proxying([replica.client.base_url.port for replica in (one, two)], Path(folder)) as proxy,
    ):
        yield _Site(proxy.port, [one, two])


def _p95_of_new_quests(site: _Site, numbers: range) -> float:
    seconds = []
    for number in numbers:
        started = time.perf_counter()
        assert site.ask(("/v1/quests", _new_grammar(number))) == "200"
        seconds.append(time.perf_counter() - started)
    return quantiles(seconds, n=20)[-1]


def _for_at_most(seconds: float, numbers: range) -> Iterator[int]:
    stop_at = time.monotonic() + seconds
    return takewhile(lambda _: time.monotonic() < stop_at, numbers)


def _new_grammar(number: int) -> str:
    return f'quest -> giver "wants {number}" foe\ngiver -> abbot | smith\nfoe -> wolves | thieves'


def _search(number: int) -> Call:
    fields = {"problem": "maze", "maximize": "path", "max_evaluations": 20_000, "seed": number}
    return "/v1/levels/search", json.dumps(fields)


def _mixed(number: int) -> Call:
    place = number % 200
    if place == 0:
        return _costly(number // 200)
    if place % 20 == 1:
        return "/v1/quests", json.dumps({"origin": [f"#who.a# counts {number}"], "who": ["owl", "fox"]})
    if place % 20 == 2:
        return "/v1/trees", f"angle: {10 + number / 10_000}\niterations: 3\nX -> F[+X]-X"
    if place % 20 == 3:
        return "/v1/grammars/check", _new_grammar(number) + '\nbroken -> "' * (place % 40 == 3)
    if place % 4 == 0:
        return f"/v1/quests/village?params.level={1 + number // 4 % 20}&key={number}", None
    return "/v1/quests", _new_grammar(number)


def _costly(number: int) -> Call:
    maze = {"problem": "maze", "seed": number}
    calls: list[Call] = [
        ("/v1/roads?format=geojson&lonlat=[0,50]", f"axiom: F({100 + number / 100})+F(90)+F(80)"),
        ("/v1/roads", json.dumps({"library": "grid", "size": [300, 300], "seed": number})),
        (f"/v1/trees/bush?seed={number}&format=glb", None),
        ("/v1/terrain?format=glb", hill()),
        ("/v1/levels/evolve", json.dumps(maze | {"maximize": f"path + {number}", "population": 10, "generations": 2})),
        (
            "/v1/levels/playtest",
            json.dumps({"problem": "dungeon", "dna": "@.K/.#X/..$", "episodes": 5, "seed": number}),
        ),
    ]
    return calls[number % len(calls)]


BENCHMARKS = [quests_among_searches, overload, long_run]
