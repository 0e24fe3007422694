"""The four modes: each says which derivation a result's number stands for."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Literal, NamedTuple

from bocage.core.errors import InvalidField
from bocage.quests.derive.deriver import Deriver
from bocage.quests.expand.derivation import Scope

Mode = Literal["weighted", "uniform", "unique", "ordered"]

_UNIFORM, _UNIQUE = b"u", b"q"
_FIRST_ROOM = 16
_AMPLE = 10
"""A total is only a bound, as `distinct` and the size budget rule some derivations out."""


class Numbered(NamedTuple):
    number: int
    scope: Scope | None
    """None for a number that is no result."""
    is_last: bool = False


def _weighted(deriver: Deriver, offset: int) -> Iterator[Numbered]:
    return (Numbered(number, deriver.weighted(number)) for number in count(offset))


def _uniform(deriver: Deriver, offset: int) -> Iterator[Numbered]:
    total = _total(deriver, "uniform")
    for number in count(offset):
        yield Numbered(number, deriver.numbered(deriver.randomness.below(total, _UNIFORM, number)))


def _unique(deriver: Deriver, offset: int) -> Iterator[Numbered]:
    total = _total(deriver, "unique")
    for number in range(offset, total):
        yield Numbered(
            number, deriver.numbered(deriver.randomness.shuffled(number, total, _UNIQUE)), number == total - 1
        )


def _ordered(deriver: Deriver, offset: int) -> Iterator[Numbered]:
    deriver.require_a_result()
    first = 0
    for size, many in _sizes(deriver):
        number = max(offset, first)
        while number < first + many:
            scope = deriver.numbered(number - first, size)
            yield Numbered(number, scope)
            # Every derivation that begins as a dead end did is one too, and in this order they come together.
            number += 1 if scope else deriver.numbering.last_block - deriver.numbering.number_left
        first += many


def _sizes(deriver: Deriver) -> Iterator[tuple[int, int]]:
    """Counts in ever larger rooms, since the first pages need only the smallest results."""
    done, room = 0, _FIRST_ROOM
    while done < deriver.max_steps:
        room = min(room, deriver.max_steps)
        yield from ((size, many) for size, many in deriver.counter.by_size(deriver.root, room) if size > done)
        done, room = room, room * 2


def _total(deriver: Deriver, mode: Mode) -> int:
    deriver.require_a_result()
    total = deriver.total
    if total is None:
        message = f"The grammar is endless, so `{mode}` has no whole to draw from. Use `weighted` or `ordered`."
        raise InvalidField.named("mode", message)
    return total


def results_left(deriver: Deriver, mode: Mode, wanted: int, number: int) -> int:
    """How many of the results that are wanted after this number can be counted on."""
    if mode in ("weighted", "uniform"):
        return wanted
    return wanted if mode == "unique" and deriver.total and deriver.total - number > _AMPLE * wanted else 0


MODES: dict[Mode, Callable[[Deriver, int], Iterator[Numbered]]] = {
    "weighted": _weighted,
    "uniform": _uniform,
    "unique": _unique,
    "ordered": _ordered,
}
