"""From a world grammar's files to its placement rules, each a tree of choices with its helper rules written in."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from bocage.core.cache import CACHE
from bocage.core.diagnostics import Place, excerpt, listing
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.language import syntax
from bocage.language.document import Setting, read_text_grammar
from bocage.language.files import GrammarFiles, read_all
from bocage.language.parameters import ParameterSet
from bocage.language.report import Report
from bocage.language.symbols import EMPTY_WORDS
from bocage.language.syntax import Scalar, TagValue
from bocage.language.values import Value
from bocage.language.worlds import WORLD_SETTINGS, take_placement_rules
from bocage.placement.formulas import ArrayFormula, FormulaCompiler

NIL = -1
_EVERYWHERE = ("x", "y", "height", "slope", "to_water")
_COUNTRY = (*_EVERYWHERE, "moisture", "to_road", "to_settlement")
READABLE = {
    "building": (
        *_EVERYWHERE,
        "to_centre",
        "outskirts",
        "lot_area",
        "street_width",
        "corner",
        "on_square",
        "settlement",
    ),
    "cover": _COUNTRY,
    "plant": (*_COUNTRY, "cover"),
}
_MOST_ALTERNATIVES = 5000
_BYTES_A_BYTE, _BYTES_AN_OPERATION = 100, 1000


class Outcome(NamedTuple):
    word: str
    tags: Mapping[str, TagValue]
    at: Place


class Option(NamedTuple):
    weight: ArrayFormula
    result: "int | Choice"
    """An index into the rule's outcomes, `NIL`, or a helper rule."""
    arguments: tuple[ArrayFormula, ...] = ()


class Clause(NamedTuple):
    guard: ArrayFormula | None
    otherwise: bool
    options: list[Option]


class Choice(NamedTuple):
    clauses: list[Clause]
    at: Place


@dataclass
class PlacementRule:
    name: str
    choice: Choice
    outcomes: list[Outcome] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)
    """A caller need work out only these."""
    tests: list[tuple[str, str, Place]] = field(default_factory=list)
    """Each name that it compares with a text, that text, and where."""
    size: int = 0
    """Its alternatives and operations."""


class WorldGrammar(NamedTuple):
    """All of a world grammar but its text rules, which `quests` compiles from the same files."""

    rules: Mapping[str, PlacementRule]
    """Those of `building`, `cover` and `plant` that it has."""
    settings: Mapping[str, Setting]
    """Those of `shape`, `relief`, `rivers` and `quests` that it has."""
    params: Mapping[str, Scalar]
    has_text_rules: bool
    """Of its own, and so a start rule."""


def world_grammar(files: GrammarFiles, params: Mapping[str, Scalar] | None = None) -> WorldGrammar:
    """Raises `InvalidGrammar` with all the mistakes that one pass can find."""
    key = ("world", files.sha256, files.bounds, repr(params or {}))
    grammar: WorldGrammar | None = CACHE.get(key)
    if grammar is None:
        grammar = _compile(files, params or {})
        operations = sum(rule.size for rule in grammar.rules.values())
        CACHE.put(key, grammar, files.size * _BYTES_A_BYTE + operations * _BYTES_AN_OPERATION)
    return grammar


@contextmanager
def in_field(field: str | None) -> Iterator[None]:
    """For a grammar that is not a request's main one: its mistakes are told as those of the field that holds it."""
    try:
        yield
    except InvalidGrammar as mistake:
        if not field:
            raise
        hint = next(found["hint"] for found in mistake.diagnostics if found["severity"] == "error")
        raise InvalidField.named(field, f"{mistake.detail} {hint}") from None
    except InvalidField as refusal:
        error = refusal.extra["errors"][0]
        if not field or not error["field"].startswith("params."):
            raise
        raise InvalidField.named(f"{field.rpartition('.')[0]}.{error['field']}", error["message"]) from None


def _compile(files: GrammarFiles, params: Mapping[str, Scalar]) -> WorldGrammar:
    report = Report()
    documents = list(read_all(files, read_text_grammar, report))
    written = take_placement_rules(documents)
    lets = (let for document in documents for let in document.lets)
    parameters = ParameterSet(lets, report, (name for document in documents for name in document.broken_lets))
    report.raise_errors()
    values = parameters.bind(params)
    rules = {name: _RuleCompiler(name, written, values, files, report).rule for name in READABLE if name in written}
    report.raise_errors()
    settings = {setting.name: setting for setting in documents[0].settings if setting.name in WORLD_SETTINGS}
    return WorldGrammar(rules, settings, values, bool(documents[0].rules))


class _Call(NamedTuple):
    """How a rule was reached."""

    path: tuple[str, ...]
    tags: Mapping[str, TagValue]
    constants: Mapping[int, Value]
    """By position, the arguments that are the same everywhere. They may be text."""


