"""Sets a program up to run, and puts what stops a kernel into a designer's words."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bocage.core.context import Context
from bocage.core.errors import BocageError, InvalidGrammar
from bocage.core.kernels import drop_bitcode, for_same_types
from bocage.growth import tables
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.kernels.world import World
from bocage.growth.tables import LARGEST_LENGTH, NONE, Fault, Machine, Op, Record, enlarged
from bocage.language.bounds import Bounds

_FIRST_BRACKETS = 64
_SPARE_VALUES = 8


class Runner:
    """One run of one program, in one world."""

    def __init__(self, program: GrowthProgram, bound: BoundProgram, world: World, context: Context) -> None:
        self.program, self.bound, self.world, self.limits = program, bound, world, context.limits
        self._randomness, self.budget = context
        self.machine = _machine(program, bound, self.limits.max_nesting)
        self.state: Record = self.machine.states[0]
        self.state["noise_key"] = self._randomness.below(2**64, b"growth noise")
        self.state["work_left"] = self.budget.growth_work_left
        self._last_call: tuple[object, object, Callable[..., None]] | None = None

    def begin(self, generation: int) -> None:
        self.state["generation"] = generation
        if generation <= 0 or not self.program.functional:  # A later tip has its key from its parent.
            self.state["generation_key"] = self._randomness.below(2**64, b"growth", generation)

    def first_turtle(self) -> Record:
        turtle = np.zeros(1, tables.TURTLE)[0]
        turtle["heading"], turtle["left"] = (0, 1, 0), (-1, 0, 0)
        turtle["width"], turtle["anchor"] = self.bound.width, NONE
        self.world.stand(turtle)
        return turtle

    def call(self, kernel: Callable[..., None], *arguments: Any) -> bool | None:
        """True when the kernel is done, None when it needs calling again, and False when the world has ended growth.

        A kernel's `arguments` must have the same types every time.
        """
        arrays, last = self.world.arrays, self._last_call
        try:
            if last and last[0] is kernel and last[1] is arrays:
                last[2](self.machine, arrays, *arguments)
            else:
                kernel(self.machine, arrays, *arguments)
                self._last_call = kernel, arrays, for_same_types(kernel)
                drop_bitcode(kernel)  # That of these large kernels is 30 MB in all.
        except tables.NoRoom:
            return None if self.world.make_room() else False
        except tables.TooManyBrackets:
            depth = len(self.machine.turtles)
            if depth > self.limits.max_segments:
                raise self.limits.refusal("max_segments", "Too many brackets are open at once.") from None
            rows = min(4 * depth, self.limits.max_segments + 1)
            self.machine = self.machine._replace(turtles=enlarged(self.machine.turtles, rows))
            return None
        except tables.Halted:
            raise self._fault() from None
        return True

    def spend(self, steps: int) -> None:
        """Counts work that is done outside the kernels that share this state."""
        self.state["work_left"] -= steps
        if self.state["work_left"] < 0:
            self.state["fault"] = Fault.OUT_OF_WORK
            raise self._fault()

    def _fault(self) -> BocageError:
        fault, at, program = Fault(self.state["fault"]), int(self.state["fault_at"]), self.program
        if fault == Fault.OUT_OF_WORK:
            return self.limits.refusal("max_growth_work", "Growth takes too many steps.")
        when = f"in generation {self.state['generation']}"
        if fault == Fault.TOO_DEEP:
            message = f"Interpretation rules call one another more than {self.limits.max_nesting} deep, {when}."
            hint = "Give them a guard that ends it, as in `A(n) : n > 0 ~> F A(n - 1)`."
            return Bounds.of(self.limits).too_deep(program.item_places[at], message, hint)
        if fault == Fault.TOO_LONG:
            place = program.item_places[at]
        else:
            place, (op, slot, _) = program.code.places[at], program.code.instructions[at]
            if op == Op.CONSTANT:
                program.code.constants[slot]((), self.bound.parameters)  # If it is at fault, it says why.
        code, message, hint = _EXPLANATIONS[fault]
        return InvalidGrammar.at(place, code, f"{message}, {when}.", hint)


_CLAMP = "Keep the values in range with `min`, `max` or `clamp`."
_EXPLANATIONS = {
    Fault.NOT_FINITE: ("not-finite", "This gives no finite number", _CLAMP),
    Fault.DIVISION_BY_ZERO: ("division-by-zero", "This divides by zero", "Guard it, as in `if(n == 0, 0, 1 / n)`."),
    Fault.NEGATIVE_WEIGHT: ("bad-weight", "This weight is negative", "Keep it from 0 up with `max(0, ...)`."),
    Fault.TOO_LONG: ("too-large", f"This symbol is given a length or a width over {LARGEST_LENGTH:,.0f}", _CLAMP),
}


def _machine(program: GrowthProgram, bound: BoundProgram, deepest_drawing: int) -> Machine:
    states = np.zeros(1, tables.STATE)
    state = states[0]
    cosine, sine = (one * (abs(one) > 1e-12) for one in (f(math.radians(bound.angle)) for f in (math.cos, math.sin)))
    state["step"], state["cosine"], state["sine"] = bound.step, cosine, sine
    state["tropism"], state["elasticity"] = bound.tropism[:3], bound.tropism[3]
    state["functional"] = program.functional
    state["first_frame"], state["frame_size"] = len(bound.constants), program.frame_size

    # Each instruction adds one value at most, and so does each weight.
    stack = len(program.tables.code) + len(program.tables.alternatives) + _SPARE_VALUES
    values = np.zeros(len(bound.constants) + (deepest_drawing + 2) * program.frame_size + stack)
    values[: len(bound.constants)] = bound.constants
    turtles, callers = np.zeros(_FIRST_BRACKETS, tables.TURTLE), np.zeros(deepest_drawing, tables.CALLER)
    return Machine(program.tables, states, values, turtles, callers)
