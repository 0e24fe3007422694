"""YAML, as the nodes that JSON gives."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from bocage.core.errors import InvalidGrammar
from bocage.language.source import Source
from bocage.language.tracery.loose_json import JsonValue

_TAG_AS_COMMENT = re.compile(r"[ \t]*+(#)[^\s#]++#")
_DEEPEST = 5
_HINT = 'A rule is written `name:`, with a line `  - "text"` for each alternative.'


def parse_mapping(source: Source) -> JsonValue:
    try:
        events = yaml.parse(source.text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        tops = list(_nodes(events, source, 0))
    except yaml.YAMLError as error:
        offset = getattr(getattr(error, "problem_mark", None), "index", 0)
        raise _mistake(
            source, offset, f"This YAML cannot be read: {getattr(error, 'problem', 'it is not text')}."
        ) from None
    if [top.sort for top in tops] != ["object"]:
        raise _mistake(source, 0, "This YAML is not one mapping from names to alternatives.")
    return tops[0]


def _nodes(events: Iterator[Any], source: Source, depth: int) -> Iterator[JsonValue]:
    """Up to the end of the collection in hand."""
    for event in events:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(event, yaml.AliasEvent) or depth > _DEEPEST:
            raise _mistake(source, start, "A grammar in YAML has no aliases, and no deep nesting.")
        if isinstance(event, yaml.CollectionStartEvent):
            children = tuple(_nodes(events, source, depth + 1))
            yield JsonValue(
                "object" if isinstance(event, yaml.MappingStartEvent) else "array", start, children=children
            )
        elif isinstance(event, yaml.ScalarEvent):
            if not event.style and (lost := _TAG_AS_COMMENT.match(source.text, end)):
                raise _mistake(source, lost.start(1), "In YAML this `#` starts a comment, so the text needs quotes.")
            yield JsonValue("string", start - (not event.style), event.value.replace("\\", "\\\\"))


def _mistake(source: Source, offset: int, message: str) -> InvalidGrammar:
    return InvalidGrammar.at(source.place(offset), "invalid-yaml", message, _HINT)
