"""`Expander`'s straight run on the first stream, step for step. What a rule offers and a formula gives is looked up."""

import numpy as np

from bocage.core.kernel_streams import WORDS_A_BLOCK, make_block, word_of
from bocage.core.kernels import helper, inlined
from bocage.quests.batch import layout as at
from bocage.quests.batch.layout import NotForKernel
from bocage.quests.batch.memory import Bytes, Cells, allocate, append, cells_of, end_list, link, look_up
from bocage.quests.batch.texts import capitalized, join, with_tags
from bocage.quests.rules.work import CHARACTERS_A_STEP, SHORT_TEXT

_OUTER, _OPTION, _DONE, _FILLED, _FRAME_SIZE = range(5)
"""An alternative that is being expanded: how many operations it has done, and its next register."""


@helper
def expand(cells: Cells, text: Bytes, root: int, prefix: int, most_steps: int) -> int:
    """The registers that hold the texts of the root's rules."""
    cells[at.PREFIX], cells[at.BLOCK], cells[at.WORDS_LEFT] = prefix, 0, 0
    frame, steps = _enter(cells, 0, root, 0), 0
    while steps <= most_steps:
        option, registers = cells[frame + _OPTION], frame + _FRAME_SIZE
        operations = cells[option + at.OPERATIONS]
        if cells[frame + _DONE] == cells[operations]:
            cells[at.WORK] += cells[option + at.OWN_WORK]
            if not cells[frame + _OUTER]:
                cells[at.WORK] += steps
                return registers
            value = _finish(cells, text, option, cells[frame + _FILLED] - 1)
            frame = cells[frame + _OUTER]
        else:
            cells[frame + _DONE] += 1
            operation = cells[operations + cells[frame + _DONE]]
            rule = cells[operation + at.FIRST]
            if cells[operation + at.KIND] != at.CALL:
                value = _perform(cells, text, operation, registers)
            elif cells[rule + at.KEPT] and cells[cells[rule + at.KEPT]]:
                value = cells[cells[rule + at.KEPT]]
                if cells[value + at.FLAGS] & at.UNFINISHED and not cells[operation + at.THIRD]:
                    break
            elif cells[rule + at.STACK] and cells[cells[rule + at.STACK]]:
                value, steps = _read_stack(cells, cells[cells[rule + at.STACK]]), steps + 1
            else:
                arguments = _gathered(cells, cells[operation + at.SECOND], registers)
                chosen = _choose(cells, text, rule, arguments + 1)
                steps += cells[chosen + at.STEPS]
                if not cells[chosen + at.CONSTANT]:
                    frame = _enter(cells, frame, chosen, arguments if cells[chosen + at.STEPS] <= 1 else 0)
                    continue
                value = _finish(cells, text, chosen, chosen + at.CONSTANT)
        cells[cells[frame + _FILLED]] = value
        cells[frame + _FILLED] += 1
    raise NotForKernel


@inlined
def _enter(cells: Cells, outer: int, option: int, arguments: int) -> int:
    count = cells[arguments] if arguments else 0
    frame = allocate(cells, _FRAME_SIZE + count + cells[cells[option + at.OPERATIONS]])
    cells[frame + _OUTER], cells[frame + _OPTION], cells[frame + _DONE] = outer, option, 0
    cells[frame + _FILLED] = frame + _FRAME_SIZE + count
    for position in range(count):
        cells[frame + _FRAME_SIZE + position] = cells[arguments + 1 + position]
    return frame


@inlined
def _gathered(cells: Cells, wanted: int, registers: int) -> int:
    values = allocate(cells, 1)
    for register in cells_of(cells, wanted):
        append(cells, cells[registers + cells[register]])
    return end_list(cells, values)


@inlined
def _choose(cells: Cells, text: Bytes, rule: int, arguments: int) -> int:
    for need in cells_of(cells, cells[rule + at.NEEDS]):
        if not cells[cells[need]]:
            return look_up(cells, text, cells[rule + at.ENTRY], 0)
    pool = look_up(cells, text, cells[rule + at.POOLS], arguments)
    position = _draw_distinct(cells, pool) if cells[pool + at.MARKS] else _draw(cells, pool)
    option = look_up(cells, text, cells[cells[pool + at.OPTIONS] + 1 + position], 0)
    for pin in cells_of(cells, cells[option + at.MEETS]):
        cells[cells[pin]] = 1
    if cells[option + at.KEPT_IN]:
        cells[cells[option + at.KEPT_IN]] = cells[option + at.WHILE_UNFINISHED]
    return option


@inlined
def _draw(cells: Cells, pool: int) -> int:
    bounds = cells[pool + at.BOUNDS] + 1
    low, high = 0, cells[cells[pool + at.OPTIONS]]
    if not high:
        raise NotForKernel
    point = _below(cells, cells[bounds + high]) if high > 1 else 0
    if cells[bounds + high] == high:  # The weights are even.
        return point
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if cells[bounds + middle] <= point else (low, middle)
    return low


@helper
def _draw_distinct(cells: Cells, pool: int) -> int:
    marks = cells[pool + at.MARKS]
    offered = total = 0
    for position in range(cells[marks]):
        weight = _weight_left(cells, pool, position)
        offered, total = offered + (weight > 0), total + weight
    point = _below(cells, total) if offered > 1 else 0
    for position in range(cells[marks]):
        point -= _weight_left(cells, pool, position)
        if point < 0:
            for stamp in cells_of(cells, cells[marks + 1 + position]):
                cells[cells[stamp]] = cells[at.ATTEMPT]
            return position
    raise NotForKernel


