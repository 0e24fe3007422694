"""Compiles expressions to the instructions that `evaluator.py` runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bocage.core.diagnostics import TOP, Place, listing
from bocage.core.errors import InvalidGrammar
from bocage.growth.tables import Op
from bocage.growth.vocabulary import Default, Sensor
from bocage.language import expressions, syntax
from bocage.language.expressions import Formula, as_number, check_function_call, compile_expression, unknown_name
from bocage.language.functions import CONSTANTS, FUNCTIONS
from bocage.language.parameters import ParameterSet
from bocage.language.report import Report
from bocage.language.syntax import Expression

STEP_SLOT = 0
"""The constant that holds the grammar's step."""

Span = tuple[int, int]
Arguments = Mapping[str, int]
"""Where each of a rule's parameters is in its frame."""

_OPERATORS = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "%": Op.REMAINDER, "^": Op.POW}
_OPERATORS |= {"<": Op.LESS, "<=": Op.AT_MOST, ">": Op.GREATER, ">=": Op.AT_LEAST, "==": Op.EQUAL, "!=": Op.UNEQUAL}
_OPERATORS |= {"neg": Op.NEGATE, "not": Op.NOT}
_READINGS = {"generation": Op.GENERATION, "x": Op.X, "y": Op.Y, "z": Op.Z}
_DRAWS = {"random": Op.RANDOM, "gauss": Op.GAUSS, "noise": Op.NOISE}
_PLACEHOLDERS = {"args", "arguments", "params", "parameters"}


@dataclass
class Code:
    instructions: list[tuple[Op, int, int]] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    constants: list[Formula] = field(default_factory=lambda: [expressions.constant(0)])
    """Whatever depends on nothing but the grammar's parameters is worked out once a request, in Python."""

    def uses(self, span: Span, ops: Sequence[Op]) -> bool:
        return any(op in ops for op, _, _ in self.instructions[span[0] : span[1]])


