"""A finished derivation as a caller gets it."""

from __future__ import annotations

from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NotRequired

import orjson
from typing_extensions import TypedDict

from bocage.core.errors import InvalidGrammar, NothingFits
from bocage.core.json import to_json
from bocage.language.values import Phrase, parse_number, plain_number, show, symbols_of
from bocage.quests.derive.deriver import Deriver
from bocage.quests.expand.derivation import Expansion, Scope
from bocage.quests.rules.facts import EFFECTS, fact_of
from bocage.quests.rules.work import CHARACTERS_A_STEP, FEW_STEPS

_Wording = Callable[[Any], str]


class Pick(TypedDict):
    """What was picked for a rule, or given to an action."""

    text: str
    tags: dict[str, Any]
    number: NotRequired[int | float]


class Step(TypedDict):
    """An action, for the game to carry out."""

    action: str
    args: dict[str, Pick]


class Derivation(TypedDict):
    """One expansion. A mention that repeats an earlier text has `repeated`, and no line or children."""

    rule: str
    text: str
    line: NotRequired[int]
    column: NotRequired[int]
    repeated: NotRequired[bool]
    children: list[Derivation]


class QuestFacts(TypedDict):
    """What must be true and false for a quest to make sense, and what finishing it changes."""

    needs: list[str]
    forbids: list[str]
    grants: list[str]
    revokes: list[str]


class Quest(TypedDict):
    """One result, or one of its parts."""

    id: str
    text: str
    fields: dict[str, str]
    symbols: list[str]
    picks: dict[str, list[Pick]]
    steps: list[Step]
    parts: list[Quest]
    rule: NotRequired[str]
    tree: NotRequired[Derivation]
    facts: NotRequired[QuestFacts]
    after: NotRequired[list[str]]


def quest_of(deriver: Deriver, outer: Scope, number: int) -> Quest:
    """Call it straight after the derivation, whose slots the fields go on from."""
    variant = deriver.variant
    shared = deriver.expander.slots[variant.slots.scoped :]
    word, read = wording_of(deriver), list(deriver.expander.facts_read)
    whole = _described(deriver, outer, word)
    if outer.node:
        whole["tree"] = _tree(outer.node, word)
    scopes = [(outer, whole)]
    for position, (scope, quest) in enumerate(scopes):  # It grows, as parts may nest deeper than Python's stack.
        if variant.program.fields:
            quest["fields"] = _fields(deriver, scope, number, position, shared)
            read += deriver.field_expander.facts_read if quest["fields"] else ()
        for part in scope.parts:
            quest["parts"].append(_described(deriver, part, word))
            quest["parts"][-1]["rule"] = part.rule.name if part.rule else ""
            scopes.append((part, quest["parts"][-1]))
    if deriver.facts is not None:
        changes = changes_of(outer).items()
        whole["facts"] = QuestFacts(
            needs=sorted({fact for fact, is_true in read if is_true}),
            forbids=sorted({fact for fact, is_true in read if not is_true}),
            grants=[fact for fact, is_true in changes if is_true],
            revokes=[fact for fact, is_true in changes if not is_true],
        )
    return whole


def wording_of(deriver: Deriver) -> _Wording:
    """Gives any text of the latest derivation as the player reads it."""
    return deriver.translator.wording(deriver.expander) if deriver.translator else str


def changes_of(scope: Scope) -> dict[str, bool]:
    """What a quest leaves each fact as. Of two steps that change one fact, the later wins."""
    effects = ((act, values) for act, values in scope.steps if act.action in EFFECTS and act.arguments)
    return {fact_of(values[at] for _, at in act.arguments): EFFECTS[act.action] for act, values in effects}


def id_of(deriver: Deriver, scope: Scope) -> str:
    """Made only of what the quest is, so that it outlives a change of parameters or an edit of the grammar."""
    essence: list[Any] = []
    rules, identity, scopes = deriver.variant.rules, deriver.variant.program.identity, [scope]
    for inner in scopes if identity else ():
        scopes += inner.parts
        essence += [
            (rules[index].name, [*map(_essence, inner.picks[index])]) for index in identity if index in inner.picks
        ]
    if not essence:
        _spend_on_steps(deriver, scope)
        essence = [
            (act.action, {name: _essence(values[at]) for name, at in act.arguments}) for act, values in scope.steps
        ]
    return digest_of(orjson.dumps(essence or scope.text, option=orjson.OPT_SORT_KEYS))


