"""The OpenAPI document, the page that shows it, and the routes that describe the service."""

import json
import re
from urllib.parse import urljoin, urlsplit

import pytest
from fastapi.openapi.models import OpenAPI
from jsonschema import Draft202012Validator

import bocage
from bocage.api.app import create_app
from bocage.jobs.table import JOBS
from tests.support.server import wait_until_ready

RICH = """let level = 2 in 1..5
let sky = "rain" in ["rain", "sun"]
scope: errand
fields: title
keep: giver
quest -> giver errand reward
errand -> kill(count = 2..5, target = foe) "Slay {count} {target.s}."
giver -> beggar {purse: 1, haunts: [alley, inn]} | queen {purse: 99.5}
reward -> bread {value: 0} | crown {value: 50} | moon {value: 1000}
foe -> rat {id: mob_rat} | wolf
title -> "The {giver}"
pair giver with reward where reward.value <= giver.purse
spare -> unused
"""

ON_EVERY_ANSWER = {"x-request-id", "x-content-type-options"}
OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, methods in create_app().openapi()["paths"].items()
    for method, operation in methods.items()
}


@pytest.fixture(scope="module")
def document(client):
    return client.get("/openapi.json").json()


def nodes(node):
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from nodes(child)


def closed(node):
    """The schema, refusing the members that it does not list."""
    if isinstance(node, dict):
        more = {"additionalProperties": False} if node.get("type") == "object" and "properties" in node else {}
        return more | {name: closed(child) for name, child in node.items()}
    return [*map(closed, node)] if isinstance(node, list) else node


def assert_documented(answer, operation, document):
    response = operation["responses"][str(answer.status_code)]
    media_type = answer.headers["content-type"].partition(";")[0]
    schema = response["content"][media_type]["schema"]
    if "$ref" in schema:
        Draft202012Validator(schema | {"components": closed(document["components"])}).validate(answer.json())
    own_headers = {name for name in answer.headers if name.startswith("x-")} - ON_EVERY_ANSWER
    assert own_headers <= {name.lower() for name in response.get("headers", ())}
    return response["content"][media_type]


def test_the_document_is_valid(document):
    OpenAPI.model_validate(document)
    schemas = document["components"]["schemas"]
    for schema in [*schemas.values(), *(node["schema"] for node in nodes(document["paths"]) if "schema" in node)]:
        Draft202012Validator.check_schema(schema)
    assert {node["$ref"] for node in nodes(document) if "$ref" in node} == {
        f"#/components/{sort}/{name}" for sort in ("schemas", "headers") for name in document["components"][sort]
    }
    operations = [(path, one) for path, methods in document["paths"].items() for one in methods.values()]
    assert len({one["operationId"] for _, one in operations}) == len(operations)
    for path, one in operations:
        in_path = [parameter["name"] for parameter in one.get("parameters", ()) if parameter["in"] == "path"]
        assert in_path == re.findall(r"{(\w+)}", path)


def test_every_number_has_a_width_for_generated_clients(document):
    formats = {
        (node["type"], node.get("format")) for node in nodes(document) if node.get("type") in ("integer", "number")
    }
    assert formats == {("integer", "int64"), ("number", "double")}