class _RuleCompiler:
    def __init__(
        self,
        name: str,
        written: Mapping[str, list[syntax.Rule]],
        params: Mapping[str, Scalar],
        files: GrammarFiles,
        report: Report,
    ) -> None:
        self._written, self._params, self._bounds, self._report = written, params, files.bounds, report
        self._alternatives = 0
        head = written[name][0].head
        self.rule = PlacementRule(name, Choice([], head.at))
        with report.recovering():
            self._check_arguments(name, 0, head.at)
            self.rule.choice = self._choice(_Call((name,), {}, {}))

    def _choice(self, call: _Call) -> Choice:
        written = self._written[call.path[-1]]
        return Choice([self._clause(rule, call) for rule in written], written[0].head.at)

    def _clause(self, rule: syntax.Rule, call: _Call) -> Clause:
        names = rule.head.parameters
        varying = [name for position, name in enumerate(names) if position not in call.constants]
        constants = {**self._params, **{names[position]: value for position, value in call.constants.items()}}
        formulas = FormulaCompiler(READABLE[self.rule.name], constants, {name: at for at, name in enumerate(varying)})
        guard, options = None, []
        with self._report.recovering():
            guard = formulas.condition(rule.head.guard) if rule.head.guard else None
        for alternative in rule.alternatives:
            self._alternatives += 1
            if self._alternatives > _MOST_ALTERNATIVES:
                message = f"With its helper rules, `{self.rule.name}` has over {_MOST_ALTERNATIVES:,} alternatives."
                self._report.error(self.rule.choice.at, "too-many-alternatives", message, "Make it smaller.")
                self._report.raise_errors()
            with self._report.recovering():
                options.append(self._option(alternative, formulas, call))
        self.rule.reads |= formulas.reads
        self.rule.tests += formulas.tests
        self.rule.size += formulas.size
        return Clause(guard, rule.head.otherwise, options)

    def _option(self, alternative: syntax.Alternative, formulas: FormulaCompiler, call: _Call) -> Option:
        weight = formulas.number(alternative.weight or syntax.Number(1, alternative.at))
        tags = {**call.tags, **alternative.tags}
        match alternative.pieces:
            case (syntax.Word(name),) if name in self._written:
                return self._helper(syntax.Call(name, (), alternative.at), weight, formulas, call._replace(tags=tags))
            case (syntax.Call(name) as helper,) if name in self._written:
                return self._helper(helper, weight, formulas, call._replace(tags=tags))
            case (syntax.Word(name),) if name not in EMPTY_WORDS:
                return Option(weight, self._outcome(name, tags, alternative.at))
            case (syntax.QuotedText(literal=str(text)),) if text:
                return Option(weight, self._outcome(text, tags, alternative.at))
            case () | (syntax.Word() | syntax.QuotedText(literal=""),):
                return Option(weight, NIL)
        message = f"A placement rule gives one word, or `nil`, and this is `{excerpt(alternative.written)}`."
        hint = "Put `|` between alternatives, quotes round a name with a space, and data in tags: `inn {storeys: 2}`."
        raise InvalidGrammar.at(alternative.at, "not-one-word", message, hint)

    def _outcome(self, word: str, tags: Mapping[str, TagValue], at: Place) -> int:
        most = tags.get("most", 0)
        if type(most) is not int or most < 0:
            raise InvalidGrammar.at(at, "bad-tag", "`most` must be a whole number.", f"Write `{word} {{most: 1}}`.")
        self.rule.outcomes.append(Outcome(word, tags, at))
        return len(self.rule.outcomes) - 1

    def _helper(self, helper: syntax.Call, weight: ArrayFormula, formulas: FormulaCompiler, call: _Call) -> Option:
        name, at = helper.name, helper.at
        if name in call.path:
            hint = f'A placement rule cannot recurse. For the word itself, write "{name}".'
            raise InvalidGrammar.at(at, "never-finishes", f"`{name}` leads back to itself.", hint)
        if len(call.path) >= self._bounds.max_nesting:
            raise self._bounds.too_deep(at, "Helper rules call one another too deeply.", "Use fewer.")
        self._check_arguments(name, len(helper.arguments), at)
        positions = self._written[name][0].head.parameters
        given = {argument.name or positions[at]: argument.value for at, argument in enumerate(helper.arguments)}
        if given.keys() != set(positions):
            raise InvalidGrammar.at(at, "wrong-arguments", f"`{name}` takes {listing(positions)}.", "Give each once.")
        values = [given[position] for position in positions]
        constants = {at: formulas.constant(value)() for at, value in enumerate(values) if not formulas.varies(value)}
        varying = tuple(formulas.number(value) for value in values if formulas.varies(value))
        return Option(weight, self._choice(_Call((*call.path, name), call.tags, constants)), varying)

    def _check_arguments(self, name: str, given: int, at: Place) -> None:
        for head in (rule.head for rule in self._written[name]):
            if len(head.parameters) != given:
                message = (
                    f"`{name}` has {len(head.parameters)} parameters on line {head.at.line}, and is given {given}."
                )
                raise InvalidGrammar.at(at, "wrong-arguments", message, "Give it one argument for each.")
