"""The OpenAPI document, the page that shows it, and the routes that describe the service."""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from fastapi.openapi.models import OpenAPI
from jsonschema import Draft202012Validator

import bocage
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


def test_the_document_is_valid(document):
    OpenAPI.model_validate(document)
    schemas = document["components"]["schemas"]
    for schema in [*schemas.values(), *(node["schema"] for node in nodes(document["paths"]) if "schema" in node)]:
        Draft202012Validator.check_schema(schema)
    assert {node["$ref"] for node in nodes(document) if "$ref" in node} == {
        f"#/components/schemas/{name}" for name in schemas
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
    content = document["paths"][path][method.lower()]["responses"][str(status)]["content"]
    schema = content[answer.headers["content-type"]]["schema"] | {"components": closed(document["components"])}
    Draft202012Validator(schema).validate(answer.json())


def test_the_reference_loads_all_that_it_needs_from_this_server(client):
    page = client.get("/docs").text
    addresses = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", page)
    assert len(addresses) == 4
    assert "//" not in page
    assert '"validatorUrl": null' in page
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
