"""JSON at any depth."""

from typing import Any

import orjson


def to_json(answer: Any) -> bytes:
    try:
        return orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError:
        return _deep_json(answer)


def _deep_json(answer: Any) -> bytes:
    """orjson stops at 255 levels, and a derivation can be deeper."""
    written = bytearray()
    unwritten: list[Any] = [answer]
    while unwritten:
        item = unwritten.pop()
        if isinstance(item, bytes):
            written += item
        elif isinstance(item, dict) and item:
            unwritten.append(b"}")
            for position, (name, value) in reversed(list(enumerate(item.items()))):
                unwritten += (value, (b"," if position else b"{") + orjson.dumps(name) + b":")
        elif isinstance(item, list) and item:
            unwritten.append(b"]")
            for position in reversed(range(len(item))):
                unwritten += (item[position], b"," if position else b"[")
        else:
            written += orjson.dumps(item)
    return bytes(written)
