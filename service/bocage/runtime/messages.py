"""How the front process and a worker talk: pickles with a length before each. Both ends are our own code."""

import pickle
import struct
from typing import Any

HEADER = struct.Struct("<Q")
READY = "ready"


def pack(message: Any) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body


def unpack(body: bytes) -> Any:
    return pickle.loads(body)
