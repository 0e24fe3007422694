"""The kernels for plain grammars, which rewrite a whole string and draw the last one.

A generation takes two passes: `choose` picks each symbol's alternative, which gives the new string's size before it is
built, and `emit` writes it. The symbol at position `i` has three streams, whose keys are words `3i`, `3i + 1` and
`3i + 2` of the generation's: one to choose, one for the arguments that it writes, and one to be drawn.
"""

from typing import Any

from bocage.core.kernel_random import word
from bocage.core.kernels import inlined
from bocage.growth.kernels import world
from bocage.growth.kernels.contexts import context_holds
from bocage.growth.kernels.evaluator import evaluate, open_stream, pick, spend
from bocage.growth.kernels.walking import carry_out, obey, pick_drawing
from bocage.growth.tables import NONE, Action, Links, Machine, Record, String, Table, Tips

_CHOOSING, _WRITING, _DRAWING = range(3)
_STAYS, _IS_CUT = NONE, -2
_NOT_CUTTING = -1


def choose(machine: Machine, arrays: Any, string: String, links: Links, stood: Table, picks: Table) -> None:
    """Fills `picks`, and counts the next generation. `stood` has the turtle of each symbol that senses."""
    tables, state = machine.tables, machine.states[0]
    spend(state, len(string.symbols))
    made = numbers = segments = rewritten = first_number = sensed = 0
    cutting = _NOT_CUTTING
    for at in range(len(string.symbols)):
        symbol = tables.symbols[string.symbols[at]]
        cutting = _cut_depth(symbol, cutting)
        picked = symbol.certain if cutting == _NOT_CUTTING else _IS_CUT
        if picked == NONE and symbol.rules.first < symbol.rules.end:
            _take_up(machine, symbol, string, at, first_number, _CHOOSING)
            for number in range(symbol.rules.first, symbol.rules.end):
                rule = tables.rules[number]
                if picked == NONE and context_holds(machine, rule, string, links, at):
                    picked = pick(machine, arrays, stood[sensed], rule, state.first_frame)
        picks[at] = picked
        rewritten += picked != _STAYS
        first_number, sensed = first_number + symbol.arity, sensed + symbol.senses
        if picked == _STAYS:
            made, numbers, segments = made + 1, numbers + symbol.arity, segments + symbol.draws
        elif picked != _IS_CUT:
            alternative = tables.alternatives[picked]
            made += alternative.items.end - alternative.items.first
            numbers, segments = numbers + alternative.numbers, segments + alternative.segments
    state.made, state.numbers, state.segments, state.rewritten = made, numbers, segments, rewritten


def emit(machine: Machine, arrays: Any, string: String, links: Links, stood: Table, picks: Table, new: String) -> None:
    tables, state = machine.tables, machine.states[0]
    spend(state, len(new.symbols))
    results = state.first_frame + state.frame_size
    made = numbers = first_number = sensed = 0
    for at in range(len(string.symbols)):
        symbol = tables.symbols[string.symbols[at]]
        if picks[at] == _STAYS:
            new.symbols[made] = string.symbols[at]
            _copy(string.numbers, first_number, new.numbers, numbers, symbol.arity)
            made, numbers = made + 1, numbers + symbol.arity
        elif picks[at] != _IS_CUT:
            alternative = tables.alternatives[picks[at]]
            for item in range(alternative.items.first, alternative.items.end):
                new.symbols[made] = tables.items[item].symbol
                made += 1
            if alternative.numbers:
                _take_up(machine, symbol, string, at, first_number, _WRITING)
                context_holds(machine, tables.rules[alternative.rule], string, links, at)
                evaluate(machine, arrays, stood[sensed], alternative.code, state.first_frame, results)
                _copy(machine.values, results, new.numbers, numbers, alternative.numbers)
                numbers += alternative.numbers
        first_number, sensed = first_number + symbol.arity, sensed + symbol.senses


def draw(machine: Machine, arrays: Any, string: String, stood: Table, no_tips: Tips) -> None:
    """Walks the first turtle along a string. Where `stood` has room, it notes the turtle of each symbol that senses."""
    state = machine.states[0]
    world.undo(arrays)
    spend(state, len(string.symbols))
    state.depth = state.blocked = first_number = sensed = 0
    for at in range(len(string.symbols)):
        symbol = machine.tables.symbols[string.symbols[at]]
        if symbol.senses and sensed < len(stood):
            stood[sensed] = machine.turtles[state.depth]
            sensed += 1
        _copy(string.numbers, first_number, machine.values, state.first_frame, symbol.arity)
        first_number += symbol.arity
        drawing = NONE
        if symbol.drawings.first < symbol.drawings.end:
            open_stream(state, word(state.generation_key, 3 * at + _DRAWING))
            drawing = pick_drawing(machine, arrays, symbol, state.first_frame)
        if drawing == NONE:
            obey(machine, arrays, symbol, state.first_frame)
        else:
            carry_out(machine, arrays, drawing, no_tips)


@inlined
def _cut_depth(symbol: Record, depth: int) -> int:
    """How many brackets have opened since a `%`, counting this symbol."""
    if depth == _NOT_CUTTING:
        return 0 if symbol.action == Action.CUT else depth
    return int(depth + (symbol.action == Action.SAVE) - (symbol.action == Action.RESTORE))


@inlined
def _take_up(machine: Machine, symbol: Record, string: String, at: int, first_number: int, purpose: int) -> None:
    state = machine.states[0]
    open_stream(state, word(state.generation_key, 3 * at + purpose))
    _copy(string.numbers, first_number, machine.values, state.first_frame, symbol.arity)


@inlined
def _copy(source: Table, start: int, target: Table, to: int, count: int) -> None:
    for number in range(count):
        target[to + number] = source[start + number]
