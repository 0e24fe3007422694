"""The OpenAPI document. The routes read their own requests, so the descriptions of those are made here."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from bocage.api.problems import Problem
from bocage.jobs.fields import takes_bytes
from bocage.jobs.table import JOBS, Job

_REFERENCE = "#/components/schemas/{model}"
_WIDTHS = {"integer": "int64", "number": "double"}
_IN_A_QUERY = {"string", "integer", "number", "boolean"}


def request_body(job: Job) -> dict[str, Any]:
    file = {"type": "string", "format": "binary"}
    description = {"description": "The file. Other fields go in the query string."}
    is_picture = takes_bytes(job.request, job.file_field)
    media_type, schema = ("image/png", file) if is_picture else ("text/plain", {"type": "string"})
    content = {
        "application/json": {"schema": {"$ref": _REFERENCE.format(model=job.request.__name__)}},
        media_type: {"schema": schema | description},
        "multipart/form-data": {"schema": {"type": "object", "properties": {job.file_field: file}}},
    }
    return {"required": True, "content": content}


def query_parameters(job: Job, *, named: bool) -> list[dict[str, Any]]:
    """Every field can be in the query string: an object or a list as JSON, or by members as `params.level=12`."""
    parameters: list[dict[str, Any]] = []
    if named:
        description = "A library grammar's name."
        parameters.append(
            {"name": "name", "in": "path", "required": True, "description": description, "schema": {"type": "string"}}
        )
    for name, schema in job.request.model_json_schema()["properties"].items():
        if name == job.file_field or (named and name == "library"):
            continue
        description = schema.get("description", "")
        schema = next((one for one in schema.get("anyOf", ()) if one.get("type") != "null"), schema)
        if schema.get("type") not in _IN_A_QUERY:
            how = (
                "With commas."
                if schema.get("items", {}).get("type") in ("string", "number")
                else f"As JSON, or as `{name}.member=value`."
            )
            schema, description = {"type": "string"}, f"{description} {how}"
        # With a default, a client would send it, and clash with the body's own value.
        schema = {key: value for key, value in schema.items() if key not in ("title", "description", "default")}
        parameters.append({"name": name, "in": "query", "description": description, "schema": schema})
    return parameters


def document(app: FastAPI) -> dict[str, Any]:
    if app.openapi_schema is None:
        written = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
        models: list[Any] = [Problem, *(job.request for job in JOBS if job.file_field)]
        _, more = TypeAdapter.json_schemas(
            [(model, "validation", TypeAdapter(model)) for model in models], ref_template=_REFERENCE
        )
        written["components"]["schemas"] = dict(sorted((more["$defs"] | written["components"]["schemas"]).items()))
        _give_numbers_a_width(written)
        app.openapi_schema = written
    return app.openapi_schema


def _give_numbers_a_width(node: Any) -> None:
    """Without one, generated Go clients get 32-bit seeds, and C# ones `decimal`."""
    if isinstance(node, dict) and isinstance(node.get("type"), str) and node["type"] in _WIDTHS:
        node.setdefault("format", _WIDTHS[node["type"]])
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        _give_numbers_a_width(child)
