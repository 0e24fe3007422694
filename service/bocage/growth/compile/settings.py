"""The settings that every growth grammar has: `axiom:`, `angle:` and the rest."""

import re
from dataclasses import dataclass, field, replace

from bocage.core.diagnostics import did_you_mean, excerpt
from bocage.core.errors import InvalidGrammar
from bocage.growth.compile.notation import Notation
from bocage.growth.vocabulary import Vocabulary
from bocage.language import syntax
from bocage.language.document import Setting
from bocage.language.files import KINDS
from bocage.language.growth.parser import parse_right_side
from bocage.language.growth.syntax import Module, RightSide
from bocage.language.parsing.parser import Fragment, parse
from bocage.language.report import Report
from bocage.language.syntax import Expression

_ALIASES = {"start": "axiom", "ω": "axiom", "n": "iterations", "derivation length": "iterations", "δ": "angle"}
_ALIASES |= {"premise": "axiom", "generations": "iterations"}
_NUMBERS = ("iterations", "angle", "step", "width")
_LISTS = ("ignore", "draw")
_REMARKS = ("variables", "constants", "alphabet")
NAMES = ("axiom", "tropism", "notation", "kind", *_NUMBERS, *_LISTS, *_REMARKS, *_ALIASES)

_OF_TEXT = {"keep", "distinct", "scope", "fields", "identity", "join", "plural", "past", "article"}
_DEGREES = re.compile(r"(?:[°º◦˚]|(?<=[\d ])deg(?:rees)?)$")
_SYMBOL = re.compile(r'@v|\w+|[^\s,"“”]')


@dataclass
class GrowthSettings:
    axiom: RightSide | None = None
    numbers: dict[str, Expression] = field(default_factory=dict)
    tropism: tuple[Expression, ...] = ()
    symbols: dict[str, list[Module]] = field(default_factory=lambda: {name: [] for name in _LISTS})
    """Those of `ignore` and `draw`, as written."""
    notation: Notation | None = None
    own: list[Setting] = field(default_factory=list)
    """Those that are the vocabulary's to read."""
    axiom_is_broken: bool = False


def read_settings(written: list[Setting], vocabulary: Vocabulary, report: Report) -> GrowthSettings:
    settings = GrowthSettings()
    seen: dict[str, Setting] = {}
    for setting in written:
        name = _ALIASES.get(setting.name, setting.name)
        with report.recovering():
            if name in vocabulary.settings:
                settings.own.append(setting)
            elif name not in NAMES:
                message = f"There is no setting `{excerpt(name)}`."
                raise InvalidGrammar.at(setting.at, "unknown-setting", message, _hint(setting, vocabulary))
            elif seen.setdefault(name, setting) is not setting and name not in _LISTS:
                raise setting.set_twice(name, seen[name])
            else:
                _apply(name, setting.value, settings, vocabulary)
    return settings


def _apply(name: str, value: Fragment, settings: GrowthSettings, vocabulary: Vocabulary) -> None:
    word = value.unquoted().lower()
    if name == "axiom":
        settings.axiom_is_broken = True
        axiom = parse_right_side(value)
        if axiom.weight or not axiom.modules:
            raise _refusal(value, "`axiom` takes symbols, and nothing else.", "Write `axiom: F A(3)`.")
        settings.axiom, settings.axiom_is_broken = axiom, False
    elif name in _NUMBERS:
        unit = _DEGREES.search(value.masked) if name == "angle" else None
        settings.numbers[name] = parse("expression", value.cut(0, unit.start()) if unit else value)
    elif name in _LISTS:
        plain = value.written(0, len(value.masked)) if '"' in value.masked else value.masked
        settings.symbols[name] += (Module(found[0], value.place(found.start())) for found in _SYMBOL.finditer(plain))
    elif name == "tropism":
        settings.tropism = _tropism(value)
    elif name == "notation":
        if word not in ("letters", "words"):
            raise _refusal(value, f"`notation` cannot be `{excerpt(word)}`.", "It is `letters` or `words`.")
        settings.notation = "letters" if word == "letters" else "words"
    elif name == "kind" and word not in KINDS:
        raise _refusal(value, f"`kind` cannot be `{excerpt(word)}`.", "It is `quest`, `tree` or `roads`.")
    elif name == "kind" and KINDS[word] != vocabulary.kind:
        message = f"This is a {KINDS[word]} grammar, and a {vocabulary.kind} grammar is needed."
        raise InvalidGrammar.at(value.place(), "wrong-kind", message, "Send it to the route for its kind.")


def _tropism(value: Fragment) -> tuple[Expression, ...]:
    # Books write the direction in parentheses: `(0, -1, 0), 0.2`.
    masked = re.sub(r"^\(([^(),]*,[^(),]*,[^(),]*)\)", r" \1 ", value.masked)
    listed = parse("expression", replace(value, start=value.start - 1, masked=f"[{masked}]")) if "," in masked else None
    if not isinstance(listed, syntax.Operation) or listed.operator != "list" or len(listed.operands) != 4:
        hint = "Write the direction, and then how far a branch yields: `tropism: 0, -1, 0, 0.2`."
        raise _refusal(value, "`tropism` takes four numbers, with commas.", hint)
    return listed.operands


def _refusal(value: Fragment, message: str, hint: str) -> InvalidGrammar:
    return InvalidGrammar.at(value.place(), "bad-setting", message, hint)


def _hint(setting: Setting, vocabulary: Vocabulary) -> str:
    if setting.name in _OF_TEXT:
        return "That is a setting of text grammars, and this is read as a growth grammar."
    otherwise = "For a rule, write an arrow: `A -> B`. For a parameter, write `let size = 3`."
    return did_you_mean(setting.name, [*NAMES, *vocabulary.settings], otherwise) if len(setting.name) > 1 else otherwise
