"""What a building of each use is like, and the tags that change that."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.language.values import show
from bocage.placement.rules import Outcome
from bocage.roads.buildings.tables import BARN, CHURCH, HOUSE, INN, ROOFINGS, ROOFS, SHOP, WALLS

ANY = -1
"""It is left to the town's own style, and to chance."""


class Form(NamedTuple):
    kind: int
    width: float
    depth: float
    storeys: int
    roof: int = ANY
    walls: int = ANY
    roofing: int = ANY


_FORMS = {
    "house": Form(HOUSE, 10.5, 7, 2),
    "cottage": Form(HOUSE, 9, 5.8, 1),
    "farmhouse": Form(HOUSE, 14, 7.5, 2),
    "hall": Form(HOUSE, 18, 10, 2, ROOFS.index("hipped")),
    "shop": Form(SHOP, 10, 8, 2),
    "inn": Form(INN, 15, 8.5, 2),
    "barn": Form(BARN, 15, 8, 1, walls=WALLS.index("boards")),
    "church": Form(CHURCH, 10, 25, 1, ROOFS.index("gabled"), WALLS.index("stone"), ROOFINGS.index("slate")),
}
_CHOICES = {"roof": ROOFS, "walls": WALLS, "roofing": ROOFINGS}
_RANGES = {"storeys": (1, 200), "width": (4, 500), "depth": (4, 500)}


def form_of(outcome: Outcome) -> Form:
    """A word of the designer's own is built as a house, unless its tag `like` names another."""
    if "stories" in outcome.tags:  # As it is spelt in America.
        outcome = outcome._replace(tags={"storeys": outcome.tags["stories"], **outcome.tags})
    like = list(_FORMS)[_chosen(outcome, "like", list(_FORMS))] if "like" in outcome.tags else outcome.word
    changes: dict[str, Any] = {
        tag: _chosen(outcome, tag, names) for tag, names in _CHOICES.items() if tag in outcome.tags
    }
    changes |= {tag: _number(outcome, tag) for tag in _RANGES if tag in outcome.tags}
    return _FORMS.get(like, _FORMS["house"])._replace(**changes)


def _chosen(outcome: Outcome, tag: str, names: Sequence[str]) -> int:
    if (value := show(outcome.tags[tag])) not in names:
        raise _bad_tag(outcome, tag, did_you_mean(value, names, f"It is one of {listing(names)}."))
    return names.index(value)


def _number(outcome: Outcome, tag: str) -> float:
    value, (low, high), is_whole = outcome.tags[tag], _RANGES[tag], tag == "storeys"
    if isinstance(value, str | list | bool) or not low <= value <= high or (is_whole and value % 1):
        raise _bad_tag(outcome, tag, f"It is a {'whole ' * is_whole}number from {low} to {high}.")
    return value


def _bad_tag(outcome: Outcome, tag: str, hint: str) -> InvalidGrammar:
    return InvalidGrammar.at(outcome.at, "bad-tag", f"`{tag}` cannot be `{excerpt(show(outcome.tags[tag]))}`.", hint)