@inlined
def _weight_left(cells: Cells, pool: int, position: int) -> int:
    for stamp in cells_of(cells, cells[cells[pool + at.MARKS] + 1 + position]):
        if cells[cells[stamp]] == cells[at.ATTEMPT]:
            return 0
    bound = cells[pool + at.BOUNDS] + 1 + position
    return int(cells[bound + 1] - cells[bound])


@helper
def _finish(cells: Cells, text: Bytes, option: int, register: int) -> int:
    """Gives a pick its tags, and keeps and lists it."""
    value = int(cells[register])
    if not cells[option + at.ENDING_TAGS]:
        return value
    is_constant = cells[option + at.CONSTANT]
    passes_up = not is_constant and cells[cells[value + at.TAGS] + at.HAS_VALUES]
    if not is_constant:
        tags = cells[option + at.ENDING_TAGS]
        value = with_tags(cells, value, look_up(cells, text, cells[tags + at.MERGED], register) if passes_up else tags)
    for pick in cells_of(cells, cells[option + at.PICKS], 2):
        cells[at.WORK] += cells[value + at.CHARACTERS] // CHARACTERS_A_STEP
        if cells[at.IS_RECORDING]:
            tags = look_up(cells, text, cells[cells[pick + 1] + at.MERGED], register) if passes_up else cells[pick + 1]
            _note_pick(cells, cells[pick], value, tags)
    if cells[option + at.KEPT_IN]:
        cells[cells[option + at.KEPT_IN]] = value
    return value


@inlined
def _note_pick(cells: Cells, rule: int, value: int, tags: int) -> None:
    if cells[rule + at.STAMP] != cells[at.ATTEMPT]:
        cells[rule + at.STAMP], cells[rule + at.FIRST_PICK] = cells[at.ATTEMPT], 0
        link(cells, at.FIRST_RULE, rule, 0)
    link(cells, rule + at.FIRST_PICK, value, tags)


@helper
def _perform(cells: Cells, text: Bytes, operation: int, registers: int) -> int:
    kind, first, second = cells[operation + at.KIND], cells[operation + at.FIRST], cells[operation + at.SECOND]
    if kind == at.ROLL:
        return _roll(cells, text, look_up(cells, text, first, registers))
    if kind == at.ACT:
        if cells[at.IS_RECORDING]:
            link(cells, at.FIRST_STEP, operation, registers)
    elif kind == at.PUSH:
        values, below = _gathered(cells, second, registers), cells[first]
        cells[first] = allocate(cells, at.LINK_SIZE)
        cells[cells[first] + at.NEXT], cells[cells[first] + at.SUBJECT] = below, values
    elif kind == at.POP:
        cells[first] = cells[cells[first] + at.NEXT] if cells[first] > 0 else at.EMPTY_STACK
    else:
        return _compute(cells, text, operation, registers)
    return int(cells[at.EMPTY])


@inlined
def _compute(cells: Cells, text: Bytes, operation: int, registers: int) -> int:
    kind, source, value = cells[operation + at.KIND], registers + cells[operation + at.SECOND], 0
    if kind == at.JOIN:
        value = join(cells, text, operation, registers)
    elif kind == at.SHOW and not cells[cells[source] + at.FLAGS] & at.NOT_TEXT:
        value = cells[source]
    elif kind == at.CAPITALIZE:
        value = capitalized(cells, text, cells[source])
    value = value if value else look_up(cells, text, cells[operation + at.FIRST], registers)
    characters = cells[value + at.CHARACTERS]
    if characters > SHORT_TEXT and not cells[value + at.FLAGS] & at.NOT_TEXT:
        if characters > cells[at.MOST_CHARACTERS]:
            raise NotForKernel
        cells[at.WORK] += characters // CHARACTERS_A_STEP
    return value


@inlined
def _roll(cells: Cells, text: Bytes, span: int) -> int:
    number, count = allocate(cells, 1), cells[span + 1]
    cells[number] = cells[span]
    if count > 1:
        high = _below(cells, 1 << 32) * count
        cells[number] += (high + _below(cells, count)) >> 32
    return look_up(cells, text, cells[at.NUMBERS], number)


@inlined
def _read_stack(cells: Cells, frame: int) -> int:
    if frame == at.EMPTY_STACK:
        raise NotForKernel
    values = cells[frame + at.SUBJECT]
    return int(cells[values + 1 + (_below(cells, cells[values]) if cells[values] > 1 else 0)])


@helper
def _below(cells: Cells, bound: int) -> int:
    """The stream's next word, scaled to a bound of 2^32 at most."""
    state = cells[at.LANES : at.HEADER_SIZE]
    if not cells[at.WORDS_LEFT]:
        prefix = cells[cells[at.PREFIX] + 1 : cells[at.PREFIX] + at.PREFIX_SIZE]
        make_block(state, prefix, cells[cells[at.PREFIX]], cells[at.NUMBER], cells[at.BLOCK])
        cells[at.BLOCK] += 1
        cells[at.WORDS_LEFT] = WORDS_A_BLOCK
    word = word_of(state, WORDS_A_BLOCK - cells[at.WORDS_LEFT])
    cells[at.WORDS_LEFT] -= 1
    return int(np.int64(np.uint64(word) * np.uint64(bound) >> np.uint64(32)))
