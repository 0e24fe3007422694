"""Finds the changes between two OpenAPI documents that would break a client of the older."""

from math import inf

_ANY_FILE = "application/octet-stream"
_JSON = ("application/json", "application/problem+json")
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")


def breaks(old, new):
    """Each break once, as `place: what`. A place within a named schema starts with that name."""
    gone = old["components"]["schemas"].keys() - new["components"]["schemas"].keys()
    found = [f"{name}: the schema is gone" for name in gone]
    requests, answers = _Schemas(old, new, are_sent=True), _Schemas(old, new, are_sent=False)
    for path, operations in old["paths"].items():
        for method, was in operations.items():
            place, now = f"{method.upper()} {path}", new["paths"].get(path, {}).get(method)
            if now is None:
                found.append(f"{place}: the route is gone")
                continue
            found += _in_names(place, was, now)
            if _needs_a_key(now, new) and not _needs_a_key(was, old):
                found.append(f"{place}: it now needs a key")
            found += _in_parameters(place, was.get("parameters", []), now.get("parameters", []), requests)
            found += _in_body(f"{place} body", was.get("requestBody", {}), now.get("requestBody", {}), requests)
            found += _in_responses(place, was["responses"], now["responses"], answers)
    return sorted(set(found))


def _in_names(place, was, now):
    """Generators name a function by the operation's id, and its module by the first tag."""
    if was["operationId"] != now["operationId"]:
        yield f"{place}: the operation id changed"
    if "tags" in was and was["tags"][:1] != now.get("tags", [])[:1]:
        yield f"{place}: the tag changed"


def _needs_a_key(operation, document):
    return {} not in (operation.get("security", document.get("security")) or [{}])


def _in_parameters(place, was, now, schemas):
    def as_object(parameters):
        return {
            "type": "object",
            "properties": {f"{one['in']}.{one['name']}": _schema_of(one) for one in parameters},
            "required": [f"{one['in']}.{one['name']}" for one in parameters if one.get("required")],
        }

    return schemas.changes(f"{place} parameters", as_object(was), as_object(now))


def _schema_of(parameter):
    return parameter["schema"] if "schema" in parameter else next(iter(parameter["content"].values()))["schema"]


def _in_body(place, was, now, schemas):
    if now.get("required") and not was.get("required"):
        yield f"{place}: it is now required"
    content = now.get("content", {})
    for media_type, media in was.get("content", {}).items():
        if media_type in content:
            yield from schemas.changes(place, media["schema"], content[media_type]["schema"])
        elif not (media["schema"].get("type") == "string" and _ANY_FILE in content):
            yield f"{place}: the format {media_type} is gone"


def _in_responses(place, was, now, schemas):
    for status, response in was.items():
        if status not in now:  # A client loses nothing by an error that no longer comes.
            yield from [f"{place} {status}: the answer is gone"] if status.startswith("2") else []
            continue
        for header in response.get("headers", {}).keys() - now[status].get("headers", {}).keys():
            yield f"{place} {status}: the header {header} is gone"
        content = now[status].get("content", {})
        for media_type, media in response.get("content", {}).items():
            if media_type not in content:
                yield f"{place} {status}: the format {media_type} is gone"
            elif media_type in _JSON:  # To a client, any other is a file.
                yield from schemas.changes(f"{place} {status}", media["schema"], content[media_type]["schema"])


class _Schemas:
    """What a client sends may only widen, and what it gets may only narrow. Neither may lose a name."""

    def __init__(self, old, new, *, are_sent):
        self._old, self._new = old["components"]["schemas"], new["components"]["schemas"]
        self._are_sent = are_sent
        self._compared = {}

    def changes(self, place, was, now):
        if "$ref" in was and was["$ref"] == now.get("$ref"):
            return self._in_named(_name(was))
        olds, news = _choices(was), _choices(now)
        if olds == [was] and news == [now]:
            return list(self._in_one(place, was, now))
        if self._are_sent:
            trials = [[(old, new) for new in news if self._are_alike(old, new)] for old in olds]
        else:
            trials = [[(old, new) for old in olds if self._are_alike(old, new)] for new in news]
        nearest = (min((self.changes(place, *pair) for pair in pairs), key=len, default=None) for pairs in trials)
        return [one for found in nearest for one in ([f"{place}: the type changed"] if found is None else found)]

    def _in_named(self, name):
        if name not in self._compared:
            self._compared[name] = []  # A schema may hold itself.
            self._compared[name] = self.changes(name, self._old[name], self._new[name])
        return self._compared[name]

    def _are_alike(self, was, now):
        narrow, wide = (was, now) if self._are_sent else (now, was)
        kinds = [one.get("$ref") or one.get("type") for one in (narrow, wide)]
        return kinds[1] in (None, kinds[0]) or (self._are_sent and kinds == ["integer", "number"])

    def _in_one(self, place, was, now):
        if not self._are_alike(was, now):
            yield f"{place}: the type changed"
            return
        yield from self._in_values(place, was, now)
        yield from self._in_fields(place, was, now)
        for inner in ("items", "additionalProperties"):
            parts = [one.get(inner, True) for one in (was, now)]
            if self._are_sent and parts[1] is False and parts[0] is not False:
                yield f"{place}: other fields are now refused"
            elif False not in parts and parts != [True, True]:
                yield from self.changes(f"{place}[]", *({} if part is True else part for part in parts))

    def _in_values(self, place, was, now):
        old, new = _values(was), _values(now)
        if old and new:
            yield from (f"{place}: the value {value} is gone" for value in old - new)
            yield from (f"{place}: the value {value} is new" for value in new - old if not self._are_sent)
        elif new if self._are_sent else old:
            yield f"{place}: the type changed"
        if was.get("type") == now.get("type") and was.get("format") != now.get("format"):
            yield f"{place}: the `format` changed"
        if self._are_sent:
            raised = [bound for bound in _FLOORS if now.get(bound, -inf) > was.get(bound, -inf)]
            lowered = [bound for bound in _CEILINGS if now.get(bound, inf) < was.get(bound, inf)]
            other = [rule for rule in ("pattern", "multipleOf") if now.get(rule) not in (None, was.get(rule))]
            yield from (f"{place}: `{rule}` is narrower" for rule in raised + lowered + other)

    def _in_fields(self, place, was, now):
        for name, field in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self.changes(f"{place}.{name}", field, now["properties"][name])
            else:
                yield f"{place}.{name}: the field is gone"
        old, new = set(was.get("required", ())), set(now.get("required", ()))
        if self._are_sent:
            yield from (f"{place}.{name}: it is now required" for name in new - old)
        else:
            yield from (f"{place}.{name}: it is now optional" for name in old - new if name in now["properties"])


def _name(reference):
    return reference["$ref"].rpartition("/")[2]


def _choices(schema):
    listed = schema.get("anyOf") or schema.get("oneOf")
    return [choice for one in listed for choice in _choices(one)] if listed else [schema]


def _values(schema):
    return {schema["const"]} if "const" in schema else set(schema.get("enum", ()))
