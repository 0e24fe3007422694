"""How the kernel's memory is laid out: one array of whole numbers, the cells, and one of UTF-8.

A record is a run of cells, and is known by its address; 0 is none. A list is its length and then its items. Both
arrays start with what Python has put there for good, and one result's own records and text go above that.
"""


class Unknown(Exception):
    """The kernel needs an entry that a table lacks. `ASKED` has the table, and the key is at `TOP`."""


class NotForKernel(Exception):
    """The result has met a dead end or something rare, or has run out of room. The expander makes it instead."""


# ---- The header, at fixed addresses
(
    FLOOR,  # The first cell that is not there for good,
    TEXT_FLOOR,  # and the first such byte.
    TOP,  # The first free cell,
    TEXT_TOP,  # byte of text,
    OUT_TOP,  # and byte of the output.
    WORK,  # As the expander would count it.
    ATTEMPT,  # Counts results begun. A stamp with this number is of the result at hand.
    NUMBER,  # Of the result at hand.
    PREFIX,  # The prefix of its random stream,
    BLOCK,  # how many blocks of that have been made,
    WORDS_LEFT,  # and how much of the last is unread.
    FIRST_STEP,  # The chain of its steps,
    LAST_STEP,
    FIRST_RULE,  # and that of the rules with picks.
    LAST_RULE,
    IS_RECORDING,  # The fields add nothing to those.
    ASKED,  # The table that lacked an entry,
    ASKED_REGISTERS,  # the registers that its key was made from,
    ASKED_BUCKET,  # and where the entry goes.
    SLOTS,  # The list of the slots, as in `Slots`. A stack's holds its top frame.
    BUCKETS,  # The list of the hash table's buckets, which all tables share.
    NUMBERS,  # The table from a whole number to its value.
    ARGUMENTS,  # The table from an action's argument to its JSON.
    EMPTY,  # The values "" and " ".
    SPACE,
    PINS,  # The list of the slots that a result must have filled.
    IDENTITY,  # The list of pairs: a rule that ids are made of, and its heading there.
    FIELDS,  # The option that expands the fields,
    FIELDS_FORM,  # and their form.
    ESCAPES,  # Each call sets the rest. This list has, by byte, what the output has in its place.
    IS_JSON,
    ROOT,  # The option to expand.
    MOST_STEPS,
    FIELDS_MOST_STEPS,
    MOST_CHARACTERS,
    MOST_WORK,
    FINISHED,  # The results that are whole,
    FINISHED_OUT,  # their output,
    FINISHED_WORK,  # and their work.
    ROOT_PREFIX,  # What names a stream: its size in bytes, and then those, packed.
) = range(1, 41)
PREFIX_SIZE = 6
FIELDS_PREFIX = ROOT_PREFIX + PREFIX_SIZE
LANES = FIELDS_PREFIX + PREFIX_SIZE  # Keccak's state.
HEADER_SIZE = LANES + 50

# ---- A table tabulates one of Python's functions, as its entries are asked for. READS is a list of pairs: a
# register, or minus a slot's address, and how much of it counts. A table that reads nothing has one answer.
ONLY_ANSWER, READS = range(2)
AS_A_NUMBER, ITS_TAGS, ALL_OF_IT = range(3)
NEXT_ENTRY, ANSWER, KEY = range(3)

# ---- A value. SYMBOLS is a list of values, or none if it is one terminal. One that is not text has the text it shows.
START, END, CHARACTERS, TAGS, SYMBOLS, FLAGS, VALUE_SIZE = range(7)
NOT_TEXT, UNFINISHED, TAKES_A_SPACE, ENDS_IN_SPACE, UNDECIDED, UNKNOWN_START = (1 << bit for bit in range(6))

# ---- Tags. The first two end a value's JSON: as a pick, and as a part of an id. MERGED is a table, by inner tags.
AS_PICK, AS_ESSENCE, HAS_VALUES, MERGED = range(4)
AS_STRING = -1

# ---- A rule. KEPT and STACK are the addresses of slots, and NEEDS a list of them. ENTRY and POOLS are tables.
KEPT, STACK, NEEDS, ENTRY, POOLS, LISTED_AS, STAMP, FIRST_PICK, LAST_PICK = range(9)

# ---- A pool: a list of bounds, one of the tables that give its options, and for `distinct` one of lists of stamps.
BOUNDS, OPTIONS, MARKS = range(3)

# ---- An option. MEETS is a list of slots, and PICKS one of pairs: a rule and its tags.
OPERATIONS, CONSTANT, STEPS, OWN_WORK, ENDING_TAGS, KEPT_IN, WHILE_UNFINISHED, MEETS, PICKS = range(9)

# ---- An operation is its kind, and up to three operands:
(
    CALL,  # The rule, the list of its arguments' registers, and whether only its tags are read.
    JOIN,  # The list of parts, each a value or minus a register; the separator; and whether it is quoted.
    COMPUTE,  # A table.
    SHOW,  # These two have a table too, and a register. The kernel does the commonest cases without the table.
    CAPITALIZE,
    ROLL,  # The table that gives the lowest number and the count.
    ACT,  # Its forms: as a step, and as a part of an id.
    PUSH,  # The slot, and the list of registers.
    POP,  # The slot.
) = range(9)
KIND, FIRST, SECOND, THIRD = range(4)

# ---- A form is a list: a value to copy, then a register to write, and so on, ending in a value.

# ---- A link in a chain: of steps, with an operation and its registers; of picks, with a value and its tags; or of
# a stack's frames, with a list of values.
NEXT, SUBJECT, DETAIL, LINK_SIZE = range(4)
EMPTY_STACK = -1

SEPARATOR = 0
"""The byte after each piece of a quest in the output. JSON never holds it."""
