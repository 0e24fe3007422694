"""Where a job runs never shows in its answer."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.table import BATCHES, QUESTS
from bocage.runtime import inline

GRAMMAR = """let level = 1 in 1..9
distinct: foe
quest -> giver "fears" foe foe "and pays" reward
giver -> beggar {purse: 1} | smith {purse: 20} | queen {purse: 900}
reward -> bread {value: 1} | boots {value: 15} | land {value: 800}
foe -> rat | wolf | bandit : level
pair giver with reward where reward.value <= giver.purse
"""


@pytest.fixture
def runner(monkeypatch):
    monkeypatch.setattr(inline, "_MOST_SECONDS", 60)
    runner = inline.InlineRunner(bocage.Limits(), lambda: True)
    runner.warm_up([order_for(grammar=GRAMMAR).grammar]).result()
    yield runner
    runner.stop()


def order_for(**fields):
    return prepare(bocage.QuestsRequest(**fields))


@pytest.mark.parametrize(
    "fields",
    [{}, {"format": "text"}, {"format": "jsonl", "tree": True}, {"mode": "unique"}, {"pin": {"reward": "land"}}],
    ids=str,
)
def test_inline_and_in_a_worker_give_the_same_bytes(client, runner, fields):
    for seed in range(5):
        request = {"grammar": GRAMMAR, "seed": seed, "count": 10, "params": {"level": 1 + seed}} | fields
        # A request with limits of its own always goes to a worker.
        from_worker = client.post("/v1/quests", json=request | {"limits": {"max_count": 10}})
        assert runner.attempt(QUESTS, order_for(**request)).body == from_worker.content


@pytest.mark.parametrize(
    "fields",
    [{"grammar": "never -> seen before"}, {"count": 5000}, {"max_steps": 50_000}, {"limits": {"max_count": 10}}],
    ids=str,
)
def test_a_job_that_is_not_small_or_not_compiled_is_left_to_a_worker(runner, fields):
    assert runner.attempt(QUESTS, order_for(**{"grammar": GRAMMAR} | fields)) is None


def test_a_job_that_is_called_off_leaves_no_trace_in_the_next_answer(runner, monkeypatch, client):
    request = {"grammar": GRAMMAR, "seed": 1, "count": 100, "params": {"level": 9}}
    monkeypatch.setattr(inline, "_MOST_SECONDS", 0)
    assert runner.attempt(QUESTS, order_for(**request)) is None
    monkeypatch.setattr(inline, "_MOST_SECONDS", 60)
    assert runner.attempt(QUESTS, order_for(**request)).body == client.post("/v1/quests", json=request).content


@pytest.mark.parametrize(("are_compiled", "seconds_apart", "loads"), [(True, 0, 1), (True, 1, 0), (False, 0, 0)])
def test_only_a_busy_process_loads_the_kernel_and_never_compiles_it(monkeypatch, are_compiled, seconds_apart, loads):
    warmed, idle, ticks = [], 0, count()
    monkeypatch.setattr(inline, "_SAMPLE", 5)
    monkeypatch.setattr(inline, "perf_counter", lambda: idle + next(ticks) / 1e6)
    runner = inline.InlineRunner(bocage.Limits(), lambda: are_compiled)
    runner.warm_up([order_for(grammar=GRAMMAR).grammar]).result()
    monkeypatch.setattr(inline, "warm_up", warmed.extend)
    for seed in range(20):
        idle += seconds_apart
        assert runner.attempt(QUESTS, order_for(grammar=GRAMMAR, seed=seed))
    runner.warm_up([]).result()
    runner.stop()
    assert warmed.count(BATCHES) == loads


def test_a_get_too_large_to_run_inline_is_answered_by_a_worker(client):
    many = client.get("/v1/quests/names?seed=4&count=20000&format=text").raise_for_status().text.splitlines()
    assert len(many) == 20_000
    assert many[-1] == client.get("/v1/quests/names?seed=4&offset=19999").json()["quests"][0]["text"]


def test_the_same_request_gives_the_same_bytes_in_any_order_and_under_load(client):
    def ask(seed):
        return seed, client.post(f"/v1/quests?seed={seed}&count=20", content=GRAMMAR).raise_for_status().content

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(ask, [*range(10)] * 8))) == 10
