"""Bad input gets a 4xx that names the cause and the place."""

import gzip
import json

import pytest

from tests.support.server import problem

LEVELLED = 'let level = 1 in 1..20\nquest -> "Level {level}."'
DOUBLING = "\n".join(f"r{n} -> r{n + 1} r{n + 1}" for n in range(70)) + "\nr70 -> grain"
KEPT_DOUBLING = f"{DOUBLING}\nkeep: {', '.join(f'r{n}' for n in range(1, 71))}"
UNPAIRABLE = (
    "quest -> giver gift\ngiver -> beggar {rank: low}\ngift -> crown {rank: high}\npair giver with gift by rank"
)
PART = '--edge\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}'


@pytest.mark.parametrize(
    ("grammar", "slug", "place", "words"),
    [
        ('quest -> task\ntask -> "Find it', "invalid-grammar", (2, 9), "quote"),
        ("quest -> again quest", "invalid-grammar", (1, 1), "`quest` never finishes"),
        (UNPAIRABLE, "nothing-fits", (4, 1), "pair giver with gift"),
        (DOUBLING, "limit-exceeded", (1, 1), "max_steps"),
        ('include "namez"\nquest -> go', "invalid-grammar", (1, 1), "namez"),
    ],
    ids=["syntax", "endless", "pairing", "doubling", "include"],
)
def test_a_bad_grammar_is_422_and_check_reports_the_same_with_200(client, grammar, slug, place, words):
    body = problem(client.post("/v1/quests", content=grammar), 422, slug)
    first = body["diagnostics"][0]
    assert first.keys() - {"remedy"} == {"severity", "code", "message", "line", "column", "hint"}
    assert (first["line"], first["column"]) == place
    assert words in body["detail"]
    checked = client.post("/v1/grammars/check", content=grammar)
    assert (checked.status_code, checked.json()["valid"]) == (200, False)
    assert first["code"] in [found["code"] for found in checked.json()["diagnostics"]]


