"""Writes a long JSON list a part at a time, so that its items need never all exist at once."""

from collections.abc import Iterable
from itertools import islice

import orjson

_AT_ONCE = 2000


def json_list(items: Iterable[object]) -> orjson.Fragment:
    """orjson writes the fragment wherever it stands in a value."""
    unwritten, parts = iter(items), []
    while some := list(islice(unwritten, _AT_ONCE)):
        parts.append(orjson.dumps(some)[1:-1])
    return orjson.Fragment(b"[%b]" % b",".join(parts))
