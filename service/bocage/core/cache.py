"""A cache that is bounded in bytes. It can be lost at any time without changing an answer."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, Generic, NamedTuple, TypeVar

Item = TypeVar("Item")


class CacheUse(NamedTuple):
    size: int = 0
    hits: int = 0
    misses: int = 0


class SizedCache(Generic[Item]):
    """Drops what was used longest ago once the sizes, as its caller estimates them, pass its capacity."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = self._hits = self._misses = 0
        self._entries: OrderedDict[Hashable, tuple[Item, int]] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def use(self) -> CacheUse:
        return CacheUse(self.size, self._hits, self._misses)

    def get(self, key: Hashable) -> Item | None:
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                self._misses += 1
                return None
            self._hits += 1
            self._entries.move_to_end(key)
            return entry[0]

    def put(self, key: Hashable, item: Item, size: int) -> None:
        """Adds an item, or records that one has grown."""
        with self._lock:
            if key in self._entries:
                self.size -= self._entries.pop(key)[1]
            if size > self.capacity:
                return
            self._entries[key] = (item, size)
            self.size += size
            while self.size > self.capacity:
                self.size -= self._entries.popitem(last=False)[1][1]


DEFAULT_CACHE_BYTES = 128 << 20

CACHE: SizedCache[Any] = SizedCache(DEFAULT_CACHE_BYTES)
"""This process's compiled grammars, by their hashes."""
