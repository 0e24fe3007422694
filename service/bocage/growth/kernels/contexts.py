"""Matches a rule's context in a string with branches."""

from bocage.core.kernels import helper, inlined, kernel
from bocage.growth.kernels.evaluator import spend
from bocage.growth.tables import NONE, Action, Links, Machine, Record, String, Table


@kernel
def link(symbols: Table, string: String, links: Links) -> None:
    number, innermost = 0, NONE
    for at in range(len(string.symbols)):
        symbol = symbols[string.symbols[at]]
        links.first_number[at] = number
        number += symbol.arity
        # While a bracket is open, its partner's place holds the bracket around it.
        if symbol.action == Action.SAVE:
            links.partner[at], innermost = innermost, at
        elif symbol.action == Action.RESTORE:
            opening, innermost = innermost, links.partner[innermost]
            links.partner[at], links.partner[opening] = opening, at


@inlined
def context_holds(machine: Machine, rule: Record, string: String, links: Links, at: int) -> bool:
    """Whether a symbol has a rule's context. If so, the context's arguments are in the first frame."""
    if rule.left.first < rule.left.end and not _left_holds(machine, rule.left, string, links, at):
        return False
    return bool(rule.right.first == rule.right.end or _right_holds(machine, rule.right, string, links, at))


@helper
def _left_holds(machine: Machine, span: Record, string: String, links: Links, at: int) -> bool:
    """It skips finished branches, and climbs to the parent."""
    wanted = span.end - 1
    while wanted >= span.first:
        spend(machine.states[0], 1)
        at -= 1
        if at < 0:
            return False
        symbol = machine.tables.symbols[string.symbols[at]]
        if symbol.action == Action.RESTORE:
            at = links.partner[at]
        elif symbol.action != Action.SAVE and not symbol.ignored:
            if not _takes(machine, machine.tables.contexts[wanted], string, links, at):
                return False
            wanted -= 1
    return True


@helper
def _right_holds(machine: Machine, span: Record, string: String, links: Links, at: int) -> bool:
    """It skips side branches unless the context names them, and stops where its own branch ends."""
    symbols, wanted = machine.tables.symbols, span.first
    while wanted < span.end:
        spend(machine.states[0], 1)
        at += 1
        if at == len(string.symbols):
            return False
        symbol, context = symbols[string.symbols[at]], machine.tables.contexts[wanted]
        sought = symbols[context.symbol].action
        if symbol.action == Action.SAVE and sought != Action.SAVE:
            at = links.partner[at]
        elif symbol.action == Action.RESTORE or not (symbol.ignored or sought == Action.RESTORE):
            if not _takes(machine, context, string, links, at):
                return False
            wanted += 1
    return True


@inlined
def _takes(machine: Machine, context: Record, string: String, links: Links, at: int) -> bool:
    if string.symbols[at] != context.symbol:
        return False
    slot = machine.states[0].first_frame + context.slot
    for number in range(machine.tables.symbols[context.symbol].arity):
        machine.values[slot + number] = string.numbers[links.first_number[at] + number]
    return True
