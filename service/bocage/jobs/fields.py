"""A request's fields from text, as a query string, a form or a command line gives them."""

from collections.abc import Iterable, Mapping
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import orjson
from pydantic import BaseModel

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.language.values import show

_MOST_DOTS = 8


def from_text(model: type[BaseModel], pairs: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """`params.level=12` sets a member of an object, `exclude=a,b` is a list, and any such field may be JSON."""
    fields: dict[str, Any] = {}
    shapes = _shapes(model)
    for path, text in pairs:
        name, *members = path.split(".", _MOST_DOTS)
        shape = shapes.get(name, "text")
        value: Any = text
        if shape != "text" and text.lstrip().startswith(("{", "[")) and not (members and name == "params"):
            value = _json(path, text)
            if shape == "list" and isinstance(value, dict) and not members:  # So that several files add up.
                value = [value]
        elif shape == "list" and not members:
            value = [item.strip() for item in text.split(",") if item.strip()]
        if shape == "list" and isinstance(value, list) and isinstance(fields.get(name), list):
            fields[name] += value
            continue
        if members and isinstance(value, str) and _shape(_annotation_at(model, path)) == "list":
            value = [item.strip() for item in text.split(",")]
        merge(fields, nested(path, value))
    return fields


def nested(path: str, value: Any) -> dict[str, Any]:
    """The fields in which a dotted path has this value."""
    name, *members = path.split(".", _MOST_DOTS)
    for member in reversed(members):
        value = {member: value}
    return {name: value}


@cache
def binary_fields(model: type[BaseModel]) -> tuple[str, ...]:
    """The dotted paths of the fields that are binary files."""
    paths = []
    for name, field in model.model_fields.items():
        for each in _alternatives(field.annotation):
            if each is bytes:
                paths.append(name)
            elif isinstance(each, type) and issubclass(each, BaseModel):
                paths += (f"{name}.{path}" for path in binary_fields(each))
    return tuple(paths)


@cache
def file_lists(model: type[BaseModel]) -> tuple[str, ...]:
    """The fields that take several files, each of which may be text or binary."""
    lists = {name: field.annotation for name, field in model.model_fields.items() if _shape(field.annotation) == "list"}
    return tuple(name for name, annotation in lists.items() if bytes in _items(annotation))


def _items(annotation: Any) -> list[Any]:
    if get_origin(annotation) is list:
        return _alternatives(get_args(annotation)[0])
    return [each for member in get_args(annotation) for each in _items(member)]


def merge(fields: dict[str, Any], more: Mapping[str, Any], within: str = "") -> None:
    """Adds fields to others. One that is given twice, with two values, is an error, as neither may silently win."""
    for name, value in more.items():
        if name not in fields:
            fields[name] = value
        elif isinstance(value, dict) and isinstance(fields[name], dict) and within.count(".") < _MOST_DOTS:
            merge(fields[name], value, f"{within}{name}.")
        elif isinstance(value, dict | list) or _spelled(fields[name]) != _spelled(value):
            raise InvalidField.named(excerpt(within + name), "It is given twice, with different values.")


def _spelled(value: Any) -> str | None:
    return show(value) if isinstance(value, str | int | float) else None


def _json(path: str, text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InvalidField.named(excerpt(path), f"It is not valid JSON, at character {error.pos + 1}.") from None


def _annotation_at(model: type[BaseModel], path: str) -> Any:
    annotation: Any = model
    for name in path.split(".", _MOST_DOTS):
        owners = [each for each in _alternatives(annotation) if isinstance(each, type) and issubclass(each, BaseModel)]
        annotation = next((each.model_fields[name].annotation for each in owners if name in each.model_fields), None)
    return annotation


def _alternatives(annotation: Any) -> list[Any]:
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return [each for member in get_args(annotation) for each in _alternatives(member)]
    return [get_origin(annotation) or annotation]


@cache
def _shapes(model: type[BaseModel]) -> dict[str, str]:
    return {name: _shape(field.annotation) for name, field in model.model_fields.items()}


def _shape(annotation: Any) -> str:
    origin = get_origin(annotation) or annotation
    if origin is list:
        return "list"
    if origin is dict or (isinstance(origin, type) and issubclass(origin, BaseModel)):
        return "object"
    members = get_args(annotation)
    return "text" if str in members else next((shape for shape in map(_shape, members) if shape != "text"), "text")
