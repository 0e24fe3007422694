"""Narrows a pool to the options that fit their leaders' picks."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain
from typing import Any

from bocage.language.expressions import Parameters
from bocage.language.values import Tags
from bocage.quests.pools import Option, Pool
from bocage.quests.program import Pairing


class Narrower:
    """Options that no pairing can tell apart are tested once, and so are leaders that none can."""

    def __init__(self, whole: Pool, kept: Mapping[int, int]) -> None:
        self._options = whole.options
        self._kept = kept
        groups: dict[Hashable, tuple[list[tuple[Pairing, Tags]], list[int]]] = {}
        for position, option in enumerate(whole.options):
            tests = _tests(option)
            groups.setdefault(tuple((one, _seen_by(one, tags)) for one, tags in tests), (tests, []))[1].append(position)
        self._groups = list(groups.values())
        self._pairings = list(dict.fromkeys(pairing for tests, _ in self._groups for pairing, _ in tests))
        self._pools: dict[Hashable, Pool] = {}

    def narrowed(self, slots: Sequence[Any], parameters: Parameters) -> Pool:
        leaders = {pairing: slots[self._kept[pairing.leader]].tags for pairing in self._pairings}
        key = tuple(map(_seen_by, leaders, leaders.values()))
        if key not in self._pools:
            fitting = []
            for tests, positions in self._groups:
                for pairing, tags in tests:
                    if not pairing.fits(leaders[pairing], tags, parameters):
                        break
                else:
                    fitting.append(positions)
            self._pools[key] = Pool([self._options[position] for position in sorted(chain.from_iterable(fitting))])
        return self._pools[key]


def _tests(option: Option) -> list[tuple[Pairing, Tags]]:
    return [(pairing, tags) for rule, tags in option.levels for pairing in rule.follows]


def _seen_by(pairing: Pairing, tags: Tags) -> Hashable:
    return repr([tags.values.get(name) for name in pairing.tags]), tags.names & pairing.names
