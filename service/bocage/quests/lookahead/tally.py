"""Numbers of derivations by their size: polynomials, in which a sequence is a product and a choice is a sum."""

from typing import TypeAlias

Tally: TypeAlias = dict[int, int]
"""When sizes are not being told apart, every derivation has size 0."""

ENDLESS = -1


def add(total: Tally, more: Tally) -> None:
    for size, count in more.items():
        known = total.get(size, 0)
        total[size] = ENDLESS if ENDLESS in (known, count) else known + count


def times(left: Tally, right: Tally, room: int | None) -> Tally:
    """The derivations that are one of each in turn, up to a size."""
    if room is None:
        return {0: ENDLESS if ENDLESS in (left[0], right[0]) else left[0] * right[0]}
    product: Tally = {}
    for left_size, left_count in left.items():
        for right_size, right_count in right.items():
            if (size := left_size + right_size) <= room:
                product[size] = product.get(size, 0) + left_count * right_count
    return product
