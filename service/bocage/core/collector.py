"""Keeps Python's cycle collector from going through a large result again and again while it is being built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 2**30


@contextmanager
def no_collections() -> Iterator[None]:
    """For work that makes very many objects, and next to no cycles. Overlapping uses are as below."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def no_full_collections() -> Iterator[None]:
    """Young garbage is still collected. Where uses overlap, even in threads, the first one's end restores the usual."""
    usual = gc.get_threshold()
    if usual[2] == _NEVER:
        yield
        return
    gc.set_threshold(*usual[:2], _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
