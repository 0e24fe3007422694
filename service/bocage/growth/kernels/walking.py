"""Walks the turtle through a right side. Both drivers build this way."""

from typing import Any

from bocage.core.kernels import helper, inlined
from bocage.geometry.space import load
from bocage.growth.kernels import world
from bocage.growth.kernels.evaluator import evaluate, halt, next_word, pick, spend
from bocage.growth.kernels.turtle import bend, steer
from bocage.growth.kernels.world import Outcome
from bocage.growth.tables import (
    LARGEST_LENGTH,
    NONE,
    Action,
    Fault,
    Machine,
    Record,
    Tips,
    TooManyBrackets,
    TooManyTips,
)


@helper
def carry_out(machine: Machine, arrays: Any, alternative: int, sprouted: Tips) -> bool:
    """Whether all of an alternative could be placed. Its rule's arguments are in the first frame."""
    tables, state, callers = machine.tables, machine.states[0], machine.callers
    at, end = tables.alternatives[alternative].items.first, tables.alternatives[alternative].items.end
    frame, waiting = state.first_frame, 0
    while at < end or waiting:
        if at == end:
            waiting -= 1
            at, end, frame = callers[waiting].item, callers[waiting].end, callers[waiting].frame
            continue
        item, turtle, own = tables.items[at], machine.turtles[state.depth], frame + state.frame_size
        symbol = tables.symbols[item.symbol]
        at += 1
        spend(state, 1)
        if state.functional and turtle.severed and not Action.SAVE <= symbol.action <= Action.RESTORE:
            continue
        evaluate(machine, arrays, turtle, item.code, frame, own)
        drawing = pick_drawing(machine, arrays, symbol, own) if item.interpreted else NONE
        if drawing != NONE:
            if waiting == len(callers):
                halt(state, Fault.TOO_DEEP.value, at - 1)
            callers[waiting].item, callers[waiting].end, callers[waiting].frame = at, end, frame
            waiting += 1
            at, end, frame = tables.alternatives[drawing].items.first, tables.alternatives[drawing].items.end, own
        elif not obey(machine, arrays, symbol, own) and state.functional:
            return False
        elif item.sprouts and not turtle.severed:
            _sprout(machine, item.symbol, own, sprouted)
    return True


@helper
def pick_drawing(machine: Machine, arrays: Any, symbol: Record, frame: int) -> int:
    """An alternative of the first of a symbol's interpretation rules that holds, or NONE."""
    turtle = machine.turtles[machine.states[0].depth]
    for rule in range(symbol.drawings.first, symbol.drawings.end):
        alternative = pick(machine, arrays, turtle, machine.tables.rules[rule], frame)
        if alternative != NONE:
            return alternative
    return NONE


@inlined
def obey(machine: Machine, arrays: Any, symbol: Record, frame: int) -> bool:
    """Does what one symbol says. False if it is blocked."""
    state, turtles, values = machine.states[0], machine.turtles, machine.values
    turtle = turtles[state.depth]
    if symbol.action == Action.CALL:
        first = values[frame] if symbol.takes else state.step
        second = values[frame + 1] if symbol.takes > 1 else turtle.width
        return _call(state, arrays, symbol, first, second, turtle)
    if symbol.action == Action.SAVE:
        if state.depth + 1 == len(turtles):
            raise TooManyBrackets
        state.depth += 1
        turtles[state.depth] = turtle
    elif symbol.action == Action.RESTORE:
        state.depth -= 1
    elif symbol.action != Action.NOTHING:
        steer(turtle, symbol, values[frame], state)
    return True


@inlined
def _call(state: Record, arrays: Any, symbol: Record, first: float, second: float, turtle: Record) -> bool:
    if abs(first) > LARGEST_LENGTH or abs(second) > LARGEST_LENGTH:
        halt(state, Fault.TOO_LONG.value, symbol.first_item)
    if symbol.draws and state.elasticity != 0:
        bend(turtle, load(state.tropism), state.elasticity)
    outcome = world.perform(arrays, symbol.call, first, second, turtle, state)
    if outcome == Outcome.BLOCKED and not state.functional:
        state.blocked += 1
    if outcome != Outcome.PLACED and symbol.draws:
        turtle.severed = True
    return outcome != Outcome.BLOCKED


@inlined
def _sprout(machine: Machine, symbol: int, frame: int, sprouted: Tips) -> None:
    state = machine.states[0]
    if state.made == len(sprouted.tips):
        raise TooManyTips
    tip = sprouted.tips[state.made]
    tip.turtle = machine.turtles[state.depth]
    tip.symbol, tip.key, tip.waited = symbol, next_word(state), False
    for number in range(machine.tables.symbols[symbol].arity):
        sprouted.numbers[state.made, number] = machine.values[frame + number]
    state.made += 1
