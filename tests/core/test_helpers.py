"""The cache, the trampoline, and the words of a diagnostic."""

import gc

from bocage.core import trampoline
from bocage.core.cache import SizedCache
from bocage.core.collector import no_full_collections
from bocage.core.diagnostics import did_you_mean, listing


def test_a_full_cache_drops_what_was_used_longest_ago():
    cache = SizedCache(10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.get("a")
    cache.put("c", 3, 4)
    assert ([cache.get(key) for key in "abc"], cache.size) == ([1, None, 3], 8)


def test_an_item_that_outgrows_the_cache_goes_alone():
    cache = SizedCache(10)
    cache.put("a", 1, 4)
    cache.put("b", 2, 4)
    cache.put("b", 2, 11)
    assert ([cache.get(key) for key in "ab"], cache.size) == ([1, None], 4)


def test_the_trampoline_goes_deeper_than_the_stack():
    def total(n):
        return n + (yield total(n - 1)) if n else 0

    assert trampoline.run(total(20_000)) == sum(range(20_001))


def test_only_a_near_name_is_suggested():
    assert did_you_mean("GIVRE", ["giver", "reward"]) == "Did you mean `giver`?"
    assert did_you_mean("moon", ["giver", "reward"], "No such rule.") == "No such rule."


def test_a_listing_reads_as_a_sentence_and_stays_short():
    assert [listing("abcde"[:count], most=3) for count in (1, 2, 5)] == [
        "`a`",
        "`a` and `b`",
        "`a`, `b`, `c` and 2 more",
    ]


def test_the_collector_is_restored_however_the_pauses_overlap():
    usual, first, second = gc.get_threshold(), no_full_collections(), no_full_collections()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() != usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