def digest_of(essence: bytes) -> str:
    return blake2b(essence, digest_size=8).hexdigest()


def json_of(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return to_json(quest_of(deriver, scope, number))


def text_of(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return line_of(wording_of(deriver)(scope.text) if deriver.translator else scope.text)


def line_of(text: str) -> bytes:
    return text.replace("\n", "\\n").replace("\r", "\\r").encode()


def _essence(value: Any) -> tuple[str, Any]:
    """Two things of one name are told apart by their `id` tags. Other tags may be tuned without making a new quest."""
    return (value, value.tags.values.get("id")) if isinstance(value, Phrase) else (show(value), None)


def _spend_on_steps(deriver: Deriver, scope: Scope) -> None:
    """Many steps can each repeat one long text, which costs nothing until it is written out."""
    if len(scope.steps) > FEW_STEPS and not scope.steps_paid_for:
        scope.steps_paid_for = True
        characters = sum(len(show(values[at])) for act, values in scope.steps for _, at in act.arguments)
        deriver.budget.spend(characters // CHARACTERS_A_STEP)


def _described(deriver: Deriver, scope: Scope, word: _Wording) -> Quest:
    rules, listed = deriver.variant.rules, deriver.variant.listed
    _spend_on_steps(deriver, scope)
    steps: list[Step] = []
    for act, values in scope.steps:
        steps.append(
            {"action": act.action, "args": {name: argument_of(values[at], word) for name, at in act.arguments}}
        )
    text = word(scope.text)
    return {
        "id": id_of(deriver, scope),
        "text": text,
        "fields": {},
        "symbols": [text] if deriver.translator else [*symbols_of(scope.text)],
        "picks": {
            rules[index].name: [pick_of(pick, word) for pick in picks]
            for index, picks in scope.picks.items()
            if index in listed
        },
        "steps": steps,
        "parts": [],
    }


def pick_of(text: str, word: _Wording = str) -> Pick:
    return {"text": word(text), "tags": text.tags.copy() if isinstance(text, Phrase) else {}}


def argument_of(value: Any, word: _Wording = str) -> Pick:
    if isinstance(value, str):
        pick, number = pick_of(value, word), parse_number(value)
    else:
        pick, number = pick_of(show(value)), None if isinstance(value, bool | tuple) else value
    if number is not None:
        pick["number"] = plain_number(number)
    return pick


def _fields(deriver: Deriver, scope: Scope, number: int, position: int, shared: list[Any]) -> dict[str, str]:
    """Fields are written for the whole quest. A part that they cannot be completed in has none."""
    variant = deriver.variant
    try:
        texts = deriver.fields(scope, number, position, shared)
    except (NothingFits, InvalidGrammar):
        if position:
            return {}
        raise
    word = deriver.translator.wording(deriver.field_expander) if deriver.translator else str
    return {variant.rules[index].name: word(text) for index, text in zip(variant.program.fields, texts, strict=True)}


def _tree(root: Expansion, word: _Wording) -> Derivation:
    tops: list[Derivation] = []
    unvisited = [(child, tops) for child in reversed(root.children)]
    while unvisited:
        node, siblings = unvisited.pop()
        if not isinstance(node, Expansion):
            siblings.append({"rule": node[0].name, "text": word(node[1]), "repeated": True, "children": []})
            continue
        for level in node.option.levels:
            at = node.option.leaf.at if level is node.option.levels[-1] else level.rule.at
            siblings.append(
                {"rule": level.rule.name, "text": word(node.text), "line": at.line, "column": at.column, "children": []}
            )
            siblings = siblings[-1]["children"]
        unvisited += ((child, siblings) for child in reversed(node.children))
    return tops[-1]