class Assembler:
    def __init__(self, parameters: ParameterSet, sensors: Sequence[Sensor], report: Report) -> None:
        self.code = Code()
        self._parameters = parameters
        self._sensors = {sensor.name: (number, sensor.arity) for number, sensor in enumerate(sensors)}
        self._report = report
        self._slots: dict[float, int] = {}

    @property
    def here(self) -> int:
        return len(self.code.instructions)

    def add(self, node: Expression | None, arguments: Arguments) -> Span:
        first = self.here
        if node:
            with self._report.recovering():
                self._compile(node, arguments)
        return first, self.here

    def add_default(self, default: Default, at: Place) -> None:
        if default == "width":
            self._emit(Op.WIDTH, at)
        elif default == "step":
            self._emit(Op.CONSTANT, at, operand=STEP_SLOT)
        else:
            self._number(default)

    def formula(self, node: Expression) -> Formula:
        """A number that depends only on the grammar's parameters. One that depends on nothing is tried at once."""
        used = []

        def resolve(leaf: Expression) -> Formula | None:
            if isinstance(leaf, syntax.Name) and leaf.name in self._parameters.names:
                used.append(leaf)
                return expressions.parameter(leaf.name)
            if isinstance(leaf, syntax.NumberRange) or (isinstance(leaf, syntax.Call) and leaf.name in _DRAWS):
                hint = "Draw it in an argument, as in `+(random(20, 30))`."
                raise InvalidGrammar.at(leaf.at, "not-allowed-here", "A setting cannot be random.", hint)
            if isinstance(leaf, syntax.Name) and leaf.name not in CONSTANTS:
                raise self._unknown(leaf, {})
            return None

        value = compile_expression(node, resolve)
        if not used:
            return expressions.constant(as_number(value((), {}), node.at))
        return lambda registers, parameters: as_number(value(registers, parameters), node.at)

    def _compile(self, node: Expression, arguments: Arguments) -> None:
        match node:
            case syntax.Number(value):
                self._number(value, node.at)
            case syntax.Name(name) if name in arguments:
                self._emit(Op.ARGUMENT, node.at, operand=arguments[name])
            case _ if self._is_constant(node, arguments):
                self.code.constants.append(self.formula(node))
                self._emit(Op.CONSTANT, node.at, operand=len(self.code.constants) - 1)
            case syntax.Name(name) if name in _READINGS:
                self._emit(_READINGS[name], node.at)
            case syntax.Name(name) if name in self._sensors:
                self._call(syntax.Call(name, (), node.at), arguments)
            case syntax.Name():
                raise self._unknown(node, arguments)
            case syntax.Call():
                self._call(node, arguments)
            case syntax.NumberRange(low, high):
                self._apply(Op.WHOLE, (low, high), node.at, arguments)
            case syntax.Operation():
                self._operation(node, arguments)
            case _:
                hint = "A growth grammar works with numbers."
                raise InvalidGrammar.at(node.at, "not-allowed-here", "Tags and text cannot be used here.", hint)

    def _operation(self, node: syntax.Operation, arguments: Arguments) -> None:
        at = node.at
        zero, one = syntax.Number(0, at), syntax.Number(1, at)
        match node.operator, node.operands:
            case "and", (left, right):
                self._choice(left, syntax.Operation("!=", (right, zero), at), zero, arguments)
            case "or", (left, right):
                self._choice(left, one, syntax.Operation("!=", (right, zero), at), arguments)
            case "in", (syntax.Name() as name, syntax.Operation("list", items)):
                self._number(0)
                for item in items:
                    self._apply(Op.EQUAL, (name, item), at, arguments)
                    self._emit(Op.MAX, at, takes=2)
            case "within", (syntax.Name() as name, low, high):
                self._apply(Op.AT_LEAST, (name, low), at, arguments)
                self._apply(Op.AT_MOST, (name, high), at, arguments)
                self._emit(Op.MIN, at, takes=2)
            case operator, operands if operator in _OPERATORS:
                self._apply(_OPERATORS[operator], operands, at, arguments)
            case _:
                hint = "Write `n in [1, 2, 3]` or `n in 1..3`, with a name before `in`."
                raise InvalidGrammar.at(at, "not-allowed-here", "A list or a range cannot be used here.", hint)

    def _call(self, call: syntax.Call, arguments: Arguments) -> None:
        name, at, operands = call.name, call.at, [argument.value for argument in call.arguments]
        if name in _DRAWS or name in self._sensors:
            number, arity = self._sensors.get(name, (0, 2))
            if len(operands) != arity or any(argument.name for argument in call.arguments):
                message = (
                    f"`{name}` takes {arity} argument{'s' * (arity != 1)} by position, and is given {len(operands)}."
                )
                raise InvalidGrammar.at(at, "wrong-arguments", message, "Separate arguments with commas.")
            return self._apply(_DRAWS.get(name, Op.SENSE), operands, at, arguments, number)
        if name != "if" and name not in FUNCTIONS:
            known = ["if", *_DRAWS, *self._sensors, *FUNCTIONS]
            hint = self._report.suggest(name, known, f"The functions are {', '.join(known)}.")
            raise InvalidGrammar.at(at, "unknown-function", f"There is no function `{name}`.", hint)
        check_function_call(call)
        if name == "if":
            return self._choice(operands[0], operands[1], operands[2], arguments)
        if name == "round":
            operands = [*operands, syntax.Number(0, at)][:2]
        self._apply(Op[name.upper()], operands, at, arguments)
        return None

    def _apply(self, op: Op, operands: Sequence[Expression], at: Place, arguments: Arguments, operand: int = 0) -> None:
        for node in operands:
            self._compile(node, arguments)
        pairwise = op in (Op.MIN, Op.MAX)
        for _ in range(len(operands) - 1 if pairwise else 1):
            self._emit(op, at, operand=operand, takes=2 if pairwise else len(operands))

    def _choice(self, condition: Expression, then: Expression, otherwise: Expression, arguments: Arguments) -> None:
        self._compile(condition, arguments)
        test = self._emit(Op.JUMP_UNLESS, condition.at)
        self._compile(then, arguments)
        jump = self._emit(Op.JUMP, condition.at)
        self._compile(otherwise, arguments)
        self.code.instructions[test] = (Op.JUMP_UNLESS, jump + 1, 1)
        self.code.instructions[jump] = (Op.JUMP, self.here, 0)

    def _is_constant(self, node: Expression, arguments: Arguments) -> bool:
        match node:
            case syntax.Name(name):
                return name not in arguments and (name in self._parameters.names or name in CONSTANTS)
            case syntax.Operation(_, operands):
                return all(self._is_constant(operand, arguments) for operand in operands)
            case syntax.Call(name, given) if name == "if" or name in FUNCTIONS:
                return all(self._is_constant(argument.value, arguments) for argument in given)
        return isinstance(node, syntax.Number | syntax.QuotedText)

    def _number(self, value: float, at: Place = TOP) -> None:
        if value not in self._slots:
            self._slots[value] = len(self.code.constants)
            self.code.constants.append(expressions.constant(value))
        self._emit(Op.CONSTANT, at, operand=self._slots[value])

    def _emit(self, op: Op, at: Place, *, operand: int = 0, takes: int = 0) -> int:
        self.code.instructions.append((op, operand, takes))
        self.code.places.append(at)
        return self.here - 1

    def _unknown(self, node: syntax.Name, arguments: Arguments) -> InvalidGrammar:
        name = node.name
        if name in _PLACEHOLDERS:
            hint = "Write the numbers that it stands for, or leave the parentheses empty."
            return InvalidGrammar.at(node.at, "placeholder", f"`{name}` is a placeholder.", hint)
        own = [one for one in arguments if not one.startswith("#")]
        otherwise = f"Declare it with `let {name} = ...`." + (f" This rule has {listing(own)}." if own else "")
        return unknown_name(name, node.at, self._report.suggest(name, [*own, *self._parameters.names], otherwise))
