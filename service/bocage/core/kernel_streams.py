"""`Randomness.words` for kernels, which cannot call hashlib: one block of SHAKE-128 (FIPS 202)."""

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernels import helper, inlined

WORDS_A_BLOCK = 42
LANES = 25

_ROUNDS = 24
_RATE = 4 * WORDS_A_BLOCK
_SHAKE, _LAST_PADDING = 0x1F, 0x80


def _round_constants() -> NDArray[np.int64]:
    constants, register = [0] * _ROUNDS, 1
    for step in range(7 * _ROUNDS):
        constants[step // 7] |= (register & 1) << (2 ** (step % 7) - 1)
        register = (register << 1 ^ (register >> 7) * 0x71) % 256
    return np.array(constants, np.uint64).view(np.int64)


def _rotations() -> NDArray[np.int64]:
    offsets, x, y = np.zeros(LANES, np.int64), 1, 0
    for step in range(LANES - 1):
        offsets[x + 5 * y] = (step + 1) * (step + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


_IOTA, _RHO = _round_constants(), _rotations()
_PI = np.array([y + 5 * ((2 * x + 3 * y) % 5) for y in range(5) for x in range(5)])


@helper
def make_block(state: NDArray[np.int64], prefix: NDArray[np.int64], size: int, number: int, block: int) -> None:
    """`state` has room for twice the lanes. `prefix` holds the `size` bytes of `Randomness.prefix`, and then zeros."""
    for lane in range(LANES):
        state[lane] = prefix[lane] if lane < len(prefix) else 0
    for position in range(8):
        _absorb(state, size + position, number >> 8 * position)
    for position in range(4):
        _absorb(state, size + 8 + position, block >> 8 * position)
    _absorb(state, size + 12, _SHAKE)
    _absorb(state, _RATE - 1, _LAST_PADDING)
    for constant in _IOTA:
        _permute(state)
        state[0] ^= constant


@inlined
def word_of(state: NDArray[np.int64], position: int) -> int:
    return int(state[position >> 1] >> 32 * (position & 1) & 0xFFFFFFFF)


@inlined
def _absorb(state: NDArray[np.int64], position: int, byte: int) -> None:
    state[position >> 3] ^= (byte & 0xFF) << 8 * (position & 7)


@inlined
def _permute(state: NDArray[np.int64]) -> None:
    """Theta, rho and pi, into the spare lanes; and chi, back."""
    parities = _parity(state, 0), _parity(state, 1), _parity(state, 2), _parity(state, 3), _parity(state, 4)
    _move(state, 0, parities[4] ^ _rotated(parities[1], 1))
    _move(state, 1, parities[0] ^ _rotated(parities[2], 1))
    _move(state, 2, parities[1] ^ _rotated(parities[3], 1))
    _move(state, 3, parities[2] ^ _rotated(parities[4], 1))
    _move(state, 4, parities[3] ^ _rotated(parities[0], 1))
    for row in range(0, LANES, 5):
        for x in range(5):
            spare = LANES + row
            state[row + x] = state[spare + x] ^ (~state[spare + (x + 1) % 5] & state[spare + (x + 2) % 5])


@inlined
def _parity(state: NDArray[np.int64], x: int) -> int:
    return int(state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20])


@inlined
def _move(state: NDArray[np.int64], x: int, theta: int) -> None:
    for lane in range(x, LANES, 5):
        state[LANES + _PI[lane]] = _rotated(state[lane] ^ theta, _RHO[lane])


@inlined
def _rotated(lane: int, bits: int) -> int:
    return int(np.int64(np.uint64(lane) << np.uint64(bits) | np.uint64(lane) >> np.uint64(-bits & 63)))
