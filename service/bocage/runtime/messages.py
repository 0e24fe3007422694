"""How the front process and a worker talk: pickles with a length before each. Both ends are our own code."""

import pickle
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

HEADER = struct.Struct("<Q")
READY = "ready"

Listener = Callable[[bytes], None]


class Progress(NamedTuple):
    """What a worker sends ahead of its answer, to a front process that listens."""

    json: bytes


def pack(message: Any) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body


def unpack(body: bytes) -> Any:
    return pickle.loads(body)
