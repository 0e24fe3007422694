"""From a text grammar's files to its `Program`."""

from bocage.core.diagnostics import TOP
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax
from bocage.language.document import Document, read_text_grammar
from bocage.language.files import GrammarFiles, declared_kind, read_all
from bocage.language.parameters import ParameterSet
from bocage.language.report import Report
from bocage.language.source import Source
from bocage.language.tracery.files import is_tracery
from bocage.language.tracery.reader import read_tracery
from bocage.language.worlds import WORLD_KEYWORDS, take_placement_rules
from bocage.quests.compile import lint
from bocage.quests.compile.bodies import BodyCompiler, Style
from bocage.quests.compile.constants import compile_constant
from bocage.quests.compile.controls import ControlCompiler
from bocage.quests.compile.lint_context import warn_of_context
from bocage.quests.compile.names import Names
from bocage.quests.compile.notation import TextSymbolReader, guess_notation
from bocage.quests.compile.pairing import check_order, check_pairing, compile_pairing
from bocage.quests.compile.settings import FileSettings, apply_settings
from bocage.quests.rules.program import Clause, Pairing, Program


def compile_grammar(files: GrammarFiles) -> Program:
    """Raises `InvalidGrammar` with all the mistakes that one pass can find."""
    report = Report()
    documents = list(read_all(files, _read, report))
    if of_world := declared_kind(files.text) == "world":
        take_placement_rules(documents)
    lets = (let for document in documents for let in document.lets)
    parameters = ParameterSet(lets, report, (name for document in documents for name in document.broken_lets))
    names = Names(documents, parameters.names, report)
    settings = [apply_settings(document, names, of_world=of_world) for document in documents]
    pairings = _compile_pairings(documents, names)
    styles = [_compile_rules(document, own, names) for document, own in zip(documents, settings, strict=True)]

    program = Program(names.rules, names.by_name, parameters, settings[0].notation or guess_notation(documents[0]))
    program.style = settings[0].style
    program.reads_facts = any(rule.controls.facts for rule in names.rules)
    program.pairings = list(pairings)
    program.fields = list(dict.fromkeys(rule.index for rule in settings[0].fields))
    program.identity = sorted({rule.index for rule in settings[0].identity}, key=lambda index: names.rules[index].name)
    with report.recovering():
        program.start = _start(documents[0], settings[0], names)

    check_order(names.rules, names)
    lint.check_tags_read(names)
    if not report.failed:  # After a mistake, some alternatives are missing, and these checks would only mislead.
        for pairing, written in pairings.items():
            check_pairing(pairing, written, names)
        lint.warn_of_slips(program, styles[0], report, WORLD_KEYWORDS if of_world else ())
        lint.warn_of_formulas_in_tags(program, report)
        lint.warn_of_other_habits(program, styles[0], report)
        warn_of_context(program, names)
        lint.warn_of_recursion(program, report)
    report.raise_errors()
    program.warnings = report.diagnostics
    return program


def _read(source: Source, report: Report) -> Document:
    return read_tracery(source, report) if is_tracery(source.text) else read_text_grammar(source, report)


def _start(document: Document, settings: FileSettings, names: Names) -> int:
    origin = names.by_name.get("origin")
    first = next((rule for rule in names.rules if not rule.implied), None)
    start = settings.start or (origin if origin and not origin.at.within and not origin.implied else first)
    if start is None and not names.report.failed:
        hint = "Write one: `greeting -> hello | welcome`. curl's `-d` joins a file's lines: use `--data-binary`."
        raise InvalidGrammar.at(TOP, "no-rules", "The grammar has no rules.", hint)
    if start and start.arity:
        message = f"The grammar starts at `{start.name}`, which takes arguments."
        hint = f"Put a rule before it that gives them: `origin -> {start.name}({', '.join('1' * start.arity)})`."
        raise InvalidGrammar.at(start.at, "wrong-arguments", message, hint)
    return start.index if start else 0


def _compile_pairings(documents: list[Document], names: Names) -> dict[Pairing, syntax.Pair]:
    pairings = {}
    for written in (pair for document in documents for pair in document.pairs):
        with names.report.recovering():
            pairings[compile_pairing(written, names)] = written
    return pairings


def _compile_rules(document: Document, settings: FileSettings, names: Names) -> Style:
    notation = settings.notation or guess_notation(document)
    reader = TextSymbolReader(notation, settings.notation is None, set(names.by_name), names.report)
    style = Style(reader, "" if settings.join is None and notation != "words" else settings.join)
    names.lenient = document.tracery
    for written in document.rules:
        rule, head = names.by_name[written.head.name], written.head
        clause = Clause([], otherwise=head.otherwise)
        rule.clauses.append(clause)
        controls = ControlCompiler(rule, head, names)
        if head.guard:
            with names.report.recovering():
                clause.guard = controls.formula(head.guard)
                clause.facts_needed = list(controls.facts_needed(head.guard))
        values = {*head.parameters, *names.parameters} if head.parameters else names.parameters
        for alternative in written.alternatives:
            try:
                made = compile_constant(alternative, rule.index, values, style, lenient=names.lenient)
                made = made or BodyCompiler(rule, head, names, style).compile(alternative)
                clause.alternatives.append(made)
                if alternative.weight:
                    made.weight = controls.weight(alternative.weight)
            except InvalidGrammar as mistake:
                names.report.note(mistake)
    return style
