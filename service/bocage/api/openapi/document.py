"""Completes what FastAPI writes, and suits it to the generators of clients."""

import json
from collections.abc import Iterator
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from bocage.api import problems
from bocage.api.middleware import keys
from bocage.api.openapi.examples import REFUSALS
from bocage.api.openapi.operations import HEADERS, REFERENCE, header_references
from bocage.jobs.table import JOBS

_TAGS = {
    "quests": "Quests, names and other text.",
    "trees": "Plants, as skeletons, meshes and pictures.",
    "roads": "Road networks, with their blocks and lots.",
    "terrain": "Meshes from heightmaps.",
    "land": "Land, with its rivers, lakes and sea.",
    "worlds": "Whole regions, and their chunks.",
    "levels": "Levels: measured, solved, played, drawn and evolved.",
    "grammars": "The library, and the mistakes in a grammar.",
    "service": "Health, metrics and limits.",
}
_KEYS = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "Needed only where the operator has set keys."},
    "apiKey": {"type": "apiKey", "in": "header", "name": "X-API-Key", "description": "The same key, in another way."},
}
_WIDTHS = {"integer": "int64", "number": "double"}


def document(app: FastAPI) -> dict[str, Any]:
    if app.openapi_schema is None:
        written = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
        written["tags"] = [{"name": name, "description": description} for name, description in _TAGS.items()]
        # The empty requirement makes keys optional. On each operation, it would still make clients demand one.
        written["security"] = [{}, *({name: []} for name in _KEYS)]
        schemas = dict(sorted((_request_schemas() | written["components"]["schemas"]).items()))
        for schema in schemas.values():
            _set_cast_apart(schema)
        written["components"] = {"schemas": schemas, "headers": HEADERS, "securitySchemes": _KEYS}
        for path, operations in written["paths"].items():
            for operation in operations.values():
                _complete(operation, path)
        _show_refusals(written["paths"]["/v1/quests"]["post"]["responses"])
        _give_numbers_a_width(written)
        app.openapi_schema = written
    return app.openapi_schema


def _request_schemas() -> dict[str, Any]:
    """Defaults are told in words: a generator would make such a field required, or send its default unasked."""
    models: list[Any] = [problems.Problem, *(job.request for job in JOBS if job.file_field)]
    inputs: list[Any] = [(model, "validation", TypeAdapter(model)) for model in models]
    schemas: dict[str, Any] = TypeAdapter.json_schemas(inputs, ref_template=REFERENCE)[1]["$defs"]
    for field in (field for schema in schemas.values() for field in schema.get("properties", {}).values()):
        if (default := field.pop("default", None)) not in (None, ""):
            field["description"] = f"{field.get('description', '')} Default: `{json.dumps(default)}`.".lstrip()
    return schemas


def _set_cast_apart(schema: dict[str, Any]) -> None:
    """The same rule in other words. As a property, it would hide `typing.cast` in openapi-python-client's code."""
    if cast := schema.get("properties", {}).pop("cast", None):
        schema["dependentSchemas"] = {"cast": {"properties": {"cast": cast}}}
        if "additionalProperties" in schema:
            schema["unevaluatedProperties"] = schema.pop("additionalProperties")


def _complete(operation: dict[str, Any], path: str) -> None:
    resource = path.removeprefix("/v1/").partition("/")[0]
    operation["tags"] = [resource if resource in _TAGS else "service"]
    responses = operation["responses"]
    if path.startswith(keys.GUARDED):
        responses |= {str(status): one for status, one in problems.documented(401, 500).items()}
    else:
        operation["security"] = []
    for status in responses.keys() & {"429", "503"}:
        responses[status]["headers"] = header_references("Retry-After")
    operation["responses"] = dict(sorted(responses.items()))


def _show_refusals(responses: dict[str, Any]) -> None:
    for name, (request, problem) in REFUSALS.items():
        content = responses[str(problem["status"])]["content"][problems.MEDIA_TYPE]
        example = {"description": f"The answer to `{json.dumps(request)}`.", "value": problem}
        content.setdefault("examples", {})[name] = example


def _give_numbers_a_width(written: dict[str, Any]) -> None:
    """Without one, generated Go clients get 32-bit seeds, and C# ones `decimal`."""
    for node in _objects_in(written):
        if isinstance(node.get("type"), str) and node["type"] in _WIDTHS:
            node.setdefault("format", _WIDTHS[node["type"]])


def _objects_in(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _objects_in(child)
