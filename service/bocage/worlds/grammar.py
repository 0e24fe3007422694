"""What a world grammar says: its land, its covers and species, and the settlements and sites that it asks for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic, Place, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidGrammar
from bocage.land.generate import LandSpec
from bocage.land.relief.outlines import SHAPES
from bocage.language import syntax
from bocage.language.expressions import as_number, compile_expression, constant
from bocage.language.files import GrammarFiles, named_grammar
from bocage.language.parsing.parser import parse
from bocage.language.values import parse_number, show
from bocage.placement.rules import WorldGrammar
from bocage.quests.derive.bare_actions import require_brackets
from bocage.quests.expand.derivation import Scope
from bocage.quests.loading import TextSpec, deriver_for
from bocage.quests.rules.program import ActOp

NEAR = ("water", "coast", "ford", "hilltop", "wilds")
_ARGUMENTS = {
    "settle": ("kind", "name", "roads", "radius", "near", "x", "y"),
    "site": ("kind", "name", "near", "dungeon", "x", "y"),
}
_RANGES = {"radius": (60, 2000), "x": (-1e5, 1e5), "y": (-1e5, 1e5), "relief": (1, 20_000), "rivers": (0, 8)}
_USUAL_ROADS, _USUAL_RADIUS, _SITE_RADIUS = "lanes", 200, 24
_MOST_REDRAWS = 60


class Wanted(NamedTuple):
    """One `settle` or `site`."""

    is_settlement: bool
    kind: str
    name: str
    radius: float
    near: str
    fixed: tuple[float, float] | None
    grammar: str
    """A settlement's roads, or a site's dungeon if it has one."""
    at: Place


def land_of(grammar: WorldGrammar, usual: LandSpec) -> LandSpec:
    changes: dict[str, Any] = {}
    for name in grammar.settings.keys() & _RANGES.keys():
        setting, written = grammar.settings[name], parse("expression", grammar.settings[name].value)
        formula = compile_expression(written, lambda node: _parameter(node, grammar))
        changes[name] = _in_range(name, as_number(formula((), grammar.params), setting.at), setting.at)
    if shape := word_of(grammar, "shape"):
        if shape not in SHAPES:
            hint = did_you_mean(shape, SHAPES, f"The shapes are {listing(SHAPES)}.")
            at = grammar.settings["shape"].at
            raise InvalidGrammar.at(at, "bad-setting", f"There is no shape `{excerpt(shape)}`.", hint)
        changes["shape"] = next(known for name, known in SHAPES.items() if name == shape)
    return replace(usual, **changes)


def word_of(grammar: WorldGrammar, setting: str) -> str:
    """A setting that is a word, or a parameter that holds one. Empty if it is not set."""
    word = grammar.settings[setting].value.unquoted() if setting in grammar.settings else ""
    return show(grammar.params.get(word, word))


def wanted_by(files: GrammarFiles, grammar: WorldGrammar, context: Context) -> tuple[list[Wanted], list[Diagnostic]]:
    """The start rule's steps. A name that is taken is replaced by one that the same step gives in another draw."""
    if not grammar.has_text_rules:
        return [], []
    with deriver_for(TextSpec(files, grammar.params, max_steps=context.limits.max_steps), context) as deriver:
        require_brackets(whole := deriver.weighted(0), _ARGUMENTS, deriver.variant.program)
        wanted, taken = [*_wanted_in(whole, files)], set[str]()
        spare: dict[Place, list[str]] = {}
        draws = count(1)
        for number, one in enumerate(wanted):
            names = spare.setdefault(one.at, [])
            while one.name in taken and (names or (draw := next(draws)) <= _MOST_REDRAWS):
                if not names:
                    deriver.renew_effort()
                    for other in _wanted_in(deriver.weighted(draw), files):
                        spare.setdefault(other.at, []).append(other.name)
                if names:
                    one = one._replace(name=names.pop())
            wanted[number] = one._replace(name=unused_name(one.name, taken))
        return wanted, deriver.variant.program.warnings


def unused_name(name: str, taken: set[str]) -> str:
    """With a number, if need be. It is then taken."""
    name = next(each for each in (f"{name} {n}" if n > 1 else name for n in count(1)) if each not in taken)
    taken.add(name)
    return name


def _parameter(node: syntax.Expression, grammar: WorldGrammar) -> Any:
    return (
        constant(grammar.params[node.name]) if isinstance(node, syntax.Name) and node.name in grammar.params else None
    )


def _wanted_in(scope: Scope, files: GrammarFiles) -> Iterator[Wanted]:
    for act, values in scope.steps:
        given = _arguments(act, values)
        is_settlement, near = act.action == "settle", given.get("near", "")
        numbers = {name: _number(name, given[name], act.at) for name in given.keys() & _RANGES.keys()}
        if near and near not in NEAR:
            hint = did_you_mean(near, NEAR, f"It is one of {listing(NEAR)}.")
            raise InvalidGrammar.at(act.at, "wrong-arguments", f"`near` cannot be `{excerpt(near)}`.", hint)
        if ("x" in numbers) != ("y" in numbers) or (near and "x" in numbers):
            message = "A place is fixed by `x` and `y` together, or is sought by `near`."
            raise InvalidGrammar.at(act.at, "wrong-arguments", message, "Give both numbers, or `near`, or neither.")
        named = given.get("roads", _USUAL_ROADS) if is_settlement else given.get("dungeon", "")
        if named:
            named_grammar(files, named, "roads" if is_settlement else "dungeon", act.at)
        kind = given.get("kind") or ("village" if is_settlement else "ruin")
        radius = numbers.get("radius", _USUAL_RADIUS if is_settlement else _SITE_RADIUS)
        fixed = (numbers["x"], numbers["y"]) if "x" in numbers else None
        yield Wanted(is_settlement, kind, given.get("name") or kind.capitalize(), radius, near, fixed, named, act.at)


def _arguments(act: ActOp, values: list[Any]) -> Mapping[str, str]:
    """One with no name takes the first parameter that is still free."""
    if act.action not in _ARGUMENTS:
        hint = did_you_mean(act.action, _ARGUMENTS, "Its actions are `settle` and `site`.")
        raise InvalidGrammar.at(act.at, "unknown-action", f"A world has no action `{excerpt(act.action)}`.", hint)
    known, given = _ARGUMENTS[act.action], dict[str, str]()
    for (name, register), is_named in zip(act.arguments, act.named, strict=True):
        name = name if is_named else next((free for free in known if free not in given), name)
        if name not in known or name in given:
            hint = did_you_mean(name, set(known) - {name}, f"Write `{act.action}({', '.join(known)})`.")
            message = f"`{act.action}` has no place for `{excerpt(name)}`."
            raise InvalidGrammar.at(act.at, "wrong-arguments", message, hint)
        given[name] = str(show(values[register]))
    return given


def _number(name: str, text: str, at: Place) -> float:
    if (number := parse_number(text)) is None:
        raise InvalidGrammar.at(at, "wrong-arguments", f"`{name}` cannot be `{excerpt(text)}`.", "It is a number.")
    return _in_range(name, number, at)


def _in_range(name: str, number: float, at: Place) -> float:
    low, high = _RANGES[name]
    if not low <= number <= high:
        message = f"`{name}` cannot be {show(number)}."
        raise InvalidGrammar.at(at, "out-of-range", message, f"It is a number from {low:,.0f} to {high:,.0f}.")
    return float(number)
