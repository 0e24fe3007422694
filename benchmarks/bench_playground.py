"""The playground: from the end of the typing pause to the new picture, beside the request that makes the picture.

Chromium draws without a graphics card here, which is the slowest way that a user can see a tree.
"""

import time
from collections.abc import Iterator
from itertools import count
from typing import Any

from benchmarks.harness import Row, Server, Unavailable, at_most, duration, serving
from tests.playground.driver import Playground, chromium, chromium_path

GRAMMARS = {"quests": "village", "trees": "oak", "roads": "grid"}
ALLOWANCE = 0.1
REPEATS = 7

# The page measures each refresh itself. This adds the frame in which the browser lays the result out and paints it.
_EDIT = """(box, comment) => new Promise((resolve) => {
  new PerformanceObserver((found, observer) => {
    observer.disconnect();
    const [{ startTime }] = found.getEntriesByName("refresh");
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - startTime) / 1000)));
  }).observe({ type: "measure" });
  box.setRangeText(comment, box.value.length, box.value.length);
  box.dispatchEvent(new Event("input"));
})"""

_edits = count()


def typing() -> Iterator[Row]:
    if not chromium_path():
        raise Unavailable("Chromium is not installed.")
    with serving(workers=1) as server, chromium() as browser:
        for tab, name in GRAMMARS.items():
            playground = Playground(browser, f"{server.url}/")
            page, alone = _best_times(playground, server, tab, name)
            playground.close()
            peer = f"twice {duration(alone)}, plus {duration(ALLOWANCE)}"
            yield Row(f"An edit of `{name}`", duration(page), peer, page / (2 * alone + ALLOWANCE), at_most(1))


def _best_times(playground: Playground, server: Server, tab: str, name: str) -> tuple[float, float]:
    """The page and the bare request take turns. Each has a grammar that the service has not seen."""
    with playground.page.expect_request(f"**/v1/{tab}") as sent:
        playground.open_with(tab, name=name, source=server.client.get(f"/v1/grammars/{name}").json()["source"], seed=7)
    request = sent.value.post_data_json
    rounds = []
    for _ in range(REPEATS):
        page = playground.editor.evaluate(_EDIT, _comment())
        playground.page.wait_for_timeout(1500)  # For the figures that a tab fetches after its picture.
        rounds.append((page, _request_time(server, tab, request | {"grammar": request["grammar"] + _comment()})))
    pages, requests = zip(*rounds, strict=True)
    return min(pages), min(requests)


def _request_time(server: Server, tab: str, request: dict[str, Any]) -> float:
    started = time.perf_counter()
    server.client.post(f"/v1/{tab}", json=request).raise_for_status()
    return time.perf_counter() - started


def _comment() -> str:
    return f"\n# Edit {next(_edits)}."


BENCHMARKS = [typing]