@pytest.mark.parametrize(
    ("query", "grammar", "limit", "value"),
    [
        ("count=100001", LEVELLED, "max_count", 100_000),
        ("max_steps=100001", LEVELLED, "max_steps", 100_000),
        ("count=3&limits.max_count=2", LEVELLED, "max_count", 2),
        ("limits.max_output_bytes=50", LEVELLED, "max_output_bytes", 50),
        ("", KEPT_DOUBLING, "max_text", 1_000_000),
        ("", "a -> " + "é" * 600_000, "max_grammar_bytes", 1 << 20),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_limit_is_named_with_its_value_and_its_setting(client, query, grammar, limit, value):
    body = problem(client.post(f"/v1/quests?{query}", content=grammar), 422, "limit-exceeded")
    assert (body["limit"], body["value"], body["setting"]) == (limit, value, f"BOCAGE_{limit.upper()}")
    assert body["setting"] in body["detail"]


@pytest.mark.parametrize("path", ["/v1/quests", "/v1/grammars/check"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_huge_body_is_413(client, path, chunked):
    most = client.get("/v1/limits").json()["max_body_bytes"]
    chunks = [b"x" * (most // 4)] * 4 + [b"x"]
    body = problem(client.post(path, content=iter(chunks) if chunked else b"".join(chunks)), 413, "body-too-large")
    assert (body["limit"], body["value"]) == ("max_body_bytes", most)


def test_a_request_can_lower_the_limit_on_its_own_body(client):
    assert (
        problem(client.post("/v1/quests?limits.max_body_bytes=9", content=LEVELLED), 413, "body-too-large")["value"]
        == 9
    )


@pytest.mark.parametrize(
    ("query", "field", "words"),
    [
        ("sede=1", "sede", "Did you mean `seed`?"),
        ("seed=-1", "seed", "greater than or equal to 0"),
        ("seed=9007199254740992", "seed", "9007199254740991"),
        ("seed=NaN", "seed", "integer"),
        ("seed=1&seed=2", "seed", "twice"),
        ("count=0", "count", "1"),
        ("format=xml", "format", "'jsonl'"),
        ("params.levle=2", "params.levle", "Did you mean `level`?"),
        ("params.level=21", "params.level", "from 1 to 20"),
        ("params.level=NaN", "params.level", "finite"),
        ("params.level=1e999", "params.level", "finite"),
        ("pin={", "pin", "JSON"),
        ("start=qest", "start", "`quest`"),
        ("library=names", "library", "not both"),
        ("grammar_sha256=abc", "grammar_sha256", "pattern"),
        ("limits.max_count=100001", "limits.max_count", "only lower"),
        ("limits.max_cout=1", "limits.max_cout", "Did you mean `max_count`?"),
    ],
)
def test_a_bad_field_is_named(client, query, field, words):
    [error] = problem(client.post(f"/v1/quests?{query}", content=LEVELLED), 422, "invalid-field")["errors"]
    assert error["field"] == field
    assert words in error["message"]


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("NaN", "`NaN` is not a finite number"),
        ("-Infinity", "not a finite number"),
        ("1e999", "`1e999` is not a finite number"),
        ('"\\ud800"', "surrogate"),
        ("1,", "trailing comma"),
        pytest.param("[" * 5000 + "]" * 5000, "depth", id="deep"),
    ],
)
def test_json_that_cannot_be_read_is_400_with_its_line(client, value, words):
    answer = client.post("/v1/quests", content=f'{{"grammar": "a -> x",\n"params": {{"level": {value}}}}}')
    detail = problem(answer, 400, "unreadable-body")["detail"]
    assert "line 2, column" in detail
    assert words in detail


@pytest.mark.parametrize("field", ["grammar", "params", "pin", "rules", "limits", "exclude", "seed"])
def test_deep_json_that_can_be_read_is_422(client, field):
    deep = '{"a":' * 900 + "1" + "}" * 900
    [error] = problem(client.post("/v1/quests", content=f'{{"{field}": {deep}}}'), 422, "invalid-field")["errors"]
    assert error["field"].startswith(field)


@pytest.mark.parametrize(
    "fields", [{"exclude": [1] * 9}, {"pin": {"a": [], "b": []}}, {"rules": {"a": [{}, {}], "b": [{}]}}], ids=str
)
def test_only_the_first_bad_item_of_a_collection_is_described(client, fields):
    assert len(problem(client.post("/v1/quests", json=fields), 422, "invalid-field")["errors"]) == 1


def test_no_value_in_any_field_is_a_server_error(client):
    values = [None, True, -1, 1.5, 1e308, 2**64 - 1, "", "\0", "💥" * 99, [], [[]], {}, {"": None}, {"quest": [{}]}]
    fields = client.get("/openapi.json").json()["components"]["schemas"]["QuestsRequest"]["properties"]
    for field in fields:
        for value in values:
            in_body = client.post("/v1/quests", json={"grammar": LEVELLED, field: value})
            in_query = client.get("/v1/quests/names", params={field: json.dumps(value)})
            assert {in_body.status_code, in_query.status_code} <= {200, 404, 422}, (field, value)


@pytest.mark.parametrize(
    ("options", "body", "words"),
    [
        ("", PART.format("grammar", "a -> x"), "no `boundary`"),
        ("; boundary=edge", "a -> x", "not laid out in parts"),
        ("; boundary=edge", PART.format("grammar", "a -> x | y"), "ends before"),
        ("; boundary=edge", PART.format("grammar", "a -> x\r\n") + PART.format("seed", "12"), "ends before"),
        ("; boundary=edge", "--edge\r\nContent-Type: text/plain\r\n\r\na -> x\r\n--edge--\r\n", "part 1 has no name"),
        pytest.param("; boundary=edge", PART.format("key", "\r\n") * 1001, "1,000 parts", id="many"),
    ],
)
def test_a_broken_form_is_400_and_is_never_half_read(client, options, body, words):
    answer = client.post("/v1/quests", content=body, headers={"content-type": f"multipart/form-data{options}"})
    assert words in problem(answer, 400, "unreadable-body")["detail"]


def test_a_body_that_is_not_text_is_400(client):
    assert "binary" in problem(client.post("/v1/quests", content=b"PK\3\4\0\0"), 400, "unreadable-body")["detail"]


@pytest.mark.parametrize(
    ("coding", "body", "words"),
    [
        ("br", b"a -> x", "Use gzip"),
        ("gzip", b"a -> x", "not compressed"),
        ("gzip", gzip.compress(b"a", mtime=0)[:-4], "short"),
    ],
)
def test_a_body_that_cannot_be_inflated_is_400(client, coding, body, words):
    answer = client.post("/v1/quests", content=body, headers={"content-encoding": coding})
    assert words in problem(answer, 400, "unreadable-body")["detail"]


def test_a_compressed_body_is_held_to_the_limit_as_it_inflates(client):
    answer = client.post("/v1/quests", content=gzip.compress(b" " * (20 << 20)), headers={"content-encoding": "gzip"})
    assert problem(answer, 413, "body-too-large")["limit"] == "max_body_bytes"


def test_only_pictures_may_pass_the_limit_on_other_bodies(client):
    large = b" " * (5 << 20)
    for body in (
        {"content": b"axiom: A" + large},
        {"content": b'{"library": "grid"' + large + b"}"},
        {"content": b'{"terrain": {"heightmap": ""}, "water": [' + b"[]," * (2 << 20) + b"[]]}"},
        {"files": {"grammar": large}},
    ):
        assert problem(client.post("/v1/roads", **body), 413, "body-too-large")["limit"] == "max_body_bytes"
    problem(client.post("/v1/terrain", content=b"\x89PNG" + large), 422, "invalid-field")
    lowered = client.post("/v1/terrain?limits.max_image_bytes=9", content=b"\x89PNG" * 3)
    assert problem(lowered, 413, "body-too-large")["limit"] == "max_image_bytes"


def test_a_lone_surrogate_in_the_query_is_422(client):
    assert "UTF-8" in problem(client.get("/v1/quests/names?key=%ED%A0%80"), 422, "invalid-field")["detail"]


@pytest.mark.parametrize("body", ["", "{}"])
def test_a_request_with_no_grammar_says_how_to_give_one(client, body):
    assert "`library`" in problem(client.post("/v1/quests", content=body), 422, "invalid-field")["detail"]


@pytest.mark.parametrize(
    ("path", "nearest"),
    [("/v1/quests/namez", "`names`"), ("/v1/grammars/namez", "`names`"), ("/v1/limit", "`/v1/limits`")],
)
def test_an_unknown_name_is_404_with_the_nearest(client, path, nearest):
    assert nearest in problem(client.get(path), 404, "not-found")["detail"]


def test_a_library_name_is_never_a_path(client):
    problem(client.post("/v1/quests", json={"library": "../quests/names"}), 404, "not-found")


def test_the_wrong_method_is_405_with_the_right_one(client):
    answer = client.get("/v1/quests")
    assert "takes POST" in problem(answer, 405, "method-not-allowed")["detail"]
    assert answer.headers["allow"] == "POST"
