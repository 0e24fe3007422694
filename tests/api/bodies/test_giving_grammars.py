"""The ways to give a grammar and its fields, and to ask for a format."""

import gzip
import json
import zlib

import pytest

import bocage
from bocage.api.bodies.negotiation import accepted_format
from bocage.jobs.table import JOBS
from tests.support.server import problem

GRAMMAR = """let level = 1 in 1..20
errand -> "Take {some} {what} to café {level}."
some -> 2..99
what -> eggs | nails | figs
"""
GZIP = {"content-encoding": "gzip"}
TRACERY = {"origin": ["#colour# #colour# #colour#"], "colour": ["red", "teal", "ochre", "grey"]}


def texts(answer):
    assert answer.status_code == 200, answer.text
    return [quest["text"] for quest in answer.json()["quests"]]


def test_a_file_a_form_json_and_a_library_name_give_the_same_bytes(client):
    source, fields = client.get("/v1/grammars/names").json()["source"], {"seed": 7, "count": 5, "key": "día"}
    saved = source.encode()
    answers = [
        client.get("/v1/quests/names", params=fields),
        client.post("/v1/quests", params=fields, content=source),
        client.post("/v1/quests", params=fields, files={"grammar": ("names.grammar", source)}),
        client.post("/v1/quests", data=fields, files={"grammar": (None, source)}),
        client.post("/v1/quests", data={"grammar": source, **fields}),
        client.post("/v1/quests", data={"library": "names", **fields}),
        client.post(
            "/v1/quests", params=fields, content=gzip.compress(saved[:99]) + gzip.compress(saved[99:]), headers=GZIP
        ),
        client.post("/v1/quests", params=fields, content=zlib.compress(saved), headers={"content-encoding": "deflate"}),
        client.post("/v1/quests", json={"grammar": source, **fields}),
        client.post("/v1/quests", json={"library": "names", **fields}),
        client.post("/v1/quests", params={"library": "names", **fields}),
    ]
    assert len({answer.content for answer in answers}) == 1
    assert answers[0].json() == bocage.generate_quests(bocage.QuestsRequest(library="names", **fields))


@pytest.mark.parametrize("content_type", ["application/json", "text/plain", "application/x-www-form-urlencoded"])
def test_a_body_is_known_by_what_it_holds_and_not_by_its_content_type(client, content_type):
    headers = {"content-type": content_type}
    assert texts(client.post("/v1/quests", content='{"grammar": "a -> yes"}', headers=headers)) == ["yes"]
    assert texts(client.post("/v1/quests", content='a -> "1+1=2 & 5%"', headers=headers)) == ["1+1=2 & 5%"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "windows-1252"])
def test_a_file_reads_the_same_however_it_was_saved_and_sent(client, encoding):
    clean = "a -> “Señor’s café”\nb -> more\n"
    saved = clean.replace("\n", "\r\n").encode(encoding)
    expected = client.post("/v1/quests?seed=1", content=clean)
    assert texts(expected) == ["Señor’s café"]
    for body in ({"content": saved}, {"files": {"grammar": ("a", saved)}}, {"files": {"grammar": (None, saved)}}):
        assert client.post("/v1/quests?seed=1", **body).content == expected.content


def test_a_declared_charset_is_used(client):
    saved, declared = "q -> меч".encode("cp1251"), "text/plain; charset=windows-1251"
    assert texts(client.post("/v1/quests", content=saved, headers={"content-type": declared})) == ["меч"]
    assert texts(client.post("/v1/quests", files={"grammar": ("a", saved, declared)})) == ["меч"]
    for charset, words in (("utf-8", "Line 1 is not valid"), ("punycode", "not a known charset")):
        answer = client.post("/v1/quests", content=saved, headers={"content-type": f"text/plain; charset={charset}"})
        assert words in problem(answer, 400, "unreadable-body")["detail"]


def test_what_curl_labels_a_form_is_one_only_if_it_names_fields(client):
    def post(body):
        return client.post("/v1/quests", content=body, headers={"content-type": "application/x-www-form-urlencoded"})

    assert texts(post("grammar=a -> yes&count=2")) == ["yes", "yes"]
    assert texts(post("start=b\na -> no\nb -> yes")) == ["yes"]
    assert "`seed`" in problem(post("sead=1&library=names"), 422, "invalid-field")["detail"]
    assert "--data-urlencode" in problem(post("grammar=a -> 1+1"), 400, "unreadable-body")["detail"]


def test_a_large_request_gives_what_the_function_gives(client):
    fields = {"grammar": "a -> place\nplace -> here", "rules": {"place": [f"Mill {n}" for n in range(5000)]}, "seed": 2}
    assert client.post("/v1/quests", json=fields).json() == bocage.generate_quests(bocage.QuestsRequest(**fields))


