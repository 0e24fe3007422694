"""Narrows a pool to the options that fit their leaders' picks."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any, TypeAlias

from bocage.core.errors import InvalidGrammar
from bocage.language.expressions import NUMBERS, Parameters
from bocage.language.values import Tags
from bocage.quests.binding.pools import Option, Pool
from bocage.quests.rules.program import Pairing

_Tests: TypeAlias = list[tuple[Pairing, Tags]]


class PairingFilter:
    """Options that no pairing can tell apart are tested once, and so are leaders that none can."""

    def __init__(self, whole: Pool, kept: Mapping[int, int], parameters: Parameters) -> None:
        self._options, self._kept, self._parameters = whole.options, kept, parameters
        self._pairings = list(dict.fromkeys(pairing for option in whole.options for pairing, _ in _tests(option)))
        self._threshold = self._pairings[0].threshold if len(self._pairings) == 1 else None
        self._pools: dict[Hashable, Pool] = {}

    def narrowed(self, slots: Sequence[Any]) -> Pool:
        leaders = {pairing: slots[self._kept[pairing.leader]].tags for pairing in self._pairings}
        key = tuple(map(_seen_by, leaders, leaders.values()))
        if key not in self._pools:
            self._pools[key] = Pool(self._within_threshold(leaders) or self._fitting(leaders))
        return self._pools[key]

    def _fitting(self, leaders: Mapping[Pairing, Tags]) -> list[Option]:
        fitting = []
        for tests, positions in self._groups:
            for pairing, tags in tests:
                if not pairing.fits(leaders[pairing], tags, self._parameters):
                    break
            else:
                fitting.append(positions)
        return [self._options[position] for position in sorted(chain.from_iterable(fitting))]

    def _within_threshold(self, leaders: Mapping[Pairing, Tags]) -> list[Option]:
        """A short cut for plain numbers. It gives nothing where anything is odd, which `_fitting` can explain."""
        if self._threshold and self._figures:
            with suppress(InvalidGrammar):
                bound = self._threshold.of_leader((*leaders.values(), None), self._parameters)
                if type(bound) in NUMBERS:
                    return [*compress(self._options, map(self._threshold.ordered, self._figures, repeat(bound)))]
        return []

    @cached_property
    def _figures(self) -> list[float]:
        """The follower's side of the threshold, if it is one plain number for each option."""
        tests = [*map(_tests, self._options)]
        if self._threshold and all(len(own) == 1 for own in tests):
            with suppress(InvalidGrammar):
                figures = [self._threshold.of_follower((None, tags), self._parameters) for ((_, tags),) in tests]
                if all(type(figure) in NUMBERS for figure in figures):
                    return figures
        return []

    @cached_property
    def _groups(self) -> list[tuple[_Tests, list[int]]]:
        groups: dict[Hashable, tuple[_Tests, list[int]]] = {}
        for position, tests in enumerate(map(_tests, self._options)):
            groups.setdefault(tuple((one, _seen_by(one, tags)) for one, tags in tests), (tests, []))[1].append(position)
        return list(groups.values())


def _tests(option: Option) -> _Tests:
    return [(pairing, tags) for rule, tags in option.levels for pairing in rule.follows]


def _seen_by(pairing: Pairing, tags: Tags) -> Hashable:
    return repr([tags.values.get(name) for name in pairing.tags]), tags.names & pairing.names