@pytest.mark.parametrize(
    ("route", "query", "body", "status"),
    [
        ("POST /v1/quests", "count=20&tree=true", RICH, 200),
        ("POST /v1/quests", "count=20&mode=ordered", "a -> x | y", 200),
        ("POST /v1/quests", "", "quest -> prob\nproblem -> rats", 200),
        ("POST /v1/quests", "", "{", 400),
        ("POST /v1/quests", "library=nothing", "", 404),
        ("POST /v1/quests", f"grammar_sha256={'0' * 64}", RICH, 409),
        ("POST /v1/quests", "", 'a -> "open', 422),
        ("POST /v1/quests", "count=0", RICH, 422),
        ("POST /v1/quests", "count=1000000", RICH, 422),
        ("GET /v1/quests/{name}", "count=20", "", 200),
        ("POST /v1/grammars/check", "", RICH, 200),
        ("POST /v1/grammars/check", "", "a -> x a | y", 200),
        ("POST /v1/grammars/check", "", 'a -> "open', 200),
        ("GET /v1/grammars", "", "", 200),
        ("GET /v1/grammars/{name}", "", "", 200),
        ("GET /v1/limits", "", "", 200),
        ("GET /healthz", "", "", 200),
        ("GET /readyz", "", "", 200),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_answer_is_just_what_the_published_schema_says(client, document, route, query, body, status):
    method, path = route.split()
    if path == "/readyz":
        wait_until_ready(client)
    answer = client.request(method, f"{path.format(name='names')}?{query}", content=body)
    assert answer.status_code == status, answer.text
    assert_documented(answer, document["paths"][path][method.lower()], document)


@pytest.mark.parametrize("name", [name for name, (method, _, _) in OPERATIONS.items() if method == "post"])
def test_each_example_of_a_request_is_answered_as_shown(client, document, name):
    _, path, operation = OPERATIONS[name]
    body = operation["requestBody"]["content"]["application/json"]
    assert body["examples"]
    for title, example in body["examples"].items():
        Draft202012Validator(body["schema"] | {"components": document["components"]}).validate(example["value"])
        answer = client.post(path, json=example["value"])
        assert answer.status_code == 200, answer.text
        if shown := assert_documented(answer, operation, document).get("examples", {}).get(title):
            assert answer.json() == shown["value"]


@pytest.mark.parametrize("name", ["getQuests", "getTree", "getRoads"])
def test_each_example_of_a_name_is_in_the_library(client, document, name):
    _, path, operation = OPERATIONS[name]
    small = {"size": "400,400"} if name == "getRoads" else {}
    answer = client.get(path.format(name=operation["parameters"][0]["example"]), params=small)
    assert answer.status_code == 200
    assert_documented(answer, operation, document)


def test_each_example_of_an_error_is_the_answer_to_its_request(client, document):
    examples = OPERATIONS["generateQuests"][2]["responses"]["422"]["content"]["application/problem+json"]["examples"]
    assert examples
    for example in examples.values():
        request = json.loads(example["description"].split("`")[1])
        assert client.post("/v1/quests", json=request).json() == example["value"]


@pytest.mark.parametrize("job", [job for job in JOBS if job.file_field], ids=lambda job: job.name)
def test_every_format_and_every_error_of_a_job_is_documented(job):
    (operation,) = (one for _, path, one in OPERATIONS.values() if path.endswith(f"/{job.name}"))
    responses = operation["responses"]
    assert responses["200"]["content"].keys() == {media_type.partition(";")[0] for media_type in job.formats.values()}
    assert " ".join(responses) == "200 400 401 404 408 409 413 422 429 500 503"


def test_a_file_route_gives_the_bytes_of_its_job(client):
    request = {"library": "fern", "seed": 1, "format": "glb"}
    plain, as_file = client.post("/v1/trees", json=request), client.post("/v1/trees/file", json=request)
    assert as_file.headers["content-type"] == "application/octet-stream"
    assert as_file.content == plain.content and plain.content.startswith(b"glTF")


@pytest.mark.parametrize("media_type", ["application/octet-stream", "text/plain"])
def test_a_file_is_read_under_any_media_type_that_a_release_has_named(client, media_type):
    answer = client.post("/v1/quests?format=text", content="quest -> hello", headers={"Content-Type": media_type})
    assert answer.text == "hello\n"


def test_the_reference_loads_all_that_it_needs_from_this_server(client):
    page = client.get("/docs").text
    start = client.get(re.search(r'src="(\S+/reference.js)"', page)[1]).text
    addresses = re.findall(r"""(?:src=|href=|url: ?)["']([^"']+)""", page + start)
    assert len(addresses) == 5
    assert "validatorUrl:null" in start  # Or Swagger UI would show a badge from its makers' server.
    for address in addresses:
        assert not urlsplit(address).netloc
        assert client.get(urljoin("/docs", address)).status_code == 200


def test_the_front_page_leads_somewhere(client):
    assert client.get("/", follow_redirects=True).headers["content-type"].startswith("text/html")


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_health_names_the_engine_and_answers_head_too(client, path):
    wait_until_ready(client)
    assert client.get(path).json()["engine"] == bocage.__version__
    assert client.head(path).status_code == 200


def test_the_limits_are_those_in_force_and_hold_no_other_setting(client):
    limits = client.get("/v1/limits").json()
    assert limits.items() >= (bocage.Limits().model_dump() | {"deadline": 60}).items()
    assert limits.keys().isdisjoint({"host", "port", "grammars"})


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)
def test_only_one_format_is_plain_json_since_a_media_type_has_one_schema(job):
    assert [*job.formats.values()].count("application/json") <= 1
