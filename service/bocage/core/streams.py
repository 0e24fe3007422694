"""Random numbers that are the same on every machine and in every release.

They are the output of SHAKE-128 (FIPS 202) over the seed, the key, a label and a position, so any one stream can be
read without reading another. Stored seeds depend on every byte hashed here.
"""

import secrets
import struct
from collections.abc import Iterator
from copy import copy
from hashlib import shake_128
from itertools import chain, count

MAX_SEED = 2**53 - 1
"""The largest whole number that JSON carries safely into every language."""

WORD_BITS = 32

_BLOCK = struct.Struct("<42I")  # As much as one permutation of SHAKE-128 gives.
_POSITION = struct.Struct("<QI")
_SHUFFLE_ROUNDS = 12
_NAMED, _NUMBERED = b"\xff" * 8 + b"s", b"\xff" * 8 + b"n"  # No seed starts so.


def draw_seed() -> int:
    return secrets.randbelow(MAX_SEED + 1)


class Randomness:
    """All the streams of one seed and key."""

    __slots__ = ("_root",)

    def __init__(self, seed: int, key: str = "") -> None:
        encoded = key.encode()
        self._root = _POSITION.pack(seed, len(encoded)) + encoded
        if encoded:
            self._root = shake_128(self._root).digest(32)

    def child(self, *path: str | int) -> "Randomness":
        """Streams of their own, which depend only on the path: `child("town", 3)` is `child("town").child(3)`."""
        child = copy(self)
        for step in path:
            kind = _NAMED if isinstance(step, str) else _NUMBERED
            child._root = shake_128(kind + child._root + str(step).encode()).digest(32)
        return child

    def words(self, label: bytes, number: int = 0) -> Iterator[int]:
        """An endless stream of 32-bit words."""
        return chain.from_iterable(self._blocks(self._root + label, number))

    def prefix(self, label: bytes) -> bytes:
        """What is hashed ahead of the number and the block, for a kernel that works out `words` itself."""
        return self._root + label

    def below(self, bound: int, label: bytes, number: int = 0) -> int:
        """A whole number under a bound of any size. The 128 spare bits leave no bias that could be measured."""
        return _hashed(self._root + label + _POSITION.pack(number, 0), bound.bit_length() + 128) % bound

    def uniform(self, low: float, high: float, label: bytes, number: int = 0) -> float:
        return low + (high - low) * self.below(2**53, label, number) / 2**53

    def shuffled(self, position: int, size: int, label: bytes) -> int:
        """What a shuffle of `range(size)` has at a position: a Feistel network, applied until it lands in range."""
        half = max(2, ((size - 1).bit_length() + 1) // 2)
        while True:
            left, right = divmod(position, 1 << half)
            for turn in range(_SHUFFLE_ROUNDS):
                message = self._root + label + bytes([turn]) + right.to_bytes(half // 8 + 1, "little")
                left, right = right, (left + _hashed(message, half)) % (1 << half)
            position = left << half | right
            if position < size:
                return position

    @staticmethod
    def _blocks(prefix: bytes, number: int) -> Iterator[tuple[int, ...]]:
        number %= 2**64
        for block in count():
            yield _BLOCK.unpack(shake_128(prefix + _POSITION.pack(number, block)).digest(_BLOCK.size))


def _hashed(message: bytes, bits: int) -> int:
    return int.from_bytes(shake_128(message).digest(bits // 8 + 1), "little")
