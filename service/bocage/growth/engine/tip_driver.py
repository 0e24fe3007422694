"""Makes the generations of a functional grammar, each of which is a list of tips."""

import numpy as np

from bocage.growth.engine.outcome import Growth, Size
from bocage.growth.runner import Runner
from bocage.growth.tables import AXIOM, TIP, Tips, TooManyTips

NO_TIPS = Tips(np.empty(0, TIP), np.empty((0, 0)))


class TipDriver:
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
        self._room = self._spare = NO_TIPS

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
            self._run(NO_TIPS, finishing=True)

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
            runner.call(runner.world.drivers.grow_tips, NO_TIPS, new, finishing)
            self._growth.cut_short = True
