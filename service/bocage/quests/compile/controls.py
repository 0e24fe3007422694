"""Compiles guards and weights. They are worked out before the choice, so they read picks and facts but draw none."""

from collections.abc import Iterator

from bocage.core.errors import InvalidGrammar
from bocage.language import expressions, syntax
from bocage.language.expressions import Formula, compile_expression
from bocage.language.functions import CONSTANTS
from bocage.quests.compile.names import Names
from bocage.quests.rules import facts
from bocage.quests.rules.facts import FactPattern
from bocage.quests.rules.program import CompiledRule, Need


class ControlCompiler:
    def __init__(self, rule: CompiledRule, head: syntax.Head, names: Names) -> None:
        self._rule, self._head, self._names = rule, head, names

    def formula(self, written: syntax.Expression) -> Formula:
        return compile_expression(written, self._resolve)

    def weight(self, written: syntax.Expression) -> float | Formula:
        match written:
            case syntax.Number(value):
                return value
            case syntax.Operation("neg", (syntax.Number(),)):
                raise InvalidGrammar.at(written.at, "bad-weight", "A weight cannot be negative.", "For never, write 0.")
            case syntax.QuotedText():
                hint = "A colon starts the alternative's weight. If it is part of the text, put it inside the quotes."
                raise InvalidGrammar.at(written.at, "bad-weight", "A weight is a number, and this is text.", hint)
        return self.formula(written)

    def facts_needed(self, guard: syntax.Expression | None) -> Iterator[list[FactPattern]]:
        """Lists of facts. The guard cannot hold unless one fact of each list is true."""
        match guard:
            case syntax.Call("has"):
                yield [self._pattern(guard)]
            case syntax.Operation("and", operands):
                for operand in operands:
                    yield from self.facts_needed(operand)
            case syntax.Operation("or", operands):
                firsts = [next(self.facts_needed(operand), []) for operand in operands]
                if all(firsts):
                    yield [pattern for first in firsts for pattern in first]

    def _resolve(self, leaf: syntax.Expression) -> Formula | None:
        rule, names, parameters = self._rule, self._names, self._head.parameters
        match leaf:
            case syntax.Name(name) if name in names.parameters and name not in parameters:
                return expressions.parameter(name)
            case syntax.Name(name) if name in parameters or name in names.by_name or name not in CONSTANTS:
                rule.controls.add(source := self._register_of(leaf), Need.TEXT)
                rule.controls.texts.add(source)
                return expressions.register(source)
            case syntax.TagOf(owner, tag):
                rule.controls.add(source := self._register_of(owner), Need.TAGS)
                rule.controls.tags.add(tag)
                names.note_tag(owner.name if source >= rule.arity else None, tag, leaf.at)
                return expressions.tag(source, leaf)
            case syntax.Call("has", arguments):
                if not arguments or any(argument.name for argument in arguments):
                    hint = 'Write `has("met", giver)`.'
                    raise InvalidGrammar.at(leaf.at, "wrong-arguments", "`has` takes the words of a fact.", hint)
                read_before, pattern = set(rule.controls.texts), self._pattern(leaf)
                words = [self.formula(argument.value) for argument in arguments]
                rule.controls.facts.append(pattern)
                if pattern.subject is not None:
                    rule.controls.texts = read_before
                return facts.has(words)
        return None

    def _pattern(self, call: syntax.Call) -> FactPattern:
        def word(value: syntax.Expression) -> str | int | None:
            match value:
                case syntax.QuotedText():
                    return value.literal
                case syntax.Name(name) if name in self._names.by_name and name not in self._head.parameters:
                    return self._names.by_name[name].index
            return None

        return FactPattern(tuple(word(argument.value) for argument in call.arguments), call.at)

    def _register_of(self, name: syntax.Name) -> int:
        rule, head = self._rule, self._head
        if name.name in head.parameters:
            return head.parameters.index(name.name)
        kept = self._names.rule(name, also=head.parameters)
        if not kept.implied and (not kept.keep or kept.arity):
            message = f"A guard or a weight can read only a kept rule with no parameters, and `{name.name}` is not one."
            hint = f"Add `keep: {name.name}`, or pass it as an argument. If the colon is text, put it in quotes."
            if kept.keep is None and name.at.line > head.at.line:
                hint += " A setting must not be indented."
            raise InvalidGrammar.at(name.at, "not-kept", message, hint)
        if kept.index not in rule.consults:
            rule.consults.append(kept.index)
        return rule.arity + rule.consults.index(kept.index)
