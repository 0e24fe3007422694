"""What a request changes in a grammar: its own `rules`, and its pins."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from bocage.core.diagnostics import did_you_mean, listing, nearest
from bocage.core.errors import InvalidField
from bocage.language.source import composed
from bocage.language.syntax import TagValue
from bocage.language.values import Tags, members, show
from bocage.quests.rules.aliases import leaves
from bocage.quests.rules.program import Clause, CompiledAlternative, CompiledRule, Pairing, Program, Reads


class GivenAlternative(NamedTuple):
    """One of the game's own things. Its text is never parsed."""

    text: str
    tags: Mapping[str, TagValue]
    weight: float = 1
    row: int | None = None
    """Where it stands in a table."""


@dataclass(frozen=True)
class Pin:
    text: str | None
    tags: Mapping[str, TagValue]

    def matches(self, tags: Tags) -> bool:
        if self.text is not None:
            return self.text in tags.names
        values = tags.values
        return all(tag in values and members(wanted) & members(values[tag]) for tag, wanted in self.tags.items())

    def __str__(self) -> str:
        tags = ", ".join(f"{tag}: {show(value)}" for tag, value in self.tags.items())
        return f"{{{tags}}}" if self.text is None else self.text


def named_rule(program: Program, name: str, field: str) -> CompiledRule:
    rule = program.by_name.get(composed(name))
    if rule is None:
        hint = did_you_mean(name, program.by_name, f"Its rules are {listing(program.by_name)}.")
        raise InvalidField.named(field, f"The grammar has no rule `{name}`. {hint}")
    return rule


def with_things(program: Program, things: Mapping[str, Sequence[GivenAlternative]]) -> list[CompiledRule]:
    """The program's rules, with the game's things in place of some rules' alternatives."""
    rules = list(program.rules)
    given: dict[CompiledAlternative, tuple[str, int]] = {}
    for name, listed in things.items():
        rule = named_rule(program, name, f"rules.{name}")
        if not any(thing.weight for thing in listed):
            raise InvalidField.named(f"rules.{name}", "It needs one thing or more, with a weight above 0.")
        alternatives = [
            CompiledAlternative(rule.index, rule.at, text, Tags(tags, [text]), constant=text, weight=float(weight))
            for text, tags, weight, _ in listed
        ]
        given |= {one: (name, position) for position, one in enumerate(alternatives)}
        rules[rule.index] = replace(rule, clauses=[Clause(alternatives)], consults=[], controls=Reads())

    for pairing in program.pairings if given else ():
        for leaf, mistake in _mistakes(rules, pairing, given):
            name, position = given[leaf]
            if row := things[name][position].row:
                raise InvalidField.named(f"rules.{name}", f"Row {row}: {mistake}")
            raise InvalidField.named(f"rules.{name}.{position}", mistake)
    return rules


def _mistakes(
    rules: Sequence[CompiledRule], pairing: Pairing, given: Container[CompiledAlternative]
) -> Iterator[tuple[CompiledAlternative, str]]:
    """What keeps a pairing from seeing a thing as it was meant. Under `by` or a table, it would then fit everything."""
    sides = {side: list(leaves(rules, side)) for side in (pairing.leader, pairing.follower)}
    own = [tags for side in sides.values() for leaf, tags in side if leaf not in given]
    own_tags = {tag for tags in own for tag in tags.values}
    values = {tag: {one for tags in own for one in members(tags.values.get(tag, ()))} for tag in pairing.tags}
    folded = {tag: {_folded(one): one for one in known if isinstance(one, str)} for tag, known in values.items()}
    labels = {_folded(name): name for name in pairing.names}
    meant_by = cache(
        lambda tag: nearest(tag, (one for one in pairing.tags if _folded(one)[:1] == _folded(tag)[:1]), 0.8)
    )
    reads = f"which `{pairing.written}` reads on line {pairing.at.line}"
    for side, leaf, tags in ((side, *one) for side, listed in sides.items() for one in listed if one[0] in given):
        for tag in tags.values.keys() - own_tags - pairing.tags:
            if (meant := meant_by(tag)) and meant not in tags.values:
                yield leaf, f"`{leaf.label}` has the tag `{tag}`, and not `{meant}`, {reads}."
        for tag in (tag for owner, tag in pairing.required if owner == side and tag not in tags.values):
            yield leaf, f"`{leaf.label}` has no tag `{tag}`, {reads}."
        for tag in pairing.tags & tags.values.keys():
            for value in members(tags.values[tag]) - values[tag]:
                if isinstance(value, str) and (meant := folded[tag].get(_folded(value))):
                    yield leaf, f"`{leaf.label}` has `{tag}: {value}`, where the grammar has `{meant}`."
        if pairing.names.isdisjoint(tags.names) and (meant := labels.get(_folded(leaf.label))):
            yield leaf, f"`{leaf.label}` is not `{meant}`, {reads}."


def _folded(name: str) -> str:
    return name.strip().casefold()


def read_pins(program: Program, rules: Sequence[CompiledRule], wanted: Mapping[str, Pin]) -> dict[int, Pin]:
    pins = {}
    for name, pin in sorted(wanted.items()):
        index = named_rule(program, name, f"pin.{name}").index
        offered = [tags for _, tags in leaves(rules, index)]
        if not any(map(pin.matches, offered)):
            raise InvalidField.named(f"pin.{name}", f"No alternative of `{name}` is `{pin}`. {_hint(pin, offered)}")
        pins[index] = pin
    return pins


def _hint(pin: Pin, offered: list[Tags]) -> str:
    if pin.text is not None:
        names = sorted({name for tags in offered[:2000] for name in tags.names})
        others = f"It has {listing(names)}. " if names else ""
        return did_you_mean(pin.text, names, f"{others}To bring in a new one, use `rules`.")
    for tag in pin.tags:
        if not any(tag in tags.values for tags in offered):
            return f"None has the tag `{tag}`. {did_you_mean(tag, {name for tags in offered for name in tags.values})}"
    tag = next(iter(pin.tags))
    values = {show(value) for tags in offered if tag in tags.values for value in members(tags.values[tag])}
    return f"Their `{tag}` is {listing(sorted(values))}."
