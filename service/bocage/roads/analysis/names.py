"""A name for each street, from a text grammar, and no two the same."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from bocage.core.context import Budget, Context
from bocage.core.limits import DEFAULT_LIMITS
from bocage.language.files import GrammarFiles
from bocage.quests.loading import TextSpec, deriver_for, text_program
from bocage.roads.analysis.chains import Chains
from bocage.roads.network import RoadNetwork

_MAIN_WIDTH, _SHORT = 14, 160
_ATTEMPTS = 4


def names_of(streets: Chains, network: RoadNetwork, grammar: GrammarFiles, context: Context) -> list[str]:
    """The longest streets choose first. A name that is taken is drawn again, and in the end gets a number."""
    lengths = np.bincount(streets.of_edge, network.lengths)
    starts = np.array([*_start_rules(streets, network, lengths.tolist(), grammar)])
    names, taken = [""] * len(starts), Counter[str]()
    unnamed = np.argsort(-lengths, kind="stable")
    for attempt in range(_ATTEMPTS):
        own = Context(
            context.randomness.child("names", attempt), Budget(DEFAULT_LIMITS)
        )  # A request's limits are for its own grammar.
        params = {"rare": attempt > 0} if "rare" in text_program(grammar).parameters.names else {}
        for start in np.unique(starts[unnamed]).tolist():
            with deriver_for(TextSpec(grammar, params, start or None), own) as deriver:
                for street in unnamed[starts[unnamed] == start].tolist():
                    name = deriver.weighted(street).text
                    if name not in taken or attempt == _ATTEMPTS - 1:
                        names[street] = _numbered(name, taken)
        unnamed = unnamed[[not names[street] for street in unnamed.tolist()]]
    return names


def _start_rules(streets: Chains, network: RoadNetwork, lengths: list[float], grammar: GrammarFiles) -> Iterator[str]:
    """For each street, the first that there is of the rules for its class and for its sort, or else none."""
    rules, leaves = text_program(grammar).by_name, network.edges.ravel()
    first, last = streets.halves[streets.first[:-1]], streets.halves[streets.first[1:] - 1]
    is_dead_end = (network.degrees[leaves[first]] == 1) != (network.degrees[leaves[last ^ 1]] == 1)
    for kind, length, ends in zip(network.road_class[first // 2].tolist(), lengths, is_dead_end.tolist(), strict=True):
        name, width = network.classes[kind][:2]
        sort = "main" if width >= _MAIN_WIDTH else "dead_end" if ends and length < _SHORT else "side"
        yield next((rule for rule in (f"{name}_name", f"{sort}_name") if rule in rules), "")


def _numbered(name: str, taken: Counter[str]) -> str:
    free, number = name, taken[name]
    while free in taken:
        number += 1
        free = f"{name} {number}"
    for one in {name, free}:
        taken[one] += 1
    return free
