"""Compiles one alternative to its operations."""

from collections import ChainMap
from dataclasses import dataclass, field
from itertools import count
from math import ceil, floor
from typing import Any

from bocage.core.diagnostics import Place, listing
from bocage.core.errors import InvalidGrammar
from bocage.language import expressions, syntax
from bocage.language.expressions import Formula, Parameters, as_number, compile_expression
from bocage.language.functions import CONSTANTS
from bocage.language.values import LARGEST_WHOLE, Tags, show, tags_of
from bocage.quests.compile.names import Names
from bocage.quests.compile.notation import TextSymbolReader
from bocage.quests.compile.operations import OperationList
from bocage.quests.rules.facts import EFFECTS
from bocage.quests.rules.program import (
    ActOp,
    CallOp,
    CompiledAlternative,
    CompiledRule,
    ComputeOp,
    Join,
    Need,
    PopOp,
    PushOp,
    Reads,
    RollOp,
)
from bocage.quests.rules.templates import Origin, Placeholder, Template, traced
from bocage.quests.wording import joining
from bocage.quests.wording.joining import Part
from bocage.quests.wording.modifiers import COUNTED, counted


@dataclass
class Style:
    """How one file's alternatives are read and joined."""

    reader: TextSymbolReader
    separator: str | None
    terminals: list[syntax.Word] = field(default_factory=list)
    texts: list[syntax.QuotedText] = field(default_factory=list)
    actions: list[syntax.Call] = field(default_factory=list)


