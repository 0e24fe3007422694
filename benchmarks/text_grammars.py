"""The grammars that the quest benchmarks run."""

import json
from itertools import product
from random import Random

from benchmarks.harness import corpus_file

_OWN_TRACERY = {
    "origin": ["[ship:#vessel#]#sailing# #leg# #leg# #landfall#"],
    "sailing": [
        "#master.capitalize# takes the #ship# out of #port#.",
        "#master.capitalize# hires the #ship# at #port#.",
    ],
    "leg": ["Off #port# they #deed# #peril.a# and lose the #cargo#.", "Past #port# they #deed# #peril.a# for #cargo#."],
    "landfall": ["The #ship# docks with #cargo.s#.", "The #ship# limps home without #cargo.a#."],
    "vessel": ["Heron", "Petrel", "Marigold", "Osprey", "Tern", "Juniper"],
    "master": ["the pilot", "the widow", "the purser", "the admiral", "the cook"],
    "port": ["#side# #shore#"],
    "side": ["North", "South", "Old", "Little", "Upper", "Far"],
    "shore": ["Haven", "Quay", "Sound", "Strand", "Reach", "Ness"],
    "deed": ["outrun", "board", "sight", "dodge", "hail"],
    "peril": ["iceberg", "corsair", "whale", "armada", "cutter", "eel"],
    "cargo": ["anchor", "barrel", "chart", "urn", "bale", "compass"],
}


def tracery_grammar() -> tuple[str, str]:
    """What to call it, and its text."""
    if path := corpus_file("examples", "bench.tracery.json"):
        return f"`{path.name}`", path.read_text(encoding="utf-8")
    return "our own Tracery grammar (BOCAGE_TEST_CORPUS has no `bench.tracery.json`)", json.dumps(_OWN_TRACERY)


def givers_and_rewards(givers: int, rewards: int) -> str:
    """Without a pairing. No two givers have the same purse, so no two can share a list of rewards."""
    random = Random(1)
    purses = random.sample(range(100, 100_000), givers)
    values = [0, *random.sample(range(1, 100_000), rewards - 1)]
    return "\n".join(
        [
            'quest -> "{giver.capitalize} offers {reward}."',
            *(f'giver -> "giver {n}" {{purse: {purse}, guild: g{n % 20}}}' for n, purse in enumerate(purses)),
            *(f'reward -> "reward {n}" {{value: {value}, guild: g{n % 20}}}' for n, value in enumerate(values)),
        ]
    )


def words(count: int) -> list[str]:
    """All different, of six letters each."""
    syllables = [*map("".join, product("bdfgklmnprst", "aeiou"))]
    return Random(1).sample([*map("".join, product(syllables, repeat=3))], count)


def short_rules(alternatives: list[str], each: int) -> str:
    lists = [" | ".join(alternatives[start : start + each]) for start in range(0, len(alternatives), each)]
    start = "quest -> " + " | ".join(f"w{n}" for n in range(0, len(lists), 10))
    return "\n".join([start, *(f"w{n} -> {written}" for n, written in enumerate(lists))])


def wide_grammar(topics: int) -> str:
    """Its size goes with the number of topics, and that of a result does not."""
    lines = [f"quest -> topic{n}" for n in range(topics)]
    for n in range(topics):
        lines.append(f'topic{n} -> "Find {{thing{n}.a}}." | "Guard the {{thing{n}}}." : 2')
        lines.append(f"thing{n} -> " + " | ".join(f"{noun}{n}" for noun in ("key", "map", "orb", "urn", "axe")))
    return "\n".join(lines)
