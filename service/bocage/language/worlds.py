"""Tells a world grammar's placement rules and settings from its text rules."""

from collections.abc import Iterator, Sequence

from bocage.core.diagnostics import TOP
from bocage.language import syntax
from bocage.language.document import Document

PLACEMENT_RULES = ("building", "cover", "plant")
WORLD_SETTINGS = ("shape", "relief", "rivers", "quests")
WORLD_KEYWORDS = ("kind", "near", "roads", "dungeon")
"""The arguments of `settle` and `site` that take a plain word."""


def take_placement_rules(documents: Sequence[Document]) -> dict[str, list[syntax.Rule]]:
    """Takes them and the rules that they call out of the documents, and declares `area` if the grammar does not."""
    by_name: dict[str, list[syntax.Rule]] = {}
    for rule in (rule for document in documents for rule in document.rules):
        by_name.setdefault(rule.head.name, []).append(rule)
    taken: dict[str, list[syntax.Rule]] = {}
    wanted = list(PLACEMENT_RULES)
    while wanted:
        if (name := wanted.pop()) in by_name:
            taken[name] = by_name.pop(name)
            wanted += (called for rule in taken[name] for called in _names_in(rule))
    for document in documents:
        document.rules = [rule for rule in document.rules if rule.head.name not in taken]
    if all(let.name != "area" for document in documents for let in document.lets):
        area = syntax.Let("area", syntax.Number(36, TOP), None, TOP, "The map's area, in square kilometres.")
        documents[0].lets.insert(0, area)
    return taken


def _names_in(rule: syntax.Rule) -> Iterator[str]:
    for alternative in rule.alternatives:
        match alternative.pieces:
            case (syntax.Word(name) | syntax.Call(name),):
                yield name