def test_a_tracery_file_runs_bare_as_text_and_as_an_object(client):
    url = "/v1/quests?seed=3&count=8"
    bare = texts(client.post(url, json=TRACERY))
    assert len(set(bare)) > 1
    assert texts(client.post(url, json={"grammar": TRACERY})) == bare
    assert texts(client.post(url, json={"grammar": json.dumps(TRACERY)})) == bare
    assert texts(client.post(url, content=f"// colours\n{json.dumps(TRACERY)[:-1]},}}")) == bare
    assert client.post("/v1/grammars/check", json=TRACERY).json()["notation"] == "tracery"


def test_a_tracery_file_with_no_origin_is_known_by_start(client):
    rules = {"tale": ["#count# #seed#"], "count": ["one"], "seed": ["acorn"]}
    assert texts(client.post("/v1/quests?start=tale", json=rules)) == ["one acorn"]
    assert texts(client.post("/v1/quests?start=b", json={"grammar": "a -> one\nb -> two"})) == ["two"]
    assert "?start=" in problem(client.post("/v1/quests", json={"tale": ["x"]}), 422, "invalid-field")["detail"]


def test_an_answer_names_its_seed_engine_and_grammar_and_keeps_timings_in_a_header(client):
    answer = client.post("/v1/quests?seed=9007199254740991", content=GRAMMAR)
    body = answer.json()
    assert body.keys() == {"quests", "next_offset", "seed", "engine", "warnings", "grammar_sha256"}
    assert (body["seed"], body["engine"], body["warnings"]) == (2**53 - 1, bocage.__version__, [])
    assert answer.headers["server-timing"].startswith("total;dur=")


def test_a_drawn_seed_is_returned_and_gives_the_same_answer_again(client):
    first, second = (client.post("/v1/quests?count=5", content=GRAMMAR) for _ in range(2))
    assert first.json()["seed"] != second.json()["seed"]
    assert client.post(f"/v1/quests?count=5&seed={first.json()['seed']}", content=GRAMMAR).content == first.content


def test_each_key_has_its_own_results(client):
    by_key = [texts(client.post(f"/v1/quests?seed=1&count=5&key={key}", content=GRAMMAR)) for key in "aba"]
    assert by_key[0] == by_key[2] != by_key[1]


def test_params_come_by_member_or_as_json(client):
    answers = [
        client.post("/v1/quests?seed=1&params.level=12", content=GRAMMAR),
        client.post('/v1/quests?seed=1&params={"level":12}', content=GRAMMAR),
        client.post("/v1/quests", json={"grammar": GRAMMAR, "seed": 1, "params": {"level": 12}}),
    ]
    assert len({answer.content for answer in answers}) == 1
    assert texts(answers[0])[0].endswith("café 12.")


def test_text_and_jsonl_hold_the_same_results_with_the_seed_in_a_header(client):
    whole, text, lines = (
        client.post(f"/v1/quests?seed=5&count=4&format={name}", content=GRAMMAR) for name in ("json", "text", "jsonl")
    )
    assert text.text.splitlines() == texts(whole)
    assert [json.loads(line) for line in lines.text.splitlines()] == whole.json()["quests"]
    for answer in (text, lines):
        assert (answer.headers["x-seed"], answer.headers["x-next-offset"]) == ("5", "4")


@pytest.mark.parametrize(
    ("accept", "query", "media_type"),
    [
        ("text/plain", "", "text/plain"),
        ("text/*", "", "text/plain"),
        ("application/x-ndjson", "", "application/x-ndjson"),
        ("text/plain", "format=json", "application/json"),
        ("application/json;q=0.5, text/plain", "", "text/plain"),
        ("text/plain;q=0.1, */*", "", "application/json"),
        ("*/*, text/plain", "", "text/plain"),
        ("application/json, text/plain, */*", "", "application/json"),
        ("text/html,application/xml;q=0.9,*/*;q=0.8", "", "application/json"),
        ("image/png", "", "application/json"),
    ],
)
def test_accept_picks_the_format_unless_format_is_given(client, accept, query, media_type):
    answer = client.get(f"/v1/quests/names?{query}", headers={"accept": accept})
    assert answer.headers["content-type"].partition(";")[0] == media_type


@pytest.mark.parametrize(
    "accept",
    [
        "application/json, text/plain, */*",
        "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2",
        "text/plain, application/json, application/*+json, */*",
        "application/json, text/javascript, */*; q=0.01",
        "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8",
    ],
    ids=["axios", "Java", "Spring", "jQuery", "a browser"],
)
@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)
def test_what_a_client_accepts_unasked_leaves_the_format_to_the_route(job, accept):
    assert accepted_format(accept, job.formats) is None


def test_warnings_can_be_read_in_any_format(client):
    grammar = "a -> " + " ".join(f"//é{number}" for number in range(90))
    listed = client.post("/v1/quests", content=grammar).json()["warnings"]
    headers = client.post("/v1/quests?format=text", content=grammar).headers
    first = json.loads(headers["x-warning-list"])
    assert first == listed[: len(first)] and len(first) > 5
    assert int(headers["x-warnings"]) == 90 and len(headers["x-warning-list"]) < 3000
