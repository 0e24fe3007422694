"""Slow or many large bodies and answers take a bounded room in the front process, and give it back."""

import json
import socket
from contextlib import contextmanager
from http.client import HTTPResponse, IncompleteRead

import pytest

from tests.support.server import problem, wait_until
from tests.support.watched import watched

BODY = b"a -> x\n# " + b"." * 400_000
LARGE = "/v1/quests?count=400&format=text&seed=1", b'a -> "' + b"x" * 50_000 + b'"'
LARGE_BYTES = 400 * 50_001


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    limits = {"max_incoming_bytes": 500_000, "max_outgoing_bytes": LARGE_BYTES + 1}
    with watched(tmp_path_factory.mktemp("cramped"), until="/v1/quests/names", **limits) as server:
        yield server


@pytest.fixture(scope="module")
def impatient(tmp_path_factory):
    with watched(tmp_path_factory.mktemp("impatient"), until="/v1/quests/names", max_transfer_seconds=1) as server:
        yield server


@contextmanager
def posting(server, path, body, but_for=0):
    """Sends all but some bytes of a request, and reads nothing."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=120) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        connection.sendall(head.encode() + body[: len(body) - but_for])
        yield connection


def answer_on(connection):
    answer = HTTPResponse(connection)
    answer.begin()
    return answer


def wait_until_holding(server, size):
    wait_until(lambda: server.metric("held_bytes") == size)


def test_while_one_large_body_trickles_in_another_is_429_and_a_small_one_is_served(cramped):
    with posting(cramped, "/v1/quests", BODY, but_for=1) as slow:
        wait_until_holding(cramped, len(BODY) - 1)
        refused = cramped.client.post("/v1/quests", content=BODY)
        assert problem(refused, 429, "queue-full")["setting"] == "BOCAGE_MAX_INCOMING_BYTES"
        assert refused.headers["retry-after"]
        assert cramped.client.post("/v1/quests", content="a -> y").is_success
        slow.sendall(BODY[-1:])
        assert answer_on(slow).status == 200
    wait_until_holding(cramped, 0)


def test_a_client_that_leaves_gives_its_room_back_and_a_body_alone_may_take_it_all(cramped):
    with posting(cramped, "/v1/quests", BODY, but_for=1):
        wait_until_holding(cramped, len(BODY) - 1)
    wait_until_holding(cramped, 0)
    assert cramped.client.post("/v1/quests", content=BODY + b"." * 200_000).is_success


def test_while_one_large_answer_lies_unread_another_is_429_and_the_first_comes_whole(cramped):
    with posting(cramped, *LARGE) as slow:
        wait_until_holding(cramped, LARGE_BYTES)
        refused = cramped.client.post(LARGE[0], content=LARGE[1])
        assert problem(refused, 429, "queue-full")["setting"] == "BOCAGE_MAX_OUTGOING_BYTES"
        assert cramped.client.get("/v1/quests/names").is_success
        assert answer_on(slow).read() == (b"x" * 50_000 + b"\n") * 400
    wait_until_holding(cramped, 0)


def test_a_body_that_never_ends_is_408(impatient):
    with posting(impatient, "/v1/quests", BODY, but_for=1) as stalled:
        answer = answer_on(stalled)
        assert (answer.status, json.load(answer)["setting"]) == (408, "BOCAGE_MAX_TRANSFER_SECONDS")
    wait_until_holding(impatient, 0)


def test_an_answer_that_is_never_read_is_dropped_and_is_seen_to_be_cut_short(impatient):
    with posting(impatient, *LARGE) as stalled:
        answer = answer_on(stalled)
        wait_until_holding(impatient, 0)
        with pytest.raises(IncompleteRead):
            answer.read()
