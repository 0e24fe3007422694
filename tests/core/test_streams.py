from collections import Counter
from hashlib import shake_128
from itertools import islice, permutations

import pytest

from bocage.core.streams import MAX_SEED, Randomness


def first(stream, count=4):
    return tuple(islice(stream, count))


def test_words_are_shake_128_of_the_seed_the_label_and_the_position():
    def block(number):
        fields = [(MAX_SEED, 8), (0, 4), (int.from_bytes(b"pick", "little"), 4), (5, 8), (number, 4)]
        return shake_128(b"".join(value.to_bytes(size, "little") for value, size in fields)).digest(168)

    words = first(Randomness(MAX_SEED).words(b"pick", 5), 84)
    assert b"".join(word.to_bytes(4, "little") for word in words) == block(0) + block(1)


def test_what_a_stored_seed_and_key_give_never_changes():
    randomness = Randomness(7, "día")
    assert first(randomness.words(b"pick"), 2) == (821475874, 642319067)
    assert randomness.below(10**20, b"pick", 3) == 63426048899534387493
    assert [randomness.shuffled(position, 1000, b"pick") for position in range(4)] == [372, 188, 694, 679]


def test_each_seed_key_label_and_number_has_its_own_stream():
    streams = [
        first(Randomness(seed, key).words(label, number))
        for seed in (0, 1)
        for key in ("", "a", "ab")
        for label in (b"b", b"ab")
        for number in (0, 1)
    ]
    assert len(set(streams)) == len(streams)


@pytest.mark.parametrize("bound", [6, 6 * 10**40])
def test_numbers_below_a_bound_are_even(bound):
    sixths = Counter(Randomness(1).below(bound, b"die", throw) * 6 // bound for throw in range(6000))
    assert sixths.keys() == set(range(6))
    assert all(880 < count < 1120 for count in sixths.values())


@pytest.mark.parametrize("size", [1, 2, 3, 16, 17, 255, 1000])
def test_a_shuffle_has_each_number_once(size):
    assert sorted(Randomness(size).shuffled(position, size, b"deck") for position in range(size)) == [*range(size)]


def test_every_shuffle_is_about_as_likely_as_another():
    orders = Counter(tuple(Randomness(seed).shuffled(n, 3, b"deck") for n in range(3)) for seed in range(600))
    assert orders.keys() == set(permutations(range(3)))
    assert all(65 < count < 135 for count in orders.values())
