"""Lays a grammar's rules out as the tables that the kernels run."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bocage.core.diagnostics import Place
from bocage.core.errors import InvalidGrammar
from bocage.growth import tables
from bocage.growth.compile.alphabet import Alphabet, Symbol
from bocage.growth.compile.bytecode import Arguments, Assembler, Span
from bocage.growth.tables import NONE, Action, Op, Table, Tables
from bocage.growth.vocabulary import STEERING
from bocage.language import syntax
from bocage.language.growth.syntax import LeftSide, Module, Pattern, Production, RightSide
from bocage.language.report import Report

_SENSING = (Op.X, Op.Y, Op.Z, Op.SENSE)
_CHANGEABLE = (Op.GENERATION, Op.RANDOM, Op.GAUSS, Op.WHOLE, Op.SENSE)

_Row = dict[str, Any]
_Rule = list[Production]
"""Productions with the same left side, whose alternatives are pooled."""


@dataclass
class _Rows:
    rules: list[_Row] = field(default_factory=list)
    contexts: list[_Row] = field(default_factory=list)
    alternatives: list[_Row] = field(default_factory=list)
    items: list[_Row] = field(default_factory=list)


class Tabulator:
    def __init__(self, alphabet: Alphabet, assembler: Assembler, report: Report, *, functional: bool) -> None:
        self.item_places: list[Place] = []
        self.frame_size = 1
        self._alphabet = alphabet
        self._assembler = assembler
        self._report = report
        self._functional = functional
        self._rows = _Rows()
        self._rules: dict[tuple[Symbol, bool], dict[Hashable, _Rule]] = {}
        self._first_items: dict[int, int] = {}

    def tabulate(self, productions: Sequence[Production], ignored: set[str]) -> Tables:
        for production in productions:
            with self._report.recovering():
                self._file(production)
        with_rules = dict.fromkeys(symbol for symbol, _ in self._rules)
        own = {symbol: self._add_rules_of(symbol) for symbol in with_rules}
        symbols = [self._describe(one, one.name in ignored) | own.get(one, {}) for one in self._alphabet.numbers]
        self.frame_size = max(self.frame_size, *(symbol.arity for symbol in self._alphabet.numbers))
        return Tables(
            np.array(self._assembler.code.instructions, tables.INSTRUCTION),
            _table(symbols, tables.SYMBOL),
            _table(self._rows.rules, tables.RULE),
            _table(self._rows.contexts, tables.CONTEXT),
            _table(self._rows.alternatives, tables.ALTERNATIVE),
            _table(self._rows.items, tables.ITEM),
        )

    def _file(self, production: Production) -> None:
        head = production.head
        for symbol in self._alphabet.subjects(head.subject, fallback=head.fallback):
            self._alphabet.number(symbol, head.subject.at)
            rules = self._rules.setdefault((symbol, production.interprets), {})
            rules.setdefault(self._identity(head, symbol), []).append(production)

    def _identity(self, head: LeftSide, symbol: Symbol) -> Hashable:
        left, right = (tuple(map(self._alphabet.matched, side)) for side in (head.left, head.right))
        return left, right, _shape(head.guard, self._frame(head, symbol)), head.otherwise, head.fallback

    def _frame(self, head: LeftSide, symbol: Symbol) -> Arguments:
        """The subject's arguments come first, and then those of the context."""
        slots, size = {name: slot for slot, name in enumerate(head.subject.parameters)}, symbol.arity
        for pattern in (*head.left, *head.right):
            if slots.keys() & pattern.parameters:
                raise InvalidGrammar.at(
                    pattern.at, "bad-parameter", "Two parameters have the same name.", "Rename one."
                )
            slots |= {name: size + slot for slot, name in enumerate(pattern.parameters)}
            size += self._alphabet.matched(pattern).arity
        self.frame_size = max(self.frame_size, size)
        return slots

    def _add_rules_of(self, symbol: Symbol) -> _Row:
        rewriting, drawing = (sorted(self._rules.get((symbol, k), {}).values(), key=_priority) for k in (False, True))
        rows, code = self._rows, self._assembler.code
        first_rule, first_instruction = len(rows.rules), self._assembler.here
        for rule in rewriting:
            self._add_rule(symbol, rule)
        own = rows.rules[first_rule:]
        conditions = [rule["guard"] for rule in own]
        conditions += (one["weight"] for rule in own for one in rows.alternatives[slice(*rule["alternatives"])])
        row = {
            "rules": (first_rule, len(rows.rules)),
            "first_fallback": first_rule + sum(not rule[0].head.fallback for rule in rewriting),
            "certain": own[0]["alternatives"][0] if rewriting and _is_certain(rewriting[0]) else NONE,
            "senses": code.uses((first_instruction, self._assembler.here), _SENSING),
            "restless": any(code.uses(span, _CHANGEABLE) for span in conditions),
            "drawings": (len(rows.rules), len(rows.rules) + len(drawing)),
        }
        for rule in drawing:
            self._add_rule(symbol, rule)
        return row

    def _add_rule(self, symbol: Symbol, rule: _Rule) -> None:
        head, rows = rule[0].head, self._rows
        left, slot = self._add_context(head.left, symbol.arity)
        right, _ = self._add_context(head.right, slot)
        guard, first = self._assembler.add(head.guard, self._frame(head, symbol)), len(rows.alternatives)
        for production in rule:
            arguments = self._frame(production.head, symbol)
            for alternative in production.alternatives:
                self._add_alternative(alternative, production, arguments)
        rows.rules.append(
            {"guard": guard, "left": left, "right": right, "alternatives": (first, len(rows.alternatives))}
        )

    def _add_context(self, patterns: Sequence[Pattern], slot: int) -> tuple[Span, int]:
        contexts = self._rows.contexts
        for pattern in patterns:
            symbol = self._alphabet.matched(pattern)
            contexts.append({"symbol": self._alphabet.number(symbol, pattern.at), "slot": slot})
            slot += symbol.arity
        return (len(contexts) - len(patterns), len(contexts)), slot

    def _add_alternative(self, alternative: RightSide, production: Production, arguments: Arguments) -> None:
        rows = self._rows
        weight = self._assembler.add(alternative.weight, arguments)
        first_item, numbers = len(rows.items), 0
        for module in alternative.modules:
            with self._report.recovering():
                numbers += self._add_item(module, production, arguments)
        rows.alternatives.append(
            {
                "rule": len(rows.rules),
                "weight": weight,
                "items": (first_item, len(rows.items)),
                "code": (weight[1], self._assembler.here),
                "numbers": numbers,
                "segments": sum(self._draws(module.name) for module in alternative.modules),
            }
        )

    def _add_item(self, module: Module, production: Production, arguments: Arguments) -> int:
        first, given = self._assembler.here, self._alphabet.arguments(module)
        for value in given:
            if isinstance(value, float | int | str):
                self._assembler.add_default(value, module.at)
            else:
                self._assembler.add(value, arguments)
        symbol, head = Symbol(module.name, len(given)), production.head
        number = self._alphabet.number(symbol, module.at)
        sprouts = self._functional and not production.interprets and (symbol, False) in self._rules
        # In `F ~> !(2) F`, the second `F` is the turtle's own. With a guard to end it, a rule may call itself.
        itself = production.interprets and module.name == head.subject.name and not head.guard
        self._first_items.setdefault(number, len(self._rows.items))
        self.item_places.append(module.at)
        self._rows.items.append(
            {
                "symbol": number,
                "code": (first, self._assembler.here),
                "sprouts": sprouts,
                "interpreted": (symbol, True) in self._rules and not sprouts and not itself,
            }
        )
        return len(given)

    def _describe(self, symbol: Symbol, ignored: bool) -> _Row:
        name, alphabet = symbol.name, self._alphabet
        action = alphabet.action(name)
        return {
            "arity": symbol.arity,
            "action": action,
            "call": alphabet.calls[name][0] if action == Action.CALL else NONE,
            "takes": min(symbol.arity, alphabet.takes(name)),
            "first_item": self._first_items.get(alphabet.numbers[symbol], NONE),
            "sign": STEERING.get(name, (action, 0))[1],
            "draws": self._draws(name),
            "ignored": ignored,
            "rules": (0, 0),
            "first_fallback": 0,
            "drawings": (0, 0),
            "certain": NONE,
            "senses": False,
            "restless": False,
        }

    def _draws(self, name: str) -> bool:
        call = self._alphabet.call(name)
        return call is not None and call.draws


def _priority(rule: _Rule) -> tuple[bool, bool, bool]:
    head = rule[0].head
    return head.fallback, head.otherwise, not (head.left or head.right)


def _is_certain(rule: _Rule) -> bool:
    head, alternatives = rule[0].head, [one for production in rule for one in production.alternatives]
    return len(alternatives) == 1 and not (head.guard or head.left or head.right or alternatives[0].weight)


def _shape(node: syntax.Expression | None, arguments: Arguments) -> Hashable:
    """Equal for two guards that differ only in spacing, and in what they call their parameters."""
    match node:
        case syntax.Number(value):
            return value
        case syntax.Name(name):
            return "name", arguments.get(name, name)
        case syntax.Operation(operator, operands):
            return operator, *(_shape(operand, arguments) for operand in operands)
        case syntax.Call(name, given):
            return "call", name, *(_shape(argument.value, arguments) for argument in given)
        case syntax.NumberRange(low, high):
            return "..", _shape(low, arguments), _shape(high, arguments)
        case syntax.QuotedText():
            return node.literal
    return None


def _table(rows: list[_Row], row_type: np.dtype[Any]) -> Table:
    return np.array([tuple(row[name] for name in row_type.names or ()) for row in rows], row_type)
