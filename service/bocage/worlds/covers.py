"""What the outcomes of the `cover` and `plant` rules mean."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PIL import ImageColor

from bocage.core.context import Context
from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.core.limits import Limits
from bocage.geometry.colour import Colour
from bocage.geometry.vectors import Whole
from bocage.language.files import GrammarFiles, named_grammar
from bocage.language.syntax import Scalar
from bocage.language.values import show
from bocage.placement.rules import Outcome, WorldGrammar
from bocage.trees import generate as trees

VARIANTS = 3
"""Trees that are grown for each species and set of tags."""
_SPACINGS = (1.5, 500)
_TALL = 4.5


class Cover(NamedTuple):
    name: str
    colour: Colour
    spacing: float
    """Metres between plants."""
    is_hedged: bool = False


GRASS, HEDGE = Cover("grass", (132, 160, 84), 24), Cover("hedge", (70, 100, 50), 2.6)
GARDEN, GREEN = Cover("garden", (122, 156, 78), 11), Cover("green", (126, 166, 80), 0)
SQUARE = Cover("square", (158, 150, 138), 0)
WOOD = Cover("wood", (84, 112, 58), 11)
_BUILT_IN = {
    cover.name: cover
    for cover in (
        Cover("field", (206, 184, 104), 24, is_hedged=True),
        Cover("pasture", (128, 168, 80), 24, is_hedged=True),
        WOOD,
        Cover("heath", (146, 142, 96), 6),
        Cover("marsh", (112, 138, 104), 8),
        Cover("rock", (146, 142, 132), 16),
        GRASS,
    )
}


class Species(NamedTuple):
    name: str
    params: Mapping[str, Scalar]
    grammar: GrammarFiles | None
    """None for a prop, which is the game's own."""
    first_variant: int
    """Those of one name and other tags are numbered on from one another."""
    is_tall: bool = False


def covers_of(grammar: WorldGrammar) -> list[Cover]:
    """By the `cover` rule's outcome, and last what `nil` leaves. With no such rule, all is wood."""
    if "cover" not in grammar.rules:
        return [WOOD]
    return [*map(_cover, grammar.rules["cover"].outcomes), GRASS]


def species_of(grammar: WorldGrammar, files: GrammarFiles, limits: Limits) -> tuple[list[Species], Whole]:
    """Each once; and by the `plant` rule's outcome, an index into them."""
    known: dict[tuple[str, str], Species] = {}
    outcomes = grammar.rules["plant"].outcomes if "plant" in grammar.rules else []
    for outcome in outcomes:
        if _identity(outcome) not in known:
            limits.require("max_species", len(known) + 1, "The number of the `plant` rule's species")
            first = VARIANTS * sum(name == outcome.word for name, _ in known)
            known[_identity(outcome)] = _species(outcome, files, first, limits)
    return [*known.values()], np.array([[*known].index(_identity(outcome)) for outcome in outcomes], np.intp)


def _identity(outcome: Outcome) -> tuple[str, str]:
    return outcome.word, repr(sorted(outcome.tags.items()))


def _cover(outcome: Outcome) -> Cover:
    word, tags, at = outcome
    if word not in _BUILT_IN and "colour" not in tags:
        hint = f'Write `{excerpt(word)} {{colour: "#7a9a50"}}`. Those that have one are {", ".join(_BUILT_IN)}.'
        raise InvalidGrammar.at(at, "bad-tag", f"The cover `{excerpt(word)}` has no `colour`.", hint)
    cover = _BUILT_IN.get(word, GRASS)._replace(name=word)
    for tag, value in tags.items():
        if tag == "colour":
            cover = cover._replace(colour=_colour(show(value), outcome))
        elif tag == "hedged" and isinstance(value, bool):
            cover = cover._replace(is_hedged=value)
        elif tag == "spacing" and isinstance(value, int | float) and _SPACINGS[0] <= value <= _SPACINGS[1]:
            cover = cover._replace(spacing=float(value))
        else:
            hint = "It has `colour`; `spacing`, from {} to {} m; and `hedged`, true or false.".format(*_SPACINGS)
            raise InvalidGrammar.at(at, "bad-tag", f"A cover cannot have `{excerpt(f'{tag}: {show(value)}')}`.", hint)
    return cover


def _colour(text: str, outcome: Outcome) -> Colour:
    try:
        red, green, blue = ImageColor.getrgb(text)[:3]
    except ValueError:
        hint = 'Write `colour: "#7a9a50"`, or a name such as `olive`.'
        raise InvalidGrammar.at(outcome.at, "bad-tag", f"`{excerpt(text)}` is no colour.", hint) from None
    return red, green, blue


def _species(outcome: Outcome, files: GrammarFiles, first_variant: int, limits: Limits) -> Species:
    word, tags, at = outcome
    params = {name: show(value) if isinstance(value, list) else value for name, value in tags.items() if name != "prop"}
    if not isinstance(is_prop := tags.get("prop", False), bool):
        raise InvalidGrammar.at(at, "bad-tag", f"`prop` cannot be `{excerpt(show(is_prop))}`.", "Write `prop: true`.")
    if is_prop:
        return Species(word, params, None, first_variant)
    grammar = named_grammar(
        files, word, "tree", at, f"For the game's own asset, write `{excerpt(word)} {{prop: true}}`."
    )
    try:
        tree = trees.generate(trees.TreeSpec(grammar, params), Context.root(1, limits=limits))
    except InvalidField as refusal:
        message = f"`{word}` cannot have these tags. {refusal.detail.replace('`params.', '`')}"
        raise InvalidGrammar.at(at, "bad-tag", message, "A plant's tags are its tree grammar's parameters.") from None
    return Species(word, params, grammar, first_variant, bool(tree.skeleton.segments.end[:, 1].max(initial=0) > _TALL))
