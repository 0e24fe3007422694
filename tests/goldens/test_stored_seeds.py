"""Games store seeds. These results were released, and no change may alter them."""

import pytest

from tests.support.text import quests

GRAMMAR = """
quest -> "{giver.a.capitalize} wants" task task for reward
giver -> beggar {purse: 1} : 2 | smith {purse: 50} | noble
noble -> duke {purse: 500} | earl {purse: 900} : 0.5
task -> kill(count = 2..9, target = foe) "{count} {target.s}"
foe -> rat {id: 1} | wolf {id: 2} | thief {id: 3}
reward -> thanks {value: 0} | silver {value: 40} | land {value: 400}
distinct: foe
pair giver with reward where reward.value <= giver.purse
fields: title
title -> "The {giver}" | "Help {giver.a}" | Work
"""

RELEASED = [
    (
        {},
        [
            "5966d1238329e228 Help a smith: A smith wants 7 thieves 3 rats for silver",
            "2a6b58c6e5c86b64 Work: A smith wants 7 rats 2 thieves for silver",
        ],
    ),
    (
        {"key": "ann"},
        [
            "674e2e367fd38eb5 Help a smith: A smith wants 2 wolves 4 thieves for thanks",
            "5966d1238329e228 The beggar: A beggar wants 7 thieves 3 rats for thanks",
        ],
    ),
    (
        {"pin": {"reward": "land"}},
        [
            "5966d1238329e228 Help an earl: An earl wants 7 thieves 3 rats for land",
            "2a6b58c6e5c86b64 Work: An earl wants 7 rats 2 thieves for land",
        ],
    ),
    (
        {"mode": "uniform"},
        [
            "796a1c9ca2bcf3d4 Help a beggar: A beggar wants 7 wolves 5 rats for thanks",
            "5543366ed6b477ae Work: An earl wants 8 rats 9 wolves for silver",
        ],
    ),
    (
        {"mode": "unique"},
        [
            "13d4bdbbd90f73f3 Help a smith: A smith wants 9 thieves 5 wolves for silver",
            "5543366ed6b477ae Work: A duke wants 8 rats 9 wolves for land",
        ],
    ),
    (
        {"mode": "ordered"},
        [
            "4e34d9f99ed8d0fa Work: A beggar wants 2 rats 2 wolves for thanks",
            "ea7f25234922f4c8 Work: A beggar wants 2 rats 2 thieves for thanks",
        ],
    ),
]


@pytest.mark.parametrize(("fields", "expected"), RELEASED)
def test_a_stored_seed_gives_the_same_quests(fields, expected):
    results = quests(GRAMMAR, seed=7, count=2, **fields)
    assert [f"{quest['id']} {quest['fields']['title']}: {quest['text']}" for quest in results] == expected