class BodyCompiler(OperationList):
    def __init__(self, rule: CompiledRule, head: syntax.Head, names: Names, style: Style) -> None:
        super().__init__(rule.arity)
        self._rule = rule
        self._names = names
        self._style = style
        self._bound = {name: position for position, name in enumerate(head.parameters)}
        self._drawn_for: dict[str, str] = {}
        self._hidden: set[str] = set()
        self._read_for_a_tag: dict[str, bool] = {}
        """By each rule that has been drawn here: whether it was only for a tag."""
        self._template = Template(rule.index, head.at, [], self._bound, style.separator)
        self._printing: list[str | Placeholder] = []
        """What the symbol or the quoted argument at hand prints."""

    def compile(self, written: syntax.Alternative) -> CompiledAlternative:
        parts: list[Part] = []
        for symbol in self._style.reader.symbols(written, ChainMap[str, Any](self._bound, self._names.parameters)):
            self._printing = []
            with self._names.report.recovering():
                parts += self._symbol(symbol)
            self._template.symbols.append(self._printing)

        made = CompiledAlternative(self._rule.index, written.at, written.written, Tags(written.tags))
        if not self._operations and all(isinstance(part, str) for part in parts):
            made.constant = str(parts[0]) if len(parts) == 1 else joining.sequence(parts, self._style.separator)((), {})
            made.tags = Tags(written.tags, [str(made.constant)])
            return made
        if not (self._operations and parts == [self._last_register]):
            self._join(Join(parts, self._style.separator))
        made.operations, made.template = tuple(self._operations), self._template
        made.template.at = written.at
        match made.operations:
            case [CallOp(rule, arguments=(), tags_only=False)]:
                made.alias, made.tags = rule, Tags(written.tags, [self._names.rules[rule].name])
        return made

    # ---- Symbols

    def _symbol(self, symbol: syntax.Piece) -> list[Part]:
        match symbol:
            case syntax.Word(text, at) if text in self._bound or text in self._names.by_name:
                return [self._printed(self._noted(text, self._mention(syntax.Name(text, at))))]
            case syntax.Word(text):
                self._style.terminals.append(symbol)
                self._printing.append(text)
                return [text]
            case syntax.QuotedText():
                if not self._names.lenient:
                    self._style.texts.append(symbol)
                return [self._text(symbol)]
            case syntax.Call(name) if name not in self._names.by_name:
                self._act(symbol)
                return []
        name = symbol.name if isinstance(symbol, syntax.Call) else "number"
        return [self._printed(self._noted(name, self._value(symbol)))]

    def _noted(self, name: str, register: int) -> int:
        self._printing.append(Placeholder(name, register))
        return register

    def _act(self, call: syntax.Call) -> None:
        arguments: dict[str, int] = {}
        template = self._template
        if call.name in EFFECTS:  # The words of a fact are never translated.
            self._template = Template(template.rule, call.at, [], {})
        for position, argument in enumerate(call.arguments):
            drawn = argument.value.name if isinstance(argument.value, syntax.Name) else None
            name = argument.name or drawn or str(position + 1)
            if name in arguments:
                hint = "Give each argument a name of its own: `fight(first = foe, second = foe)`."
                raise InvalidGrammar.at(argument.value.at, "wrong-arguments", f"`{name}` is given twice.", hint)
            if drawn and drawn not in self._bound:
                self._drawn_for[drawn] = name
            if name != drawn and name in self._names.by_name:
                self._hidden.add(name)
            arguments[name] = self._bound[name] = self._value(argument.value)
        self._template = template
        self._style.actions.append(call)
        named = tuple(argument.name is not None for argument in call.arguments)
        self._emit(ActOp(call.name, tuple(arguments.items()), call.at, named))

    def _mention(self, name: syntax.Name, *, for_a_tag: bool = False) -> int:
        """The register of a name that is printed."""
        rule = self._names.by_name.get(name.name)
        is_drawn = rule and not rule.keep and name.name not in self._bound
        if is_drawn and name.name in self._drawn_for:
            argument = self._drawn_for[name.name]
            message = f"This draws another `{name.name}`, which may not be the one in the step."
            self._names.report.warn(name.at, "drawn-again", message, f"For the same one, write `{{{argument}}}`.")
        elif is_drawn and self._read_for_a_tag.setdefault(name.name, for_a_tag) != for_a_tag:
            message = f"This draws another `{name.name}`, so the text of one may be printed with the tag of another."
            self._names.report.warn(name.at, "drawn-again", message, f"For the same one, add `keep: {name.name}`.")
        if name.name in self._hidden:
            message = f"`{name.name}` is the action's argument here, and not the rule of that name."
            self._names.report.warn(name.at, "name-clash", message, "Give the argument or the rule another name.")
        return self._named(name)

    # ---- Quoted text

    def _text(self, text: syntax.QuotedText) -> Part:
        if (literal := text.literal) is not None:
            self._printing.append(literal)
            return literal
        parts: list[Part] = []
        for part in text.parts:
            with self._names.report.recovering():
                parts += self._text_part(part)
        if len(parts) == 1 and isinstance(parts[0], int):
            return parts[0]
        return self._join(Join(parts, "", is_quoted=True))

    def _text_part(self, part: syntax.TextPart) -> list[Part]:
        match part:
            case str():
                self._printing.append(part)
                return [part]
            case syntax.Hole():
                return [self._hole(part)]
            case syntax.Printed(expression):
                return [self._printed(self._noted("value", self._value(expression, bare_words=False)))]
            case syntax.Unprinted(text):
                self._quoted_value(text)
            case syntax.Push(name, values):
                self._emit(PushOp(self._names.by_name[name].index, tuple(map(self._value, values))))
            case syntax.Pop(name):
                self._emit(PopOp(self._names.by_name[name].index))
        return []

    def _hole(self, hole: syntax.Hole) -> int:
        target, written = hole.target, hole.modifiers
        tag = written[0].name if written and self._names.may_be_tag(written[0]) else None
        only_a_tag = tag is not None and tag not in self._names.modifiers
        tags_only = only_a_tag and isinstance(target, syntax.Name) and self._names.is_kept(target.name)
        if isinstance(target, syntax.Call):
            source = self._value(target)
        elif tags_only:
            source = self._named(target, tags_only=True)
        else:
            source = self._mention(target, for_a_tag=only_a_tag)
        is_in_a_slot = tags_only and target.name not in self._bound
        self._printing.append(Placeholder(target.name, None if is_in_a_slot else source, written))
        if written and written[0].name == COUNTED and written[0].arguments and not self._names.lenient:
            source, written = self._counted(source, written[0], hole.at), written[1:]
        changes = [self._names.modifier(modifier, hole.at) for modifier in written[only_a_tag:]]
        if tag is None:
            return self._changed(self._printed(source), changes) if changes else self._printed(source)

        reads = Reads({source: Need.TAGS if only_a_tag else Need.TEXT}, {tag})
        read_tag = expressions.tag(source, syntax.TagOf(syntax.Name(target.name, hole.at), tag, hole.at))
        if only_a_tag:
            self._names.note_tag(None if target.name in self._bound else target.name, tag, hole.at)
            return self._changed(self._emit(ComputeOp(_shown(read_tag), reads), is_text=True), changes)
        fallback = changes[0]

        def tag_or_modifier(registers: Any, parameters: Parameters) -> str:
            value = registers[source]
            return show(read_tag(registers, parameters)) if tag in tags_of(value).values else fallback(show(value))

        return self._changed(self._emit(ComputeOp(tag_or_modifier, reads), is_text=True), changes[1:])

    def _counted(self, source: int, modifier: syntax.Modifier, at: Place) -> int:
        reads, written = Reads({source: Need.TEXT}, {"one", "other", "s"}), ",".join(modifier.arguments).strip()
        is_settled = written in self._bound or written in self._names.parameters or self._names.is_kept(written)
        if not (is_settled or written.isdecimal()):
            message = f"`{COUNTED}` takes a number, an argument, a parameter or a kept rule, and not `{written}`."
            raise InvalidGrammar.at(at, "wrong-arguments", message, "Draw it first: `kill(count = 2..5)`.")
        number = syntax.Number(float(written), at) if written.isdecimal() else syntax.Name(written, at)
        formula = counted(source, self._formula(number, reads), self._names.modifiers["s"], at)
        return self._emit(ComputeOp(formula, reads), is_text=True)

    # ---- Values

    def _value(self, node: syntax.Expression, *, bare_words: bool = True) -> int:
        """The register that holds an expression's value. As a whole argument, an unknown word is itself."""
        match node:
            case syntax.Name(name) if self._is_known(name):
                return self._named(node)
            case syntax.Name(name) if bare_words and name not in CONSTANTS:
                self._style.terminals.append(syntax.Word(name, node.at))
                self._template.values.append(syntax.QuotedText((name,), node.at))
                return self._fixed(name)
            case syntax.Call(name) if name in self._names.by_name:
                return self._call(self._names.by_name[name], node.arguments, node.at)
            case syntax.NumberRange():
                return self._roll(node)
            case syntax.QuotedText():
                return self._quoted_value(node)
        reads = Reads()
        self._template.values.append(node)
        return self._emit(ComputeOp(self._formula(node, reads), reads, makes_text=False))

    def _quoted_value(self, node: syntax.QuotedText) -> int:
        """Quoted text that is not printed where it stands, and so is translated on its own."""
        outer, self._printing = self._printing, []
        text = self._text(node)
        template, self._printing = Template(self._rule.index, node.at, [self._printing], dict(self._bound)), outer
        if isinstance(text, str):
            self._template.values.append(node)
            return self._fixed(text)
        last = self._operations[-1] if self._operations and text == self._last_register else None
        if (
            isinstance(last, ComputeOp)
            and last.makes_text
            and last.reads.registers
            and self._template.arguments is self._bound
        ):
            self._template.inner.append(template)
            last.formula = _traced(last.formula, template)
        return text

    def _formula(self, node: syntax.Expression, reads: Reads) -> Formula:
        """Whatever the expression draws is drawn first, from left to right, and the formula reads the registers."""

        def resolve(leaf: syntax.Expression) -> Formula | None:
            match leaf:
                case syntax.Name(name) if name in self._names.parameters and name not in self._bound:
                    return expressions.parameter(name)
                case syntax.Name(name) if name in CONSTANTS and not self._is_known(name):
                    return None
                case syntax.Call(name) if name not in self._names.by_name:
                    return None
                case syntax.TagOf(owner, tag):
                    source = self._named(owner, tags_only=self._names.is_kept(owner.name))
                    self._names.note_tag(None if owner.name in self._bound else owner.name, tag, leaf.at)
                    reads.add(source, Need.TAGS)
                    reads.tags.add(tag)
                    return expressions.tag(source, leaf)
            source = self._named(leaf) if isinstance(leaf, syntax.Name) else self._value(leaf)
            reads.add(source, Need.TEXT)
            return expressions.register(source)

        return compile_expression(node, resolve)

    def _is_known(self, name: str) -> bool:
        return name in self._bound or name in self._names.by_name or name in self._names.parameters

    def _named(self, name: syntax.Name, *, tags_only: bool = False) -> int:
        if name.name in self._bound:
            return self._bound[name.name]
        if name.name in self._names.parameters:
            self._template.values.append(name)
            return self._emit(ComputeOp(expressions.parameter(name.name), Reads()))
        return self._call(self._names.rule(name, also=self._bound), (), name.at, tags_only=tags_only)

    def _call(
        self, rule: CompiledRule, arguments: tuple[syntax.Argument, ...], at: Place, *, tags_only: bool = False
    ) -> int:
        placed: dict[int, int] = {}
        free = (position for position in count() if position not in placed)
        for argument in arguments:
            position = rule.positions.get(argument.name) if argument.name else next(free)
            if position is None or position in placed:
                problem = "has no parameter" if position is None else "is given twice the argument"
                self._refuse_call(rule, argument.value.at, f"`{rule.name}` {problem} `{argument.name}`.")
            placed[position or 0] = self._value(argument.value)
        if len(placed) != rule.arity:
            plural = "s" * (rule.arity != 1)
            self._refuse_call(
                rule, at, f"`{rule.name}` takes {rule.arity} argument{plural}, and is given {len(placed)}."
            )
        registers = tuple(placed[position] for position in sorted(placed))
        return self._emit(CallOp(rule.index, at, registers, tags_only), is_text=True)

    def _refuse_call(self, rule: CompiledRule, at: Place, message: str) -> None:
        if rule.name not in self._names.broken:
            takes = f"Its parameters are {listing(rule.positions)}." if rule.positions else "It has no parameters."
            raise InvalidGrammar.at(at, "wrong-arguments", message, f"{takes} See line {rule.at.line}.")

    def _roll(self, written: syntax.NumberRange) -> int:
        reads = Reads()
        low, high = self._formula(written.low, reads), self._formula(written.high, reads)

        def span(registers: Any, parameters: Parameters) -> tuple[int, int]:
            ends = as_number(low(registers, parameters), written.at), as_number(high(registers, parameters), written.at)
            first, last = ceil(ends[0]), floor(ends[1])
            if first > last or max(-first, last) > LARGEST_WHOLE:
                problem = "holds no whole number" if first > last else "passes 2^53"
                message = f"The range {show(ends[0])}..{show(ends[1])} {problem}."
                raise InvalidGrammar.at(
                    written.at, "bad-range", message, "Write the smaller number first, as in `2..5`."
                )
            return first, last - first + 1

        if isinstance(written.low, syntax.Number) and isinstance(written.high, syntax.Number):
            return self._emit(RollOp(expressions.constant(span((), {})), reads))
        return self._emit(RollOp(span, reads))


def _traced(formula: Formula, template: Template) -> Formula:
    return lambda registers, parameters: traced(formula(registers, parameters), Origin(template, registers))


def _shown(formula: Formula) -> Formula:
    return lambda registers, parameters: value if type(value := formula(registers, parameters)) is str else show(value)
