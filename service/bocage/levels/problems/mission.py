"""The missions of `/v1/dungeons`, as DNA that a dungeon grammar breeds."""

from collections.abc import Collection

import numpy as np
from pydantic import Field

from bocage.core.context import Context
from bocage.core.errors import InvalidGrammar, NothingFits, SearchExhausted
from bocage.core.streams import MAX_SEED
from bocage.dungeons.dungeon import Dungeon
from bocage.dungeons.generate import DungeonSpec, realise
from bocage.dungeons.metrics import MEANINGS, OF_THE_LAYOUT, measure
from bocage.dungeons.mission.dna import as_field_error, read_dna
from bocage.dungeons.output.picture import picture_of
from bocage.dungeons.output.records import as_moves
from bocage.dungeons.proof.route import rooms_on, winning_route
from bocage.dungeons.proof.states import StateSpace
from bocage.dungeons.proving import proved
from bocage.formats.drawing import Drawing
from bocage.levels.genomes import Genomes, Text
from bocage.levels.problem import (
    USUAL_NODES,
    DefaultAxis,
    Metrics,
    Options,
    Preset,
    Problem,
    Range,
    Setup,
    Solution,
    exactly,
)


class MissionOptions(Options):
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    """Of the layout, for pictures, moves, `fill` and `corridor_share`. `/v1/dungeons` gives the same with this seed."""


class Mission(Problem):
    name = "mission"
    description = "What a player does in a dungeon: rooms, keys and locks. It is bred from a dungeon grammar."
    example = (
        "mission1 room(gate) mark(hub) room(cell) put(enemy, rat) key(red) room(pit) put(enemy, ghoul, 2) link(hub) "
        "back(hub) lock(red) room(tomb) put(boss, lich) exit()"
    )
    options_model = MissionOptions
    metrics = {
        "solved": "1 if it passes its proof, and can be laid out. If not, the other metrics are 0.",
        **MEANINGS,
        **OF_THE_LAYOUT,
    }
    presets = {
        "direct": Preset("Little walking back.", {"backtracking": Range(None, 0.15)}),
        "rising": Preset("Each fight is harder than the last.", {"danger_rise": Range(0.95)}),
        "sprawling": Preset("Much to explore off the way.", {"optional": Range(0.4)}),
    }
    targets = {"solved": exactly(1)}
    axes = DefaultAxis("route", 10, 50), DefaultAxis("optional", 0, 0.6)

    def __init__(self, setup: Setup) -> None:
        self.options, self.genome = setup.read(MissionOptions), Text()
        self._limits, self._field = setup.limits, setup.field
        setup.limits.require("max_cells", len(setup.sample or ""), f"The length of `{setup.field}`")
        self.cost = 2000 + 25 * len(setup.sample or "")

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        needs_layout = not OF_THE_LAYOUT.keys().isdisjoint(wanted)
        names = [name for name in self.metrics if needs_layout or name not in OF_THE_LAYOUT]
        rows = [self._measured(genes, needs_layout) for genes in genomes]
        return {name: np.array([np.nan if row is None else row.get(name, 0) for row in rows], float) for name in names}

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        try:
            space = self._proved(genes, max_nodes)
        except NothingFits:
            return Solution("unsolvable", 0)
        except SearchExhausted:
            return Solution("unknown", max_nodes)
        nodes, walk = space.nodes, self._laid_out(space).walk
        return Solution(
            "solved", nodes, as_moves(np.diff(walk, axis=0)), tuple(map(tuple, walk.tolist())), optimal=False
        )

    def drawing(self, genes: Genomes, solution: Solution | None) -> Drawing:
        return picture_of(self._laid_out(self._proved(genes, self._limits.max_nodes)), solution=solution is not None)

    def _measured(self, genes: Genomes, needs_layout: bool) -> dict[str, float] | None:
        """None if it is too hard to prove."""
        try:
            space = self._proved(genes, min(USUAL_NODES, self._limits.max_nodes))
            if needs_layout:
                return {"solved": 1, **self._laid_out(space).metrics()}
            return {"solved": 1, **measure(space.mission, rooms_on(winning_route(space)))}
        except NothingFits:
            return {}
        except SearchExhausted:
            return None

    def _proved(self, genes: Genomes, max_nodes: int) -> StateSpace:
        try:
            return proved(read_dna(self.genome.write(genes)), self._limits, max_nodes)
        except InvalidGrammar as mistake:
            raise as_field_error(mistake, self._field) from None

    def _laid_out(self, space: StateSpace) -> Dungeon:
        return realise(space, DungeonSpec(""), Context.root(self.options.seed, limits=self._limits))
