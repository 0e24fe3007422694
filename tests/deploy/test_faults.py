"""Workers die, replicas stop and queues fill, behind nginx."""

import json
import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.server import problem, wait_until
from tests.support.traffic import mixed_requests, steady_load
from tests.support.watched import frozen, sent

pytestmark = pytest.mark.deploy

JOB = "/v1/levels/evolve", json.dumps({"problem": "maze", "seed": 1})


def wait_for_more(answers, more=40):
    wanted = len(answers) + more
    wait_until(lambda: len(answers) >= wanted, 300)


def total(replicas, name, **labels):
    return sum(replica.metric(name, **labels) for replica in replicas)


@pytest.mark.parametrize("lane", ["text", "heavy"])
def test_under_load_killing_a_worker_fails_one_request_at_most(proxy, replicas, lane):
    exits = total(replicas, "worker_exits_total")
    with steady_load(proxy.client) as answers:
        wait_for_more(answers)
        replicas[0].worker(lane).kill()
        wait_for_more(answers)
    failed = [answer for answer in answers if not answer.is_success]
    assert len(failed) <= 1
    assert all(problem(answer, 503, "worker-died") for answer in failed)
    assert total(replicas, "worker_exits_total") == exits + 1


def test_under_load_stopping_a_replica_fails_no_request(proxy, replicas):
    with steady_load(proxy.client) as answers:
        wait_for_more(answers)
        os.killpg(replicas[0].process.pid, signal.SIGTERM)
        assert replicas[0].process.wait(90) == 0
        wait_for_more(answers)
    assert {answer.status_code for answer in answers} == {200}


@pytest.fixture
def held_job(proxy, replicas):
    """A POST that is under way, the replica that has it, and the other."""
    with ExitStack() as stack:
        workers = {replica: stack.enter_context(frozen(replica.worker("heavy"))) for replica in replicas}
        connection = stack.enter_context(sent(proxy.port, *JOB))
        wait_until(lambda: total(replicas, "workers_busy") == 1)
        other, holder = sorted(replicas, key=lambda replica: replica.metric("workers_busy"))
        workers[other].resume()
        yield connection, holder, other


def test_a_post_whose_replica_is_killed_is_answered_by_the_other(held_job):
    connection, holder, other = held_job
    os.killpg(holder.process.pid, signal.SIGKILL)
    holder.process.wait()
    assert connection.getresponse().read() == other.client.post(JOB[0], content=JOB[1]).content


def test_a_request_whose_worker_dies_goes_to_no_other_replica(held_job):
    connection, holder, other = held_job
    served = other.metric("request_duration_seconds_count", route=JOB[0])
    holder.worker("heavy").kill()
    assert json.load(connection.getresponse())["type"] == "urn:bocage:worker-died"
    assert other.metric("request_duration_seconds_count", route=JOB[0]) == served


def test_at_ten_times_its_room_every_answer_is_200_or_429_and_then_it_recovers(proxy, replicas):
    room = len(replicas) * (1 + proxy.client.get("/v1/limits").json()["max_queue"])
    refused = total(replicas, "refusals_total", problem="queue-full")
    with ExitStack() as stack:
        workers = [stack.enter_context(frozen(replica.worker("heavy"))) for replica in replicas]
        connections = [stack.enter_context(sent(proxy.port, *JOB)) for _ in range(10 * room)]
        wait_until(lambda: total(replicas, "refusals_total", problem="queue-full") == refused + 9 * room)
        assert proxy.client.post("/v1/quests", content="a -> still | served").is_success
        for worker in workers:
            worker.resume()
        answers = [connection.getresponse() for connection in connections]
    outcomes = Counter((answer.status, answer.headers["retry-after"]) for answer in answers)
    assert outcomes == {(200, None): room, (429, "1"): 9 * room}
    assert all(proxy.client.request(**request).is_success for request in mixed_requests(1))


def test_a_mixed_flood_gets_only_200_and_429_and_costs_no_worker(proxy, replicas):
    exits = total(replicas, "worker_exits_total")
    requests = [request for seed in range(60) for request in mixed_requests(seed)]
    with ThreadPoolExecutor(90) as threads:
        answers = list(threads.map(lambda request: proxy.client.request(**request), requests))
    assert {(one.status_code, one.headers.get("retry-after")) for one in answers} <= {(200, None), (429, "1")}
    assert (total(replicas, "worker_exits_total"), total(replicas, "queue_jobs")) == (exits, 0)
