"""What the turtle would draw otherwise than the tool that a grammar comes from."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from bocage.core.diagnostics import Diagnostic, adding, correction, diagnostic, excerpt, listing
from bocage.growth.compile.alphabet import Alphabet
from bocage.growth.tables import Action
from bocage.growth.vocabulary import STEERING
from bocage.language import syntax
from bocage.language.dialects.lsystems import Dialect
from bocage.language.growth.syntax import Module, Production
from bocage.language.report import Report

_SIGNS = {
    "~": "for a random turn, write `+(random(-20, 20))`, and for a surface, `leaf(0.3)`",
    "#": "for a wider line, write `!(width)`",
    "_": "for a length, write `F(length)`, and for a width, `!(width)`",
    ";": "for an angle, write `+(angle)`, and for the next colour, `'`",
    "?": "for a width, write `!(width)`, and for the turtle's place, `x`, `y` and `z`",
    "@": "for an angle, write `+(angle)`, and for a dot or a ball, `leaf(size)`",
    "*": "for a turn of half a circle, write `/(180)`",
}
_HOUDINI_LETTERS = {
    "H": "for half a step, write `F(0.5)`",
    "h": "for half a move, write `f(0.5)`",
    "G": "for a step, write `F`",
    "T": "for gravity, add `tropism: 0, -1, 0, 0.2`",
    **dict.fromkeys("JKM", "for a leaf, write `leaf(0.3)`"),
}
_REMARK = re.compile(r"\s//\s*+([A-Za-z]?[a-z]{2,}+\b)(?!\()")
_TURNS = (Action.TURN, Action.PITCH, Action.ROLL)


def drawn_on_wikipedia(rules: Sequence[Production], axiom: Sequence[Module]) -> set[str]:
    """There `G` draws and, where there is no `F`, every variable."""
    used = {module.name for module in (*axiom, *(one for rule in rules for one in rule.modules))}
    if any(rule.interprets for rule in rules) or not used.isdisjoint(("trunk", "branch", "{")):
        return set()
    variables = set() if "F" in used else {rule.head.subject.name for rule in rules} - STEERING.keys()
    return (variables | used & {"G"}) - {"f"}


def unread_signs(productions: Sequence[Production], alphabet: Alphabet, dialect: Dialect) -> Iterator[Diagnostic]:
    """A symbol that a rule names is the grammar's own, whatever another tool would make of it."""
    heads = [production.head for production in productions]
    own = {pattern.name for head in heads for pattern in (head.subject, *head.left, *head.right)}
    meanings = _SIGNS | (_HOUDINI_LETTERS if dialect == "houdini" else {})
    modules = [one for production in productions for one in production.modules if one.name in meanings]
    if unread := [one for one in modules if one.name not in own and alphabet.action(one.name) == Action.NOTHING]:
        names = list(dict.fromkeys(module.name for module in unread))
        whose = {"houdini": "Houdini", "lpy": "L-Py"}.get(dialect, "Houdini, L-Py or cpfg")
        message = f"{listing(names)} would do nothing here, and {'have meanings' if names[1:] else 'has a meaning'}"
        cures = "".join(f"`{name}`: {meanings[name]}. " for name in names)
        hint = f"{cures}If it is meant to do nothing, give it a rule that makes it again."
        yield diagnostic("error", "foreign-notation", f"{message} in {whose}.", unread[0].at, hint)


def unset_angle(productions: Sequence[Production], alphabet: Alphabet) -> Iterator[Diagnostic]:
    """For Wikipedia, which gives the angle in its prose."""
    modules = (module for production in productions for module in production.modules)
    if turn := next((one for one in modules if alphabet.action(one.name) in _TURNS and not one.arguments), None):
        message, hint = f"`{turn.name}` turns, and no angle is given.", "Add the source's, as in `angle: 90`."
        yield diagnostic("error", "no-angle", message, turn.at, hint, adding("angle: 90"))


def check_remarks(rules: Sequence[Production], names: Container[str], report: Report) -> None:
    """`// a remark` would be two rolls, and then its letters."""
    for side in (side for rule in rules for side in rule.alternatives):
        if (found := _REMARK.search(side.written)) and found[1] not in names:
            hint = correction("A comment starts with `#`. For two rolls, write `/ /`.", "//", "#")
            report.error(side.at, "ambiguous", "`//` may start a comment, or be two rolls.", hint)


def check_odds(rules: Sequence[Production], dialect: Dialect, report: Report) -> None:
    """Where other tools' odds add up to under 1, the symbol stays for the rest. Our weights are only compared."""
    pools: defaultdict[object, list[Production]] = defaultdict(list)
    for rule in rules:
        head = rule.head
        context = tuple(tuple(pattern.name for pattern in side) for side in (head.left, head.right))
        pools[head.subject.name, len(head.subject.parameters), context, rule.interprets].append(rule)
    for pool in pools.values():
        weights = [side.weight for rule in pool for side in rule.alternatives]
        odds = [weight for weight in weights if isinstance(weight, syntax.Number)]
        if len(odds) < len(weights) or not 0 < (total := sum(one.value for one in odds)) < 0.985:
            continue
        subject, first = pool[0].head.subject, pool[0].alternatives[0]
        stays = f"{subject.name}({', '.join(subject.parameters)})".removesuffix("()")
        others = " | …" * (len(odds) > 1)
        spelled = f"{stays} -> {excerpt(first.written)} : {odds[0].value:g}{others} | {stays} : {1 - total:g}"
        message = f"The odds of `{subject.name}` add up to {total:g}, and here one of its alternatives always applies."
        if dialect == "houdini" or odds[0].at < first.at:
            report.error(odds[0].at, "doubtful-odds", message, f"To leave it as it is otherwise, write `{spelled}`.")
        elif len(odds) == 1:
            report.warn(odds[0].at, "doubtful-odds", message, f"To leave it as it is otherwise, write `{spelled}`.")
