"""Sokoban. The default targets are the pass rule of the PCG Benchmark's sokoban problem (Khalifa and others, 2025)."""

from collections.abc import Collection
from math import comb

from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.levels.draws import Draws
from bocage.levels.floors import spans_of
from bocage.levels.genomes import Genomes
from bocage.levels.grids import WALL, GridProblem, Mask, Roles, Side, counts_of
from bocage.levels.problem import Axis, Metrics, Options, Preset, Range, Setup, Solution, Tile, exactly
from bocage.levels.solvers import sokoban
from bocage.levels.solvers.sokoban import CRATE, CRATE_ON_GOAL, GOAL, PLAYER, PLAYER_ON_GOAL
from bocage.levels.solvers.states import SOLVED
from bocage.levels.warehouses import alter_warehouses, build_warehouses


class SokobanOptions(Options):
    width: Side = 5
    """Columns."""
    height: Side = 5
    """Rows."""
    crates: int = Field(default=2, ge=1, le=32)
    """How many crates a new puzzle starts with. Where it is given, it is a target too."""
    search_nodes: int = Field(default=200_000, ge=1)
    """The most states searched to measure a level. Past it, the level counts as not solved."""


class Sokoban(GridProblem):
    name = "sokoban"
    description = "Push every crate onto a goal. DNA is XSB, in which a space is floor."
    example = "#  .#/# $  /  #$ / @   /##.  "
    options_model = SokobanOptions
    is_xsb = True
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
        "solved": "1 if there is one player, and a way was found to put every crate on a goal.",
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
        if "search_nodes" in setup.options:
            setup.limits.require("max_nodes", self.options.search_nodes, "`options.search_nodes`")

    @property
    def targets(self) -> dict[str, Range]:
        crates = {"crates": exactly(self.options.crates)} if "crates" in self.options.model_fields_set else {}
        return {"solved": exactly(1), "goals - crates": exactly(0), "moves": Range(10)} | crates

    @property
    def axes(self) -> tuple[Axis, ...]:
        return Axis("moves", 0, 2.5 * self.genome.length), Axis("pushes", 0, 0.8 * self.genome.length)

    @property
    def cost(self) -> int:
        cells = self.genome.length
        states = cells * comb(cells // 2, min(self.options.crates + 1, cells // 4)) // 4
        return 200 * cells + 4 * min(states, self.options.search_nodes)

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        levels = self.roles(genomes)
        outcomes = sokoban.play_all(levels, self.options.search_nodes)
        return {
            "players": counts_of(levels, PLAYER, PLAYER_ON_GOAL),
            "crates": counts_of(levels, CRATE, CRATE_ON_GOAL),
            "goals": counts_of(levels, GOAL, CRATE_ON_GOAL, PLAYER_ON_GOAL),
            "placed": counts_of(levels, CRATE_ON_GOAL),
            "solved": (outcomes.status == SOLVED).astype(int),
            "moves": outcomes.moves,
            "pushes": outcomes.pushes,
            "switches": outcomes.switches,
            "nodes": outcomes.nodes,
            "regions": spans_of(levels, paths=False).regions,
            "openness": (levels != WALL).mean(axis=(1, 2)),
        }

    def build(self, rng: Draws, levels: Roles, free: Mask) -> None:
        build_warehouses(rng, levels, free, self.options.crates)

    def alter(self, rng: Draws, levels: Roles, free: Mask) -> None:
        alter_warehouses(rng, levels, free)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        levels = self.roles(genes)
        if (players := counts_of(levels, PLAYER, PLAYER_ON_GOAL)[0]) != 1:
            letter = self.legend.alphabet[PLAYER]
            raise InvalidField.named("dna", f"To be solved, it needs one player (`{letter}`), and it has {players}.")
        return sokoban.solve(levels[0], max_nodes)
