"""Replicas share nothing, and any of them can answer anything."""

import pytest

from scripts.tour import tour
from tests.support.traffic import mixed_requests

pytestmark = pytest.mark.deploy


def answers_of(client):
    return [client.request(**one).raise_for_status().content for seed in range(3) for one in mixed_requests(seed)]


def test_the_same_request_gives_the_same_bytes_from_either_replica_and_after_a_restart(proxy, replicas):
    one, two = replicas
    expected = answers_of(one.client)
    assert answers_of(two.client) == answers_of(proxy.client) == expected
    one.process.terminate()
    assert one.process.wait(90) == 0
    one.start()
    one.wait_for()
    assert answers_of(one.client) == expected


@pytest.mark.parametrize(
    ("route", "budget", "half"), [("evolve", "generations", 7), ("search", "max_evaluations", 640)]
)
def test_a_search_begun_on_one_replica_ends_on_the_other(proxy, replicas, route, budget, half):
    def run(client, **more):
        fields = {"problem": "maze", "maximize": "path", "seed": 1} | more
        return client.post(f"/v1/levels/{route}", json=fields).raise_for_status().json() | {"history": []}

    begun = run(replicas[0].client, **{budget: half})
    ended = run(replicas[1].client, state=begun["state"], **{budget: half})
    assert begun != ended == run(proxy.client, **{budget: 2 * half})


def test_every_generator_answers_through_the_proxy_and_both_replicas_take_part(proxy, replicas):
    def served():
        return [replica.metric("request_duration_seconds_count", method="POST") for replica in replicas]

    before = served()
    calls = tour(proxy.client)
    shares = [after - earlier for after, earlier in zip(served(), before, strict=True)]
    assert sum(shares) == calls and min(shares) > 0
