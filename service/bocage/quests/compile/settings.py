"""The settings of a text grammar: `keep:`, `fields:`, `plural:` and the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bocage.core.diagnostics import did_you_mean, listing
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.document import Document, Setting
from bocage.language.files import KINDS
from bocage.language.parsing.parser import parse
from bocage.language.worlds import WORLD_SETTINGS
from bocage.quests.compile.names import Names
from bocage.quests.rules.program import CompiledRule, Extent, Notation

_NAMES = ["start", "keep", "distinct", "scope", "fields", "identity", "join", "notation", "kind"]
_NAMES += ["plural", "past", "article"]
_OF_GROWTH = {"axiom", "ω", "iterations", "n", "derivation length", "angle", "δ", "step", "width", "ignore", "draw"}
_OF_GROWTH |= {"tropism", "snap", "loops", "clearance", "variables", "constants"}
_ONCE = {"start", "join", "notation", "kind", "style", *WORLD_SETTINGS}
_PHRASE = r'"[^"]*+"|[^=,;"\s]++(?:[^\S\n]++[^=,;"\s]++)*+|[^\S\n](?=\n*+=|[,;\n]|$)'
"""Quoted text, some words, or a blank. A run of spaces can be read in only one way, or a mistake takes cubic time."""
_FORM = re.compile(rf"\s*(?P<word>{_PHRASE})\s*+=\s*(?P<form>{_PHRASE})\s*(?:[,;\n]|$)")


@dataclass
class FileSettings:
    """The settings that belong to one file. The others are marked on the rules that they name."""

    start: CompiledRule | None = None
    notation: Notation | None = None
    join: str | None = None
    style: str | None = None
    fields: list[CompiledRule] = field(default_factory=list)
    identity: list[CompiledRule] = field(default_factory=list)


def apply_settings(document: Document, names: Names, *, of_world: bool) -> FileSettings:
    own = FileSettings()
    seen: dict[str, Setting] = {}
    of_dungeon = any(each.name == "kind" and "dungeon" in each.value.masked.lower() for each in document.settings)
    for setting in document.settings:
        with names.report.recovering():
            first = seen.setdefault(setting.name, setting)
            if setting.name in _ONCE and first is not setting:
                raise setting.set_twice(setting.name, first)
            if of_dungeon and setting.name == "style":
                own.style = _one_of(setting, ["rooms", "caves"])
            elif not (of_world and setting.name in WORLD_SETTINGS):
                _apply(setting, own, names)
    return own


def _apply(setting: Setting, own: FileSettings, names: Names) -> None:
    match setting.name:
        case "start":
            own.start = _without_parameters(_only_rule(setting, names), setting)
        case "keep" | "distinct":
            for rule, extent in _rules(setting, names):
                if getattr(rule, setting.name) != "global":
                    setattr(rule, setting.name, extent)
        case "scope":
            for rule, _ in _rules(setting, names):
                rule.scope = True
        case "fields":
            own.fields += (_without_parameters(rule, setting) for rule, _ in _rules(setting, names))
        case "identity":
            own.identity += (rule for rule, _ in _rules(setting, names))
        case "join":
            own.join = _quoted(setting)
        case "notation":
            own.notation = "letters" if _one_of(setting, ["letters", "words"]) == "letters" else "words"
        case "kind":
            if KINDS[_one_of(setting, list(KINDS))] not in ("quest", "world", "dungeon"):
                message = f"This is a growth grammar (`kind: {setting.value.masked}`), and a text grammar is needed."
                raise InvalidGrammar.at(setting.at, "wrong-kind", message, "Send it to the route for its kind.")
        case "plural" | "past" | "article":
            getattr(names.irregulars, setting.name).update(_forms(setting))
        case _:
            names.broken.add(setting.name)  # It may be a rule with a colon for its arrow.
            raise InvalidGrammar.at(
                setting.at, "unknown-setting", f"There is no setting `{setting.name}`.", _hint(setting)
            )


def _hint(setting: Setting) -> str:
    if setting.name in ("pair", "let"):
        return f"Write no colon after `{setting.name}`."
    if setting.name in WORLD_SETTINGS and "|" not in setting.value.masked:
        return "That is a setting of world grammars, which say `kind: world`."
    if setting.name == "style" and "|" not in setting.value.masked:
        return "That is a setting of dungeon grammars, which say `kind: dungeon`."
    if setting.name in _OF_GROWTH:
        return "That is a setting of growth grammars, and this is read as a text grammar."
    otherwise = f"For a rule, write `{setting.name} -> ...`; for a parameter, `let {setting.name} = ...`."
    return otherwise if "|" in setting.value.masked else did_you_mean(setting.name, _NAMES, otherwise)


def _rules(setting: Setting, names: Names) -> Iterator[tuple[CompiledRule, Extent]]:
    """`global` holds up to the next comma: `keep: global hero, place` keeps only the hero across scopes."""
    value = setting.value
    words = list(re.finditer(r"[^\s,]+|,", value.masked))
    if not words:
        raise InvalidGrammar.at(setting.at, "syntax", f"`{setting.name}` names no rule.", "List rules, with commas.")
    extent: Extent = "scope"
    for word, following in zip(words, [*words[1:], None], strict=True):
        if word[0] == ",":
            extent = "scope"
        elif word[0] == "global" and following and following[0] != "," and setting.name in ("keep", "distinct"):
            extent = "global"
        else:
            with names.report.recovering():
                yield names.rule(syntax.Name(value.unquoted(*word.span()), value.place(word.start()))), extent


def _only_rule(setting: Setting, names: Names) -> CompiledRule:
    value = setting.value
    if len(value.masked.split()) != 1:
        raise InvalidGrammar.at(setting.at, "syntax", "`start` names one rule.", "Write `start: quest`.")
    return names.rule(syntax.Name(value.unquoted(), value.place()))


def _without_parameters(rule: CompiledRule, setting: Setting) -> CompiledRule:
    if rule.arity:
        message = f"`{rule.name}` takes arguments, which `{setting.name}` cannot give."
        raise InvalidGrammar.at(setting.at, "wrong-arguments", message, "Name a rule that calls it.")
    return rule


def _one_of(setting: Setting, allowed: list[str]) -> str:
    value = setting.value.unquoted().lower()
    if value not in allowed:
        hint = did_you_mean(value, allowed, f"It is one of {listing(allowed)}.")
        raise InvalidGrammar.at(setting.value.place(), "bad-setting", f"`{setting.name}` cannot be `{value}`.", hint)
    return value


def _quoted(setting: Setting) -> str:
    if re.fullmatch(r'"[^"]*"', setting.value.masked):
        literal: str | None = parse("expression", setting.value).literal
        if literal is not None:
            return literal
    raise InvalidGrammar.at(setting.value.place(), "bad-setting", "`join` takes text in quotes.", 'Write `join: ""`.')


def _forms(setting: Setting) -> Iterator[tuple[str, str]]:
    value, done = setting.value, 0
    while done < len(value.masked) or not done:
        found = _FORM.match(value.masked, done)
        if not found:
            hint = "Write `plural: wolf = wolves, ox = oxen`, `past: slay = slew` or `article: herb = an`."
            raise InvalidGrammar.at(value.place(done), "bad-setting", f"`{setting.name}` takes `word = form`.", hint)
        word, form = (value.unquoted(*found.span(group)) for group in ("word", "form"))
        yield word.lower(), form.removesuffix(f" {word}") if setting.name == "article" else form
        done = found.end()
