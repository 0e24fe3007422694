"""Turns a growth grammar's files into a program. Nothing here needs numba."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from bocage.core.diagnostics import TOP, Place
from bocage.core.errors import InvalidGrammar
from bocage.growth.compile import foreign, lint
from bocage.growth.compile.alphabet import Alphabet
from bocage.growth.compile.bytecode import Assembler
from bocage.growth.compile.notation import GrowthSymbolReader, guess_notation
from bocage.growth.compile.program import GrowthProgram, NumberSetting
from bocage.growth.compile.settings import NAMES, GrowthSettings, read_settings
from bocage.growth.compile.tabulation import Tabulator
from bocage.growth.vocabulary import STEERING, Vocabulary, WorldCall
from bocage.language import syntax
from bocage.language.expressions import constant
from bocage.language.files import GrammarFiles, read_all
from bocage.language.growth.document import read_growth_grammar
from bocage.language.growth.syntax import GrowthDocument, LeftSide, Module, Pattern, Production, RightSide
from bocage.language.parameters import ParameterSet
from bocage.language.report import Report
from bocage.language.tracery.files import is_tracery


def compile_grammar(files: GrammarFiles, vocabulary: Vocabulary) -> GrowthProgram:
    """Raises `InvalidGrammar`, with all of the grammar's mistakes."""
    report = Report()
    documents = _read(files, vocabulary, report)
    each_settings = [read_settings(document.settings, vocabulary, report) for document in documents]
    settings = each_settings[0]
    _stop_at_wrong_kind(report)
    broken_lets = (name for document in documents for name in document.broken_lets)
    parameters = ParameterSet((let for document in documents for let in document.lets), report, broken_lets)
    calls = _calls(documents, vocabulary, report)

    names = {*STEERING, *(call.name for call in calls), *(name for one in documents for name in _rule_names(one))}
    readers = [
        GrowthSymbolReader(own.notation or guess_notation(document), not own.notation, names, report)
        for document, own in zip(documents, each_settings, strict=True)
    ]
    drawn = {module.name for module in readers[0].symbols(settings.symbols["draw"])} - STEERING.keys()
    names |= drawn
    ignored = {module.name for module in readers[0].symbols(settings.symbols["ignore"])}
    rules = list(_rules(documents, readers))
    productions = [_axiom(settings, readers[0], rules, report), *rules]
    dialect = documents[0].dialect
    if dialect == "wikipedia" and not drawn:
        drawn = foreign.drawn_on_wikipedia(rules, productions[0].alternatives[0].modules)
    if dialect == "fractint" and (parts := settings.numbers.get("angle")):
        settings.numbers["angle"] = syntax.Operation("/", (syntax.Number(360, parts.at), parts), parts.at)
    foreign.check_remarks(rules, names, report)
    foreign.check_odds(rules, dialect, report)
    functional = _is_functional(productions, calls)
    lint.forbid_misplaced(productions, report, functional=functional)
    if vocabulary.flat:
        lint.keep_flat(productions, report)

    alphabet, assembler = Alphabet(calls, drawn, rules), Assembler(parameters, vocabulary.sensors, report)
    tabulator = Tabulator(alphabet, assembler, report, functional=functional)
    tables = tabulator.tabulate(productions, ignored)
    numbers, tropism = _numbers(settings, vocabulary, assembler, report)
    own_settings = vocabulary.read_settings(settings.own, report)
    report.raise_errors()
    lint.warn_of_slips(productions, alphabet, ignored, report)
    undrawable = [*foreign.unread_signs(productions, alphabet, dialect)]
    if dialect == "wikipedia" and "angle" not in settings.numbers:
        undrawable += foreign.unset_angle(productions, alphabet)
    return GrowthProgram(
        tables=tables,
        code=assembler.code,
        symbols=list(alphabet.numbers),
        item_places=tabulator.item_places,
        frame_size=tabulator.frame_size,
        functional=functional,
        notation=settings.notation or guess_notation(documents[0]),
        calls=calls,
        parameters=parameters,
        numbers=numbers,
        tropism=tropism,
        own_settings=own_settings,
        warnings=report.diagnostics,
        undrawable=undrawable,
        from_a_book=dialect == "book",
    )


