"""Sokoban. The default targets are the pass rule of the PCG Benchmark's sokoban problem (Khalifa and others, 2025)."""

from collections.abc import Collection
from math import comb

import numpy as np
from pydantic import Field

from bocage.core.kernel_random import ArrayRng
from bocage.levels.genomes import Genomes
from bocage.levels.grid.floors import spans_of
from bocage.levels.grid.grids import WALL, Mask, Roles, SearchedProblem, Side, counts_of
from bocage.levels.operators.sokoban import alter_puzzles, build_puzzles
from bocage.levels.pictures.tile_maps import Trail, as_text
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Range, Setup, Solution, Tile, TileMap, exactly
from bocage.levels.solvers import sokoban
from bocage.levels.solvers.search import SOLVED, UNKNOWN
from bocage.levels.solvers.sokoban import CRATE, CRATE_ON_GOAL, GOAL, PLAYER, PLAYER_ON_GOAL


class SokobanOptions(Options):
    width: Side = 5
    """Columns."""
    height: Side = 5
    """Rows."""
    crates: int = Field(default=2, ge=1, le=32)
    """How many crates a new puzzle starts with. Where it is given, it is a target too."""
    search_nodes: int | None = Field(default=None, ge=1)
    """The most states searched to measure a level: a million, as in `solve`, and 200,000 to steer breeding."""


class Sokoban(SearchedProblem):
    name = "sokoban"
    description = "Push every crate onto a goal. DNA is XSB, in which a space is floor."
    example = "#  .#/# $  /  #$ / @   /##.  "
    options_model = SokobanOptions
    is_xsb = True
    alter = staticmethod(alter_puzzles)
    estimated = frozenset({"solved", "moves", "pushes", "switches", "nodes"})
    tiles = (
        Tile("#", "wall"),
        Tile(" ", "floor"),
        Tile(".", "goal", "floor"),
        Tile("$", "crate", "floor"),
        Tile("*", "crate_on_goal", "floor"),
        Tile("@", "player", "floor"),
        Tile("+", "player_on_goal", "floor"),
    )
    metrics = {
        "players": "Players.",
        "crates": "Crates.",
        "goals": "Goals.",
        "placed": "Crates that start on a goal.",
        "solved": "1 if there is one player, who can put every crate on a goal.",
        "moves": "Moves in the shortest solution, or 0 without one.",
        "pushes": "Pushes in that solution.",
        "switches": "Times that it turns from one crate to another.",
        "nodes": "States that the search went through.",
        "regions": "Separate areas that are not wall.",
        "openness": "The share of cells that are not wall.",
    }
    presets = {
        "tricky": Preset(
            "Two crates that get in each other's way.",
            {"moves": Range(30), "switches": Range(3), "placed": exactly(0)},
            {"width": 6, "height": 6, "crates": 2},
        ),
        "warehouse": Preset(
            "Three crates, and a long solution.",
            {"moves": Range(50), "pushes": Range(14), "switches": Range(4), "placed": exactly(0)},
            {"width": 7, "height": 7, "crates": 3},
        ),
    }

    def __init__(self, setup: Setup) -> None:
        self.options = setup.read(SokobanOptions)
        self.lay_out(setup, self.options.width, self.options.height)
        self.limit_search(setup, self.options.search_nodes, 200_000)

        crates = {"crates": exactly(self.options.crates)} if "crates" in self.options.model_fields_set else {}
        self.targets = {"solved": exactly(1), "goals - crates": exactly(0), "moves": Range(10)} | crates
        self.axes = (
            DefaultAxis("moves", 0, 2.5 * self.genome.length),
            DefaultAxis("pushes", 0, 0.8 * self.genome.length),
        )
        cells = self.genome.length
        states = cells * comb(cells // 2, min(self.options.crates + 1, cells // 4)) // 4
        self.cost = 200 * cells + 4 * min(states, self.quick_nodes)

    def search(self, levels: Roles, wanted: Collection[str], nodes: int, unknown: float) -> Metrics:
        outcomes, _ = sokoban.play_all(levels, nodes)
        is_unknown = outcomes.status == UNKNOWN
        return {
            "players": counts_of(levels, PLAYER, PLAYER_ON_GOAL),
            "crates": counts_of(levels, CRATE, CRATE_ON_GOAL),
            "goals": counts_of(levels, GOAL, CRATE_ON_GOAL, PLAYER_ON_GOAL),
            "placed": counts_of(levels, CRATE_ON_GOAL),
            "solved": np.where(is_unknown, unknown, outcomes.status == SOLVED),
            "moves": np.where(is_unknown, unknown, outcomes.moves),
            "pushes": np.where(is_unknown, unknown, outcomes.pushes),
            "switches": np.where(is_unknown, unknown, outcomes.switches),
            "nodes": outcomes.nodes,
            "regions": spans_of(levels, paths=False).regions,
            "openness": (levels != WALL).mean(axis=(1, 2)),
        }

    def build(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        build_puzzles(rng, levels, free, self.options.crates)

    def xsb_of(self, genes: Genomes, trail: Trail = ()) -> str:
        """With a wall along each side at which the implied one is all that there is."""
        floor = self.roles(genes)[0] != WALL
        top, bottom, left, right = (int(side.any()) for side in (floor[0], floor[-1], floor[:, 0], floor[:, -1]))
        cells = np.pad(genes.reshape(floor.shape), ((top, bottom), (left, right)))
        return as_text(TileMap(cells, self.legend.tiles, self.view), [(x + left, y + top) for x, y in trail])

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        levels = self.roles(genes)
        self.require_one(np.isin(levels[0], (PLAYER, PLAYER_ON_GOAL)), PLAYER, "solved")
        return sokoban.solve(levels[0], max_nodes)
