"""Grows a program in a world, a generation at a time."""

import math
from typing import Protocol

import numpy as np

from bocage.core.errors import InvalidGrammar, LimitExceeded
from bocage.growth.engine.census import Census, Unforeseeable
from bocage.growth.engine.outcome import Growth, Size
from bocage.growth.engine.tip_driver import NO_TIPS, TipDriver
from bocage.growth.kernels.contexts import link
from bocage.growth.kernels.substitution import Substitution, measure, substituted, substitution_of
from bocage.growth.runner import Runner
from bocage.growth.tables import AXIOM, TURTLE, Links, String, Table

_NO_LINKS = Links(np.empty(0, np.int64), np.empty(0, np.int64))
_NOWHERE = np.empty(0, TURTLE)
_FEWEST_TO_LOOK_AHEAD = 50_000
"""Modules. A shorter string is rewritten nearly as quickly as its counts are."""
_WORK_BEFORE_LOOKING_AHEAD = 5_000_000


class _Driver(Protocol):
    def advance(self) -> bool:
        """Makes the next generation. False if no rule applied."""

    @property
    def size(self) -> Size: ...

    @property
    def may_wake(self) -> bool:
        """Whether a rule could apply later, though none does now."""


def run(runner: Runner, growth: Growth, *, most_segments: int, drawn: bool = True) -> None:
    """Fills in `growth`, which holds the sizes so far even if a limit is passed.

    With no `iterations`, it goes on until no rule applies. `most_segments` is what the caller could make use of, and
    only bears on the advice in a refusal. A plain grammar need not be `drawn`.
    """
    if drawn and runner.program.undrawable:
        raise InvalidGrammar.of(runner.program.undrawable)
    driver = (TipDriver if runner.program.functional else _StringDriver)(runner, growth)
    finishing = False
    try:
        _advance(runner, driver, growth)
        finishing = True
        if drawn and not growth.cut_short:
            driver.finish()
    except LimitExceeded as refusal:
        raise growth.with_advice(refusal, most_segments, last_fits=not finishing) from None
    runner.budget.growth_work_left = int(runner.state["work_left"])
    growth.blocked = int(runner.state["blocked"])
    growth.failed = int(runner.state["failed"]) if runner.program.functional else growth.blocked


def _advance(runner: Runner, driver: _Driver, growth: Growth, generation: int = 0) -> None:
    limits, iterations = runner.limits, runner.bound.iterations
    while (iterations is None or generation <= iterations) and not growth.cut_short:
        runner.begin(generation)
        changed = driver.advance()
        if not changed and (iterations is None or not driver.may_wake):
            break
        if generation > limits.max_iterations:
            cause = "Rules still apply" if iterations is None else f"`iterations` is {iterations:,}, and growth goes on"
            raise limits.refusal("max_iterations", f"{cause} after {limits.max_iterations:,} generations.")
        if changed:
            growth.sizes += growth.sizes[-1:] * (generation - len(growth.sizes)) + [driver.size]
        generation += 1
    runner.begin(len(growth.sizes) - 1)