def _read(files: GrammarFiles, vocabulary: Vocabulary, report: Report) -> list[GrowthDocument]:
    if is_tracery(files.text):
        message = f"This is a Tracery grammar, and a {vocabulary.kind} grammar is needed."
        raise InvalidGrammar.at(TOP, "wrong-kind", message, "Send it to the route for quests.")
    read = partial(read_growth_grammar, settings={*NAMES, *vocabulary.settings}, keywords=vocabulary.declarations)
    return list(read_all(files, read, report))


def _stop_at_wrong_kind(report: Report) -> None:
    """All the other mistakes would follow from that one."""
    if wrong := [found for found in report.diagnostics if found["code"] == "wrong-kind"]:
        raise InvalidGrammar.of(wrong[:1])


def _calls(documents: Sequence[GrowthDocument], vocabulary: Vocabulary, report: Report) -> list[WorldCall]:
    """One that yields its name keeps its place, since the world knows each call by its position."""
    declared = []
    for document in reversed(documents):
        for keyword, fragment in document.declarations:
            with report.recovering():
                declared.append(vocabulary.declarations[keyword](fragment))
    own = {call.name for call in declared}.union(*map(_rule_names, documents))
    built_in = (
        replace(call, name=f"#{call.name}") if call.yields and call.name in own else call for call in vocabulary.calls
    )
    return list({call.name: call for call in (*built_in, *declared)}.values())


def _rule_names(document: GrowthDocument) -> set[str]:
    return {production.head.subject.name for production in document.productions} | document.broken - {""}


def _rules(documents: Sequence[GrowthDocument], readers: Sequence[GrowthSymbolReader]) -> Iterator[Production]:
    """A grammar's own rules for a name take the place of those that it includes."""
    taken: set[str] = set()
    for document, reader in zip(documents, readers, strict=True):
        yield from (reader.production(one) for one in document.productions if one.head.subject.name not in taken)
        taken |= _rule_names(document)


def _axiom(
    settings: GrowthSettings, reader: GrowthSymbolReader, rules: Sequence[Production], report: Report
) -> Production:
    modules: tuple[Module, ...] = ()
    at: Place = TOP
    if settings.axiom:
        modules, at = reader.symbols(settings.axiom.modules), settings.axiom.at
    elif rules and not settings.axiom_is_broken:
        first = rules[0].head.subject
        if first.parameters and not report.failed:
            hint = f"Give it its first values: `axiom: {first.name}({', '.join('1' * len(first.parameters))})`."
            report.error(first.at, "no-axiom", f"There is no axiom, and `{first.name}` takes arguments.", hint)
        modules, at = (Module(first.name, first.at),) * (not first.parameters), first.at
    elif not report.failed:
        report.error(TOP, "no-axiom", "The grammar has no rule and no axiom.", "Write a rule, such as `A -> F[+A]-A`.")
    return Production(LeftSide(Pattern("", at)), (RightSide(modules, at),))


def _is_functional(productions: Sequence[Production], calls: Sequence[WorldCall]) -> bool:
    """A placing call in an interpretation rule only draws, so a plain grammar may have one there."""
    placing = {call.name for call in calls if call.places}
    rewriting = (production for production in productions if not production.interprets)
    return any(module.name in placing for one in rewriting for side in one.alternatives for module in side.modules)


def _numbers(
    settings: GrowthSettings, vocabulary: Vocabulary, assembler: Assembler, report: Report
) -> tuple[dict[str, NumberSetting], tuple[NumberSetting, ...]]:
    numbers = {name: NumberSetting(constant(getattr(vocabulary, name)), TOP) for name in ("angle", "step", "width")}
    for name, node in settings.numbers.items():
        with report.recovering():
            numbers[name] = NumberSetting(assembler.formula(node), node.at)
    with report.recovering():
        return numbers, tuple(NumberSetting(assembler.formula(node), node.at) for node in settings.tropism)
    return numbers, ()
