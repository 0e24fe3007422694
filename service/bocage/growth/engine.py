"""Grows a program in a world, a generation at a time."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from bocage.core.errors import InvalidGrammar, LimitExceeded
from bocage.growth.kernels.contexts import link
from bocage.growth.kernels.substitution import Substitution, measure, substituted, substitution_of
from bocage.growth.runner import Runner
from bocage.growth.tables import AXIOM, TIP, TURTLE, Links, String, Table, Tips, TooManyTips

_NO_LINKS = Links(np.empty(0, np.int64), np.empty(0, np.int64))
_NO_TIPS = Tips(np.empty(0, TIP), np.empty((0, 0)))
_NOWHERE = np.empty(0, TURTLE)


class Size(NamedTuple):
    modules: int
    segments: int


@dataclass
class Growth:
    """What became of a grammar. What it built is in its world."""

    sizes: list[Size] = field(default_factory=list)
    """Of each generation up to the last in which a rule applied, from the axiom's on."""
    string: String | None = None
    failed: int = 0
    blocked: int = 0
    cut_short: bool = False
    """Whether the world ended it."""

    def with_advice(self, refusal: LimitExceeded, most_segments: int, *, last_fits: bool) -> LimitExceeded:
        """The same refusal, with the number of iterations that would fit."""
        sizes = self.sizes if last_fits else self.sizes[:-1]
        fitting = next((number for number, size in enumerate(sizes) if size.segments > most_segments), len(sizes)) - 1
        if fitting < 0:
            return refusal
        advice = f"{fitting:,} iteration{'s' * (fitting != 1)} would fit."
        return LimitExceeded(f"{refusal.detail} {advice}", **refusal.extra, iterations_that_fit=fitting)


class _Driver(Protocol):
    def advance(self) -> bool:
        """Makes the next generation. False if no rule applied."""

    @property
    def size(self) -> Size: ...

    @property
    def may_wake(self) -> bool:
        """Whether a rule could apply later, though none does now."""

    def finish(self) -> None: ...


def run(runner: Runner, growth: Growth, *, most_segments: int, drawn: bool = True) -> None:
    """Fills in `growth`, which holds the sizes so far even if a limit is passed.

    With no `iterations`, it goes on until no rule applies. `most_segments` is what the caller could make use of, and
    only bears on the advice in a refusal. A plain grammar need not be `drawn`.
    """
    if drawn and runner.program.undrawable:
        raise InvalidGrammar.of(runner.program.undrawable)
    driver: _Driver = _TipDriver(runner, growth) if runner.program.functional else _StringDriver(runner, growth)
    finishing = False
    try:
        _advance(runner, driver, runner.bound.iterations, growth)
        finishing = True
        if drawn and not growth.cut_short:
            driver.finish()
    except LimitExceeded as refusal:
        raise growth.with_advice(refusal, most_segments, last_fits=not finishing) from None
    runner.budget.growth_work_left = int(runner.state["work_left"])
    growth.blocked = int(runner.state["blocked"])
    growth.failed = int(runner.state["failed"]) if runner.program.functional else growth.blocked


def _advance(runner: Runner, driver: _Driver, iterations: int | None, growth: Growth) -> None:
    limits, generation = runner.limits, 0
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
        self.size = Size(0, 0)
        self.may_wake = bool((self._symbols["restless"] | self._symbols["senses"]).any())

    def advance(self) -> bool:
        return self._substitute(self._substitution) if self._substitution else self._rewrite()

    def _substitute(self, rules: Substitution) -> bool:
        old = self._string.symbols
        self._runner.spend(len(old))
        made, segments, rewritten = measure(rules, old)
        if rewritten:
            self._grow_to(Size(made, segments), 0)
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
        self._grow_to(Size(int(state["made"]), int(state["segments"])), numbers)
        self._string = self._growth.string = String(np.empty(self.size.modules, np.uint16), np.empty(numbers))
        runner.call(runner.world.drivers.emit, *given, self._string)
        return True

    def _grow_to(self, size: Size, numbers: int) -> None:
        self.size, runner = size, self._runner
        if max(size.modules, numbers) > runner.limits.max_modules:
            amount = f"{numbers:,} arguments" if numbers > size.modules else f"{size.modules:,} symbols"
            raise runner.limits.refusal("max_modules", f"Generation {runner.state['generation']} would have {amount}.")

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
            done = runner.call(runner.world.drivers.draw, self._string, stood, _NO_TIPS)
        return done


class _TipDriver:
    def __init__(self, runner: Runner, growth: Growth) -> None:
        self._runner, self._growth = runner, growth
        tables = runner.program.tables
        sprouts = np.concatenate([[0], np.cumsum(tables.items["sprouts"])])
        spans = tables.alternatives["items"]
        self._most_sprouts = max(1, int((sprouts[spans["end"]] - sprouts[spans["first"]]).max()))
        self._arity = int(tables.symbols["arity"][tables.items["symbol"][tables.items["sprouts"]]].max(initial=0))
        self._most_tips = max(1, min(runner.limits.max_segments, runner.limits.max_modules // max(1, self._arity)))
        runner.begin(0)
        self._tips = Tips(np.zeros(1, TIP), np.empty((1, self._arity)))
        self._tips.tips[0] = (runner.first_turtle(), runner.state["generation_key"], AXIOM, False)
        runner.state["modules"] = 1
        # A column is read eight times as fast as a record's field, and a small tree has many generations.
        self._cursor, self._kept, self._rewritten, self._modules = (
            runner.machine.states[name] for name in ("cursor", "kept", "rewritten", "modules")
        )
        self._room = self._spare = _NO_TIPS

    @property
    def size(self) -> Size:
        return Size(self._modules.item(), self._runner.world.size)

    @property
    def may_wake(self) -> bool:
        return bool(self._runner.program.tables.symbols["restless"][self._tips.tips["symbol"]].any())

    def advance(self) -> bool:
        rows = min(len(self._tips.tips) * self._most_sprouts, self._most_tips)
        self._room, self._spare = self._spare, self._room
        if len(self._room.tips) < rows:
            self._room = Tips(np.empty(rows, TIP), np.empty((rows, self._arity)))
        self._run(self._room, finishing=False)
        kept = self._kept.item()
        self._tips = Tips(self._room.tips[:kept], self._room.numbers[:kept])
        return bool(self._rewritten.item())

    def finish(self) -> None:
        drawings = self._runner.program.tables.symbols["drawings"]
        if (drawings["first"] < drawings["end"]).any():
            self._run(_NO_TIPS, finishing=True)

    def _run(self, new: Tips, *, finishing: bool) -> None:
        runner, state, done = self._runner, self._runner.state, None
        self._cursor[0] = self._kept[0] = self._rewritten[0] = 0
        try:
            while done is None:
                done = runner.call(runner.world.drivers.grow_tips, self._tips, new, finishing)
        except TooManyTips:
            name = "max_segments" if self._most_tips == runner.limits.max_segments else "max_modules"
            raise runner.limits.refusal(name, f"Generation {state['generation']} has too many tips.") from None
        if not done:  # With no tips to rewrite, the kernel only undoes the one that was under way.
            runner.call(runner.world.drivers.grow_tips, _NO_TIPS, new, finishing)
            self._growth.cut_short = True
