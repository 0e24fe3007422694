"""From a text grammar's files to its `Program`."""

from bocage.core.diagnostics import TOP
from bocage.core.errors import InvalidGrammar
from bocage.language import expressions, syntax
from bocage.language.document import Document, read_text_grammar
from bocage.language.expressions import Formula, compile_expression
from bocage.language.files import GrammarFiles, declared_kind, read_all
from bocage.language.functions import CONSTANTS
from bocage.language.parameters import ParameterSet
from bocage.language.report import Report
from bocage.language.source import Source
from bocage.language.tracery.files import is_tracery
from bocage.language.tracery.reader import read_tracery
from bocage.language.worlds import WORLD_KEYWORDS, take_placement_rules
from bocage.quests.compile import lint
from bocage.quests.compile.bodies import BodyCompiler, Style
from bocage.quests.compile.lint_context import warn_of_context
from bocage.quests.compile.names import Names
from bocage.quests.compile.notation import TextSymbolReader, guess_notation
from bocage.quests.compile.pairing import check_order, check_pairing, compile_pairing
from bocage.quests.compile.settings import FileSettings, apply_settings
from bocage.quests.rules.program import Clause, CompiledRule, Need, Pairing, Program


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
        with names.report.recovering():
            clause.guard = _control(head.guard, rule, head, names) if head.guard else None
        for alternative in written.alternatives:
            with names.report.recovering():
                clause.alternatives.append(BodyCompiler(rule, head, names, style).compile(alternative))
                clause.alternatives[-1].weight = _weight(alternative.weight, rule, head, names)
    return style


def _weight(written: syntax.Expression | None, rule: CompiledRule, head: syntax.Head, names: Names) -> float | Formula:
    match written:
        case None:
            return 1.0
        case syntax.Number(value):
            return value
        case syntax.Operation("neg", (syntax.Number(),)):
            raise InvalidGrammar.at(written.at, "bad-weight", "A weight cannot be negative.", "For never, write 0.")
        case syntax.QuotedText():
            hint = "A colon starts the alternative's weight. If it is part of the text, put it inside the quotes."
            raise InvalidGrammar.at(written.at, "bad-weight", "A weight is a number, and this is text.", hint)
    return _control(written, rule, head, names)


def _control(written: syntax.Expression, rule: CompiledRule, head: syntax.Head, names: Names) -> Formula:
    """A guard or a weight. It is worked out before the choice, so it can read picks but not draw any."""

    def register_of(name: syntax.Name) -> int:
        if name.name in head.parameters:
            return head.parameters.index(name.name)
        kept = names.rule(name, also=head.parameters)
        if not kept.implied and (not kept.keep or kept.arity):
            message = f"A guard or a weight can read only a kept rule with no parameters, and `{name.name}` is not one."
            hint = f"Add `keep: {name.name}`, or pass it as an argument. If the colon is text, put it in quotes."
            if kept.keep is None and name.at.line > head.at.line:
                hint += " A setting must not be indented."
            raise InvalidGrammar.at(name.at, "not-kept", message, hint)
        if kept.index not in rule.consults:
            rule.consults.append(kept.index)
        return rule.arity + rule.consults.index(kept.index)

    def resolve(leaf: syntax.Expression) -> Formula | None:
        match leaf:
            case syntax.Name(name) if name in names.parameters and name not in head.parameters:
                return expressions.parameter(name)
            case syntax.Name(name) if name in head.parameters or name in names.by_name or name not in CONSTANTS:
                rule.controls.add(source := register_of(leaf), Need.TEXT)
                return expressions.register(source)
            case syntax.TagOf(owner, tag):
                rule.controls.add(source := register_of(owner), Need.TAGS)
                rule.controls.tags.add(tag)
                names.note_tag(owner.name if source >= rule.arity else None, tag, leaf.at)
                return expressions.tag(source, leaf)
        return None

    return compile_expression(written, resolve)
