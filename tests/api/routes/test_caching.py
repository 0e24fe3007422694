"""ETags, and a grammar's hash."""

import pytest

from tests.support.server import problem

URL = "/v1/quests/names?seed=7"


@pytest.mark.parametrize("spelling", ["{}", "W/{}", '"other", {}', "*"])
def test_a_matching_etag_gets_304_with_the_same_caching_headers(client, spelling):
    first = client.get(URL)
    again = client.get(URL, headers={"if-none-match": spelling.format(first.headers["etag"])})
    assert (again.status_code, again.content) == (304, b"")
    assert (first.headers["cache-control"], first.headers["vary"]) == ("public, max-age=60", "Accept")
    assert all(again.headers[name] == first.headers[name] for name in ("etag", "cache-control", "vary"))


def test_another_request_has_another_etag(client):
    answers = [client.get(URL + more) for more in ("", "0", "&count=2", "&key=a", "&offset=1", "&tree=true")]
    answers.append(client.get(URL, headers={"accept": "text/plain"}))
    assert len({answer.headers["etag"] for answer in answers}) == len(answers)
    assert client.get(URL, headers={"if-none-match": answers[1].headers["etag"]}).content == answers[0].content


def test_an_answer_with_a_drawn_seed_is_not_cacheable(client):
    answer = client.get("/v1/quests/names", headers={"if-none-match": "*"})
    assert (answer.status_code, answer.headers["cache-control"]) == (200, "no-store")
    assert "etag" not in answer.headers


def test_head_gives_the_headers_of_get(client):
    head, get = client.head(URL), client.get(URL)
    assert (head.status_code, head.content) == (200, b"")
    assert all(head.headers[name] == get.headers[name] for name in ("etag", "content-length", "content-type"))


def test_naming_the_hash_makes_an_answer_last_longer(client):
    first = client.get(URL)
    pinned = client.get(f"{URL}&grammar_sha256={first.json()['grammar_sha256'].upper()}")
    assert pinned.content == first.content
    assert pinned.headers["cache-control"] == "public, max-age=86400"


def test_a_changed_grammar_is_409_with_its_new_hash(client):
    old, new = (client.post("/v1/quests", content=text).json()["grammar_sha256"] for text in ("a -> x", "a -> y"))
    answer = client.post(f"/v1/quests?grammar_sha256={old}", content="a -> y")
    assert problem(answer, 409, "grammar-changed")["grammar_sha256"] == new
