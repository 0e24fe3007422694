"""A campaign's global picks, as an answer gives them and a later request brings them back."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired

from typing_extensions import TypedDict

from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.language.values import Phrase, Tags, phrase, tags_of
from bocage.quests.binding.overrides import named_rule
from bocage.quests.derive.deriver import Deriver
from bocage.quests.rules.aliases import leaves
from bocage.quests.rules.facts import fact_of
from bocage.quests.rules.program import CompiledAlternative
from bocage.quests.rules.templates import Origin, traced


class Words(TypedDict):
    """A text, with its tags."""

    text: str
    tags: dict[str, Any]


class CastMember(Words):
    """A pick in the grammar's own language and, by locale, in those that it has been worded in."""

    translations: NotRequired[dict[str, Words]]


Cast = dict[str, list[CastMember]]
"""By rule: the one pick of a `keep: global`, or those that a `distinct: global` has used up."""


def cast_of(deriver: Deriver, global_slots: Sequence[Any]) -> Cast:
    variant, slots, cast = deriver.variant, deriver.variant.slots, Cast()
    for index, slot in slots.distinct.items():
        if slot >= slots.scoped and (used := global_slots[slot - slots.scoped]):
            tagged = {leaf: tags for leaf, tags in leaves(variant.rules, index) if leaf in used}
            cast[variant.rules[index].name] = [CastMember(text=one.label, tags=tagged[one].copy()) for one in tagged]
    for index, slot in slots.kept.items():
        if slot >= slots.scoped and (pick := global_slots[slot - slots.scoped]) is not None:
            member = CastMember(text=str(pick), tags=pick.tags.copy())
            if translator := deriver.translator:
                words = translator.words(pick)
                member["translations"] = {
                    str(translator.catalog.locale): Words(text=str(words), tags=tags_of(words).copy())
                }
            cast[variant.rules[index].name] = [member]
    return cast


def slots_of(deriver: Deriver, cast: Mapping[str, Sequence[CastMember]]) -> tuple[Any, ...]:
    variant, slots = deriver.variant, deriver.variant.slots
    filled: list[Any] = [None] * slots.size
    for name, members in cast.items():
        rule = named_rule(variant.program, name, field := f"cast.{name}")
        own: dict[str, list[tuple[CompiledAlternative, Tags]]] = {}
        for leaf, tags in leaves(variant.rules, rule.index):
            own.setdefault(fact_of([phrase(leaf.label, tags)]), []).append((leaf, tags))
        matches = [own.get(fact_of([phrase(one["text"], Tags(one["tags"]))]), []) for one in members]
        if rule.keep == "global":
            if len(members) != 1:
                raise InvalidField.named(field, f"`{name}` is kept, so it has one pick.")
            filled[slots.kept[rule.index]] = pick = _pick(deriver, members[0], matches[0])
            if (pin := variant.pins.get(rule.index)) and not pin.matches(pick.tags):
                raise InvalidField.named(field, f"It is `{excerpt(pick)}`, and `pin` asks for `{pin}`.")
        elif rule.distinct == "global":  # One that the grammar no longer has cannot come again anyway.
            filled[slots.distinct[rule.index]] = frozenset(leaf for found in matches for leaf, _ in found)
        else:
            raise InvalidField.named(field, "Only a rule that is `keep: global` or `distinct: global` has a cast.")
    return tuple(filled[slots.scoped :])


def _pick(deriver: Deriver, member: CastMember, matches: list[tuple[CompiledAlternative, Tags]]) -> Phrase:
    text = member["text"]
    leaf, known = next((one for one in matches if one[0].constant in (text, None)), (None, Tags({})))
    pick = phrase(text, Tags(member["tags"], {text, *known.names}))
    if not deriver.translator:
        return pick
    if words := member.get("translations", {}).get(str(deriver.translator.catalog.locale)):
        return traced(pick, Origin(None, (), translation=phrase(words["text"], Tags(words["tags"]))))
    return traced(pick, Origin(leaf, ())) if leaf and leaf.constant == text else pick
