"""Runs the bytecode of expressions, and draws among a rule's alternatives.

Stored seeds depend on the order of draws. A stream is read word by word as a slow reader would read it: guards in the
order in which their rules are tried, each from left to right and no further than `and`, `or` and `if` need; then the
weights; then one word for the choice, if the rule has more than one alternative; then arguments from left to right.
`random` and a range take one word, and `gauss` two. `strings.py` and `tips.py` say which stream a symbol has.
"""

import math
from typing import Any

import numpy as np

from bocage.core.kernel_random import Word, fraction, noise, normal, word
from bocage.core.kernels import helper, inlined
from bocage.growth.kernels import world
from bocage.growth.tables import NONE, Fault, Halted, Machine, Op, Record, Table


@inlined
def open_stream(state: Record, key: Word) -> None:
    state.key, state.drawn = key, 0


@inlined
def next_word(state: Record) -> Word:
    state.drawn += 1
    return word(state.key, state.drawn - 1)


@helper
def halt(state: Record, fault: int, instruction: int) -> None:
    state.fault, state.fault_at = fault, instruction
    raise Halted


@inlined
def spend(state: Record, work: int) -> None:
    state.work_left -= work
    if state.work_left < 0:
        halt(state, Fault.OUT_OF_WORK.value, NONE)


@inlined
def evaluate(machine: Machine, arrays: Any, turtle: Record, code: Record, frame: int, top: int) -> None:
    """Runs a span of code on the arguments at `frame`, and leaves its results among the values from `top` on."""
    if code.first < code.end:
        _run(machine.tables.code, machine.values, machine.states[0], arrays, turtle, code, frame, top)


@inlined
def pick(machine: Machine, arrays: Any, turtle: Record, rule: Record, frame: int) -> int:
    """One of a rule's alternatives, or NONE if its guard does not hold or all of its weights are zero."""
    state, values, alternatives = machine.states[0], machine.values, machine.tables.alternatives
    top = frame + state.frame_size
    first, count = rule.alternatives.first, rule.alternatives.end - rule.alternatives.first
    spend(state, count)
    values[top] = 1.0
    evaluate(machine, arrays, turtle, rule.guard, frame, top)
    if values[top] == 0:
        return NONE
    total = 0.0
    for number in range(count):
        weight = alternatives[first + number].weight
        values[top + number] = 1.0
        evaluate(machine, arrays, turtle, weight, frame, top + number)
        if values[top + number] < 0:
            halt(state, Fault.NEGATIVE_WEIGHT.value, weight.end - 1)
        total += values[top + number]
        if total == math.inf:
            halt(state, Fault.NOT_FINITE.value, weight.end - 1)
        values[top + number] = total
    if total == 0:
        return NONE
    drawn = fraction(next_word(state)) * total if count > 1 else 0.0
    while values[top] <= drawn and values[top] < total:
        top, first = top + 1, first + 1
    return int(first)


@helper
def _run(
    code: Table, values: Table, state: Record, arrays: Any, turtle: Record, span: Record, frame: int, top: int
) -> None:
    spend(state, span.end - span.first)
    at = span.first
    while at < span.end:
        op, operand = code[at].op, code[at].operand
        top -= code[at].takes
        at += 1
        if op == Op.ARGUMENT:
            result = values[frame + operand]
        elif op == Op.CONSTANT:
            result = values[operand]
        elif op <= Op.JUMP_UNLESS:
            if op == Op.JUMP or values[top] == 0:
                at = operand
            continue
        elif op <= Op.DIVIDE:
            result = _arithmetic(op, values[top], values[top + 1])
        elif op == Op.SENSE:
            result = world.sense(arrays, operand, values[top], values[top + 1], turtle)
        elif op <= Op.NOISE:
            result = _reading(op, values[top], values[top + 1], state, turtle)
        elif op <= Op.NOT:
            result = 1.0 if _holds(op, values[top], values[top + 1]) else 0.0
        else:
            result = _function(op, values[top], values[top + 1], values[top + 2])
        if not math.isfinite(result):
            divides_by_zero = (op == Op.DIVIDE or op == Op.REMAINDER) and values[top + 1] == 0
            halt(state, Fault.DIVISION_BY_ZERO.value if divides_by_zero else Fault.NOT_FINITE.value, at - 1)
        values[top] = result
        top += 1


@inlined
def _arithmetic(op: int, a: float, b: float) -> float:
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.ADD:
        return a + b
    return a - b if op == Op.SUBTRACT else a / b


@inlined
def _holds(op: int, a: float, b: float) -> bool:
    match op:
        case Op.LESS:
            return a < b
        case Op.AT_MOST:
            return a <= b
        case Op.GREATER:
            return a > b
        case Op.AT_LEAST:
            return a >= b
        case Op.EQUAL:
            return a == b
        case Op.UNEQUAL:
            return a != b
    return a == 0


@helper
def _reading(op: int, a: float, b: float, state: Record, turtle: Record) -> Any:
    match op:
        case Op.RANDOM:
            return a + (b - a) * fraction(next_word(state))
        case Op.GAUSS:
            first = fraction(next_word(state))
            return a + b * normal(first, fraction(next_word(state)))
        case Op.WHOLE:
            count = np.floor(b) - np.ceil(a) + 1
            return np.ceil(a) + np.floor(count * fraction(next_word(state))) if count > 0 else math.nan
        case Op.NOISE:
            return noise(state.noise_key, a, b)
        case Op.X:
            return turtle.position.x
        case Op.Y:
            return turtle.position.y
        case Op.Z:
            return turtle.position.z
        case Op.WIDTH:
            return turtle.width
    return float(state.generation)


@helper
def _function(op: int, a: float, b: float, c: float) -> Any:
    """The same functions as in `language/functions.py`."""
    match op:
        case Op.NEGATE:
            return -a
        case Op.REMAINDER:
            return a % b
        case Op.POW:
            return math.pow(a, b)
        case Op.ABS:
            return abs(a)
        case Op.SIGN:
            return np.sign(a)
        case Op.FLOOR:
            return np.floor(a)
        case Op.CEIL:
            return np.ceil(a)
        case Op.ROUND:
            scale = math.pow(10.0, np.trunc(b))
            return math.copysign(np.floor(abs(a) * scale + 0.5), a) / scale
        case Op.TRUNC:
            return np.trunc(a)
        case Op.MIN:
            return min(a, b)
        case Op.MAX:
            return max(a, b)
        case Op.CLAMP:
            return min(max(a, b), c)
        case Op.LERP:
            return a + (b - a) * c
        case Op.SQRT:
            return math.sqrt(a)
        case Op.EXP:
            return math.exp(a)
        case Op.LOG:
            return math.log(a)
        case Op.LOG10:
            return math.log10(a)
        case Op.HYPOT:
            return math.hypot(a, b)
    return _trigonometry(op, a, b)


@inlined
def _trigonometry(op: int, a: float, b: float) -> float:
    match op:
        case Op.SIN:
            return math.sin(math.radians(a))
        case Op.COS:
            return math.cos(math.radians(a))
        case Op.TAN:
            return math.tan(math.radians(a))
        case Op.ASIN:
            return math.degrees(math.asin(a))
        case Op.ACOS:
            return math.degrees(math.acos(a))
        case Op.ATAN:
            return math.degrees(math.atan(a))
    return math.degrees(math.atan2(a, b))
