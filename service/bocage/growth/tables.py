"""The tables that a growth grammar compiles to, and the records that the kernels keep as they run them."""

from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Record: TypeAlias = Any
"""One row of a table. Compiled code reads its fields as attributes, and Python by name."""
Table: TypeAlias = NDArray[Any]

NONE = -1
AXIOM = 0
"""The symbol whose one rule makes the axiom, so that generation 0 is made like any other."""
MOST_SYMBOLS = 1 << 16
"""A symbol is stored in 16 bits."""
LARGEST_LENGTH = 1e9


def row_type(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


class Op(IntEnum):
    """Each instruction takes its operands from a stack, and leaves one number there. A jump leaves none."""

    ARGUMENT = auto()
    CONSTANT = auto()
    JUMP = auto()
    JUMP_UNLESS = auto()
    MULTIPLY = auto()
    ADD = auto()
    SUBTRACT = auto()
    DIVIDE = auto()
    SENSE = auto()
    GENERATION = auto()
    X = auto()
    Y = auto()
    Z = auto()
    WIDTH = auto()
    RANDOM = auto()
    WHOLE = auto()
    GAUSS = auto()
    NOISE = auto()
    LESS = auto()
    AT_MOST = auto()
    GREATER = auto()
    AT_LEAST = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    NOT = auto()
    NEGATE = auto()
    REMAINDER = auto()
    POW = auto()
    ABS = auto()
    SIGN = auto()
    FLOOR = auto()
    CEIL = auto()
    ROUND = auto()
    TRUNC = auto()
    MIN = auto()
    MAX = auto()
    CLAMP = auto()
    LERP = auto()
    SQRT = auto()
    EXP = auto()
    LOG = auto()
    LOG10 = auto()
    HYPOT = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    ASIN = auto()
    ACOS = auto()
    ATAN = auto()
    ATAN2 = auto()


class Action(IntEnum):
    """What the turtle does at a symbol."""

    NOTHING = 0
    CALL = auto()
    SAVE = auto()
    RESTORE = auto()
    TURN = auto()
    PITCH = auto()
    ROLL = auto()
    REVERSE = auto()
    LEVEL = auto()
    WIDTH = auto()
    COLOUR = auto()
    CUT = auto()


class Fault(IntEnum):
    NOT_FINITE = auto()
    DIVISION_BY_ZERO = auto()
    NEGATIVE_WEIGHT = auto()
    TOO_LONG = auto()
    TOO_DEEP = auto()
    OUT_OF_WORK = auto()


class Halted(Exception):
    """A kernel met a `Fault`, which it has noted in the machine's state."""


class NoRoom(Exception):
    """One of a world's arrays is full."""


class TooManyBrackets(Exception):
    """The stack of turtles is full."""


class TooManyTips(Exception):
    """The next generation's array is full."""


SPAN = row_type(first=int, end=int)

INSTRUCTION = row_type(op=int, operand=int, takes=int)

SYMBOL = row_type(
    arity=int,  # `F` and `F(1)` are two symbols, so that a string need not say how many arguments each has.
    action=int,
    call=int,  # Its number among the vocabulary's calls.
    takes=int,  # How many of its arguments are for the turtle. The others are for its rules.
    first_item=int,  # Where it is first written.
    sign=float,  # Which way it turns.
    rules=SPAN,  # In the order in which they are tried.
    first_fallback=int,  # Where the `= false` rules begin among those.
    drawings=SPAN,  # Its interpretation rules.
    certain=int,  # The alternative that it always takes, or NONE.
    draws=bool,  # It draws a line forward.
    ignored=bool,  # Context skips it.
    senses=bool,  # Its rules read the turtle.
    restless=bool,  # A rule of its that does not hold now may hold later.
)

RULE = row_type(guard=SPAN, left=SPAN, right=SPAN, alternatives=SPAN)

CONTEXT = row_type(symbol=int, slot=int)  # `slot` is where its arguments go among the rule's.

ALTERNATIVE = row_type(rule=int, weight=SPAN, items=SPAN, code=SPAN, numbers=int, segments=int)

ITEM = row_type(
    symbol=int,
    code=SPAN,  # It leaves the arguments on the stack.
    sprouts=bool,  # It becomes a tip.
    interpreted=bool,
)

VECTOR = row_type(x=float, y=float, z=float)

TURTLE = row_type(
    position=VECTOR,
    heading=VECTOR,
    left=VECTOR,
    width=float,
    anchor=np.int32,  # The world's name for what the turtle stands on, or NONE.
    colour=np.int32,
    adrift=bool,  # It has moved without drawing since it placed its anchor.
    severed=bool,  # Until its bracket closes, it only moves.
)

TIP = row_type(turtle=TURTLE, key=np.uint64, symbol=np.int32, waited=bool)

CALLER = row_type(item=int, end=int, frame=int)

STATE = row_type(
    step=float,
    cosine=float,  # Of the default angle.
    sine=float,
    tropism=VECTOR,
    elasticity=float,
    functional=bool,
    first_frame=int,  # Where a rule's arguments go among the values, after the constants.
    frame_size=int,
    generation=int,
    generation_key=np.uint64,
    noise_key=np.uint64,
    key=np.uint64,  # The stream in use, and how many of its words are drawn.
    drawn=int,
    depth=int,  # Of open brackets.
    work_left=int,
    cursor=int,  # The tip in hand.
    made=int,  # The next generation's symbols so far.
    kept=int,  # Those of them that can no longer be undone.
    numbers=int,  # Their arguments.
    segments=int,  # How many of them draw.
    rewritten=int,
    modules=int,  # How long a functional grammar's string would be.
    failed=int,
    blocked=int,
    fault=int,
    fault_at=int,  # An instruction; an item for TOO_LONG and TOO_DEEP.
)


class Tables(NamedTuple):
    code: Table
    symbols: Table
    rules: Table
    contexts: Table
    alternatives: Table
    items: Table


class Machine(NamedTuple):
    """A grammar as it runs."""

    tables: Tables
    states: Table
    """One `STATE`."""
    values: NDArray[np.float64]
    """The constants, then a frame of arguments for each rule under way, then the stack."""
    turtles: Table
    """One for each open bracket. The last is the one that moves."""
    callers: Table
    """Where to go on after each interpretation rule that is under way."""


class String(NamedTuple):
    """One generation of a plain grammar."""

    symbols: NDArray[np.uint16]
    numbers: NDArray[np.float64]
    """All their arguments, in order."""


class Links(NamedTuple):
    """What context matching needs to know of each symbol of a string. Empty for a grammar with no context."""

    first_number: NDArray[np.int64]
    partner: NDArray[np.int64]
    """For a bracket, where the other one of its pair is."""


class Tips(NamedTuple):
    """One generation of a functional grammar."""

    tips: Table
    numbers: NDArray[np.float64]
    """A row of arguments for each."""


def enlarged(table: Table, rows: int) -> Table:
    larger = np.empty((rows, *table.shape[1:]), table.dtype)
    # As bytes, because numpy copies records field by field.
    larger[: len(table)].view(np.uint8)[:] = table.view(np.uint8)
    return larger
