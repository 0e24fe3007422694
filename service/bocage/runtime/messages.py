"""How the front process and a worker talk: pickles with a length before each. Both ends are our own code."""

import pickle
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from bocage.core.cache import CacheUse

HEADER = struct.Struct("<Q")
STOP = b"."
"""Follows each job that can stop, exactly once: when it is to stop, or else after its answer."""
RESTART = 75
"""The exit code of a worker that has compiled kernels as it warmed up. Its successor only has to load them."""
RESTARTED = "_BOCAGE_RESTARTED"
"""A variable of that successor's, which then stays whatever it compiles, in case the kernels cannot be kept."""

Listener = Callable[[bytes], None]


class Progress(NamedTuple):
    """What a worker sends ahead of its answer, to a front process that listens."""

    json: bytes


class Loading(NamedTuple):
    """A worker has begun to import or compile what its job needs, or has finished."""

    has_begun: bool


class Reply(NamedTuple):
    """A job's answer or its refusal. A worker's first has neither, and says that it takes jobs."""

    outcome: Any
    cache: CacheUse
    body_bytes: int = 0
    """An answer's body follows as it is, since a pickle of it would be copied twice more at each end."""


def pack(message: Any) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body


def unpack(body: bytes) -> Any:
    return pickle.loads(body)
