"""The kernel for functional grammars, which works through a list of tips and builds as it goes.

Each tip has its own stream, whose key is the next word of its parent's when it sprouts. So what blocks one branch
changes no number that another draws. A tip that stays takes its own next word as its new key.
"""

from typing import Any

from bocage.core.kernels import inlined
from bocage.growth.kernels import world
from bocage.growth.kernels.evaluator import next_word, open_stream, pick, spend
from bocage.growth.kernels.walking import carry_out
from bocage.growth.tables import NONE, Action, Machine, Record, Tips, TooManyTips

_TIP_WORK = 4


def grow_tips(machine: Machine, arrays: Any, old: Tips, new: Tips, finishing: bool) -> None:
    """Rewrites the tips from `state.cursor` on or, when finishing, draws them by their interpretation rules.

    It may be called again after it has run out of room: `state.kept` counts the new tips that are final.
    """
    state = machine.states[0]
    world.undo(arrays)
    state.made = state.kept
    while state.cursor < len(old.tips):
        spend(state, _TIP_WORK)
        _rewrite(machine, arrays, old, new, finishing)
        world.mark(arrays)
        state.cursor, state.kept = state.cursor + 1, state.made


@inlined
def _rewrite(machine: Machine, arrays: Any, old: Tips, new: Tips, finishing: bool) -> None:
    state = machine.states[0]
    tip = old.tips[state.cursor]
    symbol = machine.tables.symbols[tip.symbol]
    for number in range(symbol.arity):
        machine.values[state.first_frame + number] = old.numbers[state.cursor, number]
    open_stream(state, tip.key)
    rules = symbol.drawings if finishing else symbol.rules
    rule, blocked, placed = rules.first, False, False
    while rule < rules.end and not placed:
        alternative = pick(machine, arrays, tip.turtle, machine.tables.rules[rule], state.first_frame)
        if alternative != NONE:
            machine.turtles[0], state.depth = tip.turtle, 0
            placed = carry_out(machine, arrays, alternative, new)
            if placed:
                items = machine.tables.alternatives[alternative].items
                state.modules += 0 if finishing else items.end - items.first
            else:
                world.undo(arrays)
                state.made, blocked = state.kept, True
                rule = rules.end if finishing else max(rule, symbol.first_fallback - 1)
        rule += 1
    if placed or blocked:
        state.rewritten += 1
        state.modules -= symbol.action == Action.NOTHING and not finishing
    elif not finishing:
        _stay(state, symbol, old, new)
    state.blocked += blocked
    state.failed += not (finishing or tip.waited) and (not placed or rule > symbol.first_fallback)


@inlined
def _stay(state: Record, symbol: Record, old: Tips, new: Tips) -> None:
    if not symbol.restless and symbol.drawings.first == symbol.drawings.end:
        return
    if state.made == len(new.tips):
        raise TooManyTips
    new.tips[state.made] = old.tips[state.cursor]
    new.tips[state.made].key, new.tips[state.made].waited = next_word(state), True
    for number in range(symbol.arity):
        new.numbers[state.made, number] = old.numbers[state.cursor, number]
    state.made += 1