class _StringDriver:
    def __init__(self, runner: Runner, growth: Growth) -> None:
        self._runner, self._growth = runner, growth
        self._symbols = runner.program.tables.symbols
        self._senses = bool(self._symbols["senses"].any())
        self._string = String(np.array([AXIOM], np.uint16), np.empty(0))
        self._substitution = substitution_of(runner.program.tables)
        self._next_look: float = _WORK_BEFORE_LOOKING_AHEAD
        self.size = Size(0, 0)
        self.may_wake = bool((self._symbols["restless"] | self._symbols["senses"]).any())

    def advance(self) -> bool:
        runner = self._runner
        if self.size.modules >= max(_FEWEST_TO_LOOK_AHEAD, len(runner.program.tables.items)):
            spent = runner.budget.growth_work_left - int(runner.state["work_left"])
            if spent >= self._next_look:
                self._next_look = math.inf if self._look_ahead() else 1.5 * spent
        return self._substitute(self._substitution) if self._substitution else self._rewrite()

    def _look_ahead(self) -> bool:
        """Raises the refusal that rewriting is bound to meet. False if it cannot tell yet."""
        runner, sizes = self._runner, self._growth.sizes
        generation, work_left, known = int(runner.state["generation"]), int(runner.state["work_left"]), len(sizes)
        try:
            _advance(runner, _CensusDriver(runner, self._string, may_wake=self.may_wake), self._growth, generation)
            fits = True
        except Unforeseeable:
            fits = False
        del sizes[known:]
        runner.state["work_left"] = work_left
        runner.begin(generation)
        return fits

    def _substitute(self, rules: Substitution) -> bool:
        old = self._string.symbols
        self._runner.spend(len(old))
        made, segments, rewritten = measure(rules, old)
        if rewritten:
            self.size = _fitting(self._runner, Size(made, segments), 0)
            self._runner.spend(made)
            self._string = self._growth.string = self._string._replace(symbols=substituted(rules, old, made))
        return bool(rewritten)

    def _rewrite(self) -> bool:
        runner, state, string = self._runner, self._runner.state, self._string
        given = (string, self._links(), self._survey(), np.empty(len(string.symbols), np.int32))
        runner.call(runner.world.drivers.choose, *given)
        if not state["rewritten"]:
            return False
        numbers = int(state["numbers"])
        self.size = _fitting(runner, Size(int(state["made"]), int(state["segments"])), numbers)
        self._string = self._growth.string = String(np.empty(self.size.modules, np.uint16), np.empty(numbers))
        runner.call(runner.world.drivers.emit, *given, self._string)
        return True

    def finish(self) -> None:
        self._runner.world.reserve(self._growth.sizes[-1].segments)
        self._growth.cut_short = not self._draw(_NOWHERE, placing=True)

    def _links(self) -> Links:
        if not len(self._runner.program.tables.contexts):
            return _NO_LINKS
        links = Links(*np.empty((2, len(self._string.symbols)), np.int64))
        link(self._symbols, self._string, links)
        return links

    def _survey(self) -> Table:
        """Where each symbol that senses stands in this string, with a row to spare for those that follow the last."""
        runner, state = self._runner, self._runner.state
        count = int(np.count_nonzero(self._symbols["senses"][self._string.symbols])) if self._senses else 0
        if count > runner.limits.max_segments:
            raise runner.limits.refusal("max_segments", f"{count:,} symbols read the turtle in one generation.")
        stood = np.empty(count + 1, TURTLE)
        if count:
            generation = int(state["generation"])
            runner.begin(max(generation - 1, 0))
            self._draw(stood, placing=False)
            runner.begin(generation)
        return stood

    def _draw(self, stood: Table, *, placing: bool) -> bool:
        runner, done = self._runner, None
        while done is None:
            runner.machine.turtles[0] = runner.first_turtle()
            runner.machine.turtles[0]["severed"] = not placing
            done = runner.call(runner.world.drivers.draw, self._string, stood, NO_TIPS)
        return done


class _CensusDriver:
    """Counts the same work as `_StringDriver`, in the same order, and makes no string."""

    def __init__(self, runner: Runner, string: String, *, may_wake: bool) -> None:
        self._runner, self._census = runner, Census(runner.program.tables, string.symbols)
        self.size, self.may_wake = Size(0, 0), may_wake

    def advance(self) -> bool:
        step = self._census.rewrite()
        self._runner.spend(step.old_modules)
        if step.applies:
            self.size = _fitting(self._runner, Size(step.modules, step.segments), step.numbers)
            self._runner.spend(step.modules + step.instructions)
        return step.applies


def _fitting(runner: Runner, size: Size, numbers: int) -> Size:
    if max(size.modules, numbers) > runner.limits.max_modules:
        amount = f"{numbers:,} arguments" if numbers > size.modules else f"{size.modules:,} symbols"
        raise runner.limits.refusal("max_modules", f"Generation {runner.state['generation']} would have {amount}.")
    return size
