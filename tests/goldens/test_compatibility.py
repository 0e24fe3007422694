"""The checker itself, on changes to a released document."""

import json

import pytest

from tests.goldens.add import DOCUMENTS
from tests.goldens.compatibility import breaks

RELEASED = (DOCUMENTS / "0.1.0.json").read_bytes()
GONE = object()

POST, GET = ("paths", "/v1/quests", "post"), ("paths", "/v1/quests/{name}", "get")
SCHEMAS = ("components", "schemas")
REQUEST, ANSWER, QUEST = ((*SCHEMAS, name) for name in ("QuestsRequest", "QuestsAnswer", "Quest"))
ASKS, GIVES = (*REQUEST, "properties"), (*ANSWER, "properties")
STOPPED = (*SCHEMAS, "RunAnswer", "properties", "stopped", "enum")
TEXT, NULL = {"type": "string"}, {"type": "null"}
WHOLE = {"type": "integer", "format": "int64"}


def breaks_of(place, change):
    """`change` is the new value, a function of the old one, or `GONE`."""
    holder = changed = json.loads(RELEASED)
    for key in place[:-1]:
        holder = holder[key]
    if change is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = change(holder[place[-1]]) if callable(change) else change
    return breaks(json.loads(RELEASED), changed)


def and_also(item):
    return lambda items: [*items, item]


BREAKING = [
    (POST, GONE, "POST /v1/quests: the route is gone"),
    ((*POST, "operationId"), "quests", "POST /v1/quests: the operation id changed"),
    ((*POST, "security"), [{"bearer": []}], "POST /v1/quests: it now needs a key"),
    ((*POST, "requestBody", "content", "text/plain"), GONE, "POST /v1/quests body: the format text/plain is gone"),
    ((*GET, "responses", "200", "content", "text/plain"), GONE, "200: the format text/plain is gone"),
    ((*GET, "responses", "200"), GONE, "200: the answer is gone"),
    ((*GET, "parameters"), lambda old: [one for one in old if one["name"] != "key"], "query.key: the field is gone"),
    (
        (*GET, "parameters"),
        and_also({"name": "world", "in": "query", "required": True, "schema": TEXT}),
        "query.world: it is now required",
    ),
    ((*ASKS, "key"), GONE, "QuestsRequest.key: the field is gone"),
    ((*REQUEST, "required"), ["seed"], "QuestsRequest.seed: it is now required"),
    ((*ASKS, "mode", "enum"), ["weighted", "uniform", "unique"], "QuestsRequest.mode: the value ordered is gone"),
    ((*ASKS, "key", "enum"), ["ann"], "QuestsRequest.key: the type changed"),
    ((*ASKS, "key", "maxLength"), 10, "QuestsRequest.key: `maxLength` is narrower"),
    ((*ASKS, "count", "minimum"), 2, "QuestsRequest.count: `minimum` is narrower"),
    ((*ASKS, "count", "maximum"), 99, "QuestsRequest.count: `maximum` is narrower"),
    ((*ASKS, "exclude", "items", "pattern"), "^a$", "QuestsRequest.exclude[]: `pattern` is narrower"),
    ((*ASKS, "library"), TEXT, "QuestsRequest.library: the type changed"),
    ((*ASKS, "params", "additionalProperties"), TEXT, "QuestsRequest.params[]: the type changed"),
    ((*ASKS, "params", "additionalProperties"), False, "QuestsRequest.params: other fields are now refused"),
    ((*SCHEMAS, "Thing", "properties", "weight"), WHOLE, "Thing.weight: the type changed"),
    ((*GIVES, "seed"), GONE, "QuestsAnswer.seed: the field is gone"),
    ((*GIVES, "seed"), TEXT, "QuestsAnswer.seed: the type changed"),
    ((*GIVES, "seed"), {"anyOf": [WHOLE, NULL]}, "QuestsAnswer.seed: the type changed"),
    ((*GIVES, "seed", "format"), "int32", "QuestsAnswer.seed: the `format` changed"),
    ((*GIVES, "quests", "items"), {"$ref": "#/components/schemas/Step"}, "QuestsAnswer.quests[]: the type changed"),
    ((*QUEST, "required"), lambda old: [name for name in old if name != "id"], "Quest.id: it is now optional"),
    ((*SCHEMAS, "Problem", "properties", "detail"), GONE, "Problem.detail: the field is gone"),
    (STOPPED, ["found", "budget"], "RunAnswer.stopped: the value scoring is gone"),
    (STOPPED, and_also("bored"), "RunAnswer.stopped: the value bored is new"),
]
HARMLESS = [
    (("paths", "/v1/rivers"), {"get": {"operationId": "getRivers", "responses": {}}}),
    ((*POST, "tags"), ["quests"]),
    ((*POST, "security"), [{}, {"bearer": []}]),
    ((*POST, "responses", "409"), GONE),
    ((*POST, "responses", "200", "content", "text/csv"), {"schema": TEXT}),
    ((*GET, "parameters"), and_also({"name": "world", "in": "query", "schema": TEXT})),
    ((*ASKS, "world"), TEXT),
    ((*ASKS, "mode", "enum"), and_also("sorted")),
    ((*ASKS, "key", "maxLength"), GONE),
    ((*ASKS, "key"), lambda old: {"anyOf": [old, NULL]}),
    ((*ASKS, "count", "type"), "number"),
    ((*GIVES, "world"), TEXT),
    ((*GIVES, "next_offset"), WHOLE),
    ((*QUEST, "required"), and_also("tree")),
]


@pytest.mark.parametrize(("place", "change", "expected"), BREAKING, ids=[case[2] for case in BREAKING])
def test_a_change_that_breaks_clients_is_named(place, change, expected):
    (found,) = breaks_of(place, change)
    assert found.endswith(expected)


@pytest.mark.parametrize(("place", "change"), HARMLESS, ids=[" ".join(place[-3:]) for place, _ in HARMLESS])
def test_an_addition_or_a_widening_is_no_break(place, change):
    assert breaks_of(place, change) == []


def test_a_schema_may_not_be_renamed():
    renamed = json.loads(RELEASED.replace(b'"Thing"', b'"Item"').replace(b'/Thing"', b'/Item"'))
    assert "Thing: the schema is gone" in breaks(json.loads(RELEASED), renamed)


def test_an_operation_may_not_move_to_another_tag():
    old, new = json.loads(RELEASED), json.loads(RELEASED)
    for document, tag in ((old, "trees"), (new, "plants")):
        document["paths"]["/v1/trees/{name}"]["get"]["tags"] = [tag]
    assert breaks(old, new) == ["GET /v1/trees/{name}: the tag changed"]
