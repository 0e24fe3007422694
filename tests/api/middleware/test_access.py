"""API keys, and calls from other origins' pages."""

import re
from pathlib import Path

import pytest

import bocage
from tests.support.server import problem
from tests.support.watched import watched

URL = "/v1/quests/names?seed=7"
KEY, OTHER_KEY = "first-key-1234", "second.key/5678=="
KEYED, GAME = {"X-API-Key": KEY}, {"Origin": "https://game.example"}


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    settings = {"api_keys": f"{KEY}, {OTHER_KEY}", "cors_origins": "https://game.example,http://localhost:5173"}
    with watched(tmp_path_factory.mktemp("locked"), until="/healthz", **settings) as server:
        yield server


@pytest.mark.parametrize(
    "headers",
    [
        KEYED,
        {"Authorization": f"Bearer {KEY}"},
        {"Authorization": f"bearer  {OTHER_KEY}"},
        {"Authorization": "Basic Zm9yOnByb3h5"} | KEYED,
    ],
    ids=str,
)
def test_any_key_in_either_header_gets_the_same_bytes_as_an_open_service_gives(locked, client, headers):
    assert locked.client.get(URL, headers=headers).raise_for_status().content == client.get(URL).content


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"X-API-Key": ""},
        {"X-API-Key": KEY[:-1]},
        {"X-API-Key": f"{KEY},{OTHER_KEY}"},
        {"X-API-Key": b"\xff\xfe"},
        {"Authorization": "Bearer"},
        {"Authorization": KEY},
        {"Authorization": f"Basic {KEY}"},
        {"If-None-Match": "*"},
    ],
    ids=str,
)
def test_anything_else_is_401(locked, headers):
    answer = locked.client.get(URL, headers=headers)
    assert "X-API-Key" in problem(answer, 401, "unauthorized")["detail"]
    assert answer.headers["www-authenticate"] == "Bearer"


def test_every_route_but_health_needs_a_key_and_the_document_says_so(locked):
    document = locked.client.get("/openapi.json").json()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            is_guarded = path not in ("/healthz", "/readyz")
            assert (locked.client.request(method, path.format(name="names")).status_code == 401) == is_guarded, path
            assert ("401" in operation["responses"]) == is_guarded
            security = operation.get("security", document["security"])
            assert security == ([{}, {"bearer": []}, {"apiKey": []}] if is_guarded else [])


@pytest.mark.parametrize("path", ["/", "/docs", "/docs/assets/swagger-ui.css"])
def test_the_pages_stay_open(locked, path):
    assert locked.client.get(path, follow_redirects=True).status_code == 200


def test_no_shared_cache_may_keep_a_keyed_answer(locked):
    first = locked.client.get(URL, headers=KEYED)
    again = locked.client.get(URL, headers=KEYED | {"If-None-Match": first.headers["etag"]})
    assert again.status_code == 304
    assert first.headers["cache-control"] == again.headers["cache-control"] == "private, max-age=60"
    assert locked.client.get("/v1/grammars", headers=KEYED).headers["cache-control"] == "private"
    assert locked.client.get("/v1/quests/names", headers=KEYED).headers["cache-control"] == "no-store"


def test_no_key_is_in_the_log_the_metrics_or_the_limits(locked):
    locked.client.get(f"/v1/quests/{KEY}?key={KEY}", headers=KEYED)
    shown = [locked.client.get(path, headers=KEYED).raise_for_status().text for path in ("/metrics", "/v1/limits")]
    assert KEY not in "".join([*shown, locked.log_path.read_text()])


def test_cors_is_off_unless_it_is_set(client):
    asking = GAME | {"Access-Control-Request-Method": "POST"}
    for answer in (client.get(URL, headers=GAME), client.options("/v1/quests", headers=asking)):
        assert not [name for name in answer.headers if name.startswith("access-control")]


def test_a_listed_origin_may_ask_with_no_key_and_then_read_answers_and_refusals(locked):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    preflight = locked.client.options("/v1/quests", headers=GAME | asking).raise_for_status()
    assert preflight.headers["access-control-allow-headers"] == "authorization"
    for answer in (preflight, locked.client.get(URL, headers=GAME | KEYED), locked.client.get(URL, headers=GAME)):
        assert answer.headers["access-control-allow-origin"] == GAME["Origin"]


@pytest.mark.parametrize("origin", [{}, {"Origin": "https://other.example"}], ids=str)
def test_no_other_origin_may_and_a_cache_keeps_them_apart(locked, origin):
    headers = locked.client.get(URL, headers=KEYED | origin).headers
    assert "access-control-allow-origin" not in headers
    assert headers["vary"] == "Accept, Origin"


def test_a_page_can_read_every_header_that_a_job_sets(locked):
    sources = "".join(path.read_text("utf-8") for path in Path(bocage.__file__).parent.glob("jobs/**/*.py"))
    ours = {"ETag", "Retry-After", "X-Engine", "X-Request-ID", *re.findall(r'"(X-[A-Z][\w-]+)"', sources)}
    assert ours <= set(locked.client.get(URL, headers=GAME).headers["access-control-expose-headers"].split(", "))
