"""Dungeons. The default targets are the pass rule of the PCG Benchmark's zelda problem (Khalifa and others, 2025)."""

from collections.abc import Collection

import numpy as np
from pydantic import Field

from bocage.core.kernel_random import ArrayRng
from bocage.levels.genomes import Genomes
from bocage.levels.grid.dungeon import DOOR, ENEMY, EXIT, KEY, ROLES, START, TREASURE
from bocage.levels.grid.floors import SHAPE_METRICS, shapes_of, spans_of
from bocage.levels.grid.grids import Mask, Roles, SearchedProblem, Side, counts_of
from bocage.levels.operators.dungeon import alter_dungeons, build_dungeons
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Range, Setup, Solution, Tile, exactly
from bocage.levels.solvers import dungeon
from bocage.levels.solvers.search import SOLVED, UNKNOWN

_COUNTED = {"starts": START, "exits": EXIT, "keys": KEY, "doors": DOOR, "enemies": ENEMY, "treasures": TREASURE}


class DungeonOptions(Options):
    width: Side = 11
    """Columns."""
    height: Side = 7
    """Rows."""
    exit_needs_keys: bool = True
    """Whether the exit blocks the way until every key has been picked up."""
    doors: int = Field(default=0, ge=0, le=16)
    """How many doors a dungeon has, each with a key and on the way to the exit. The default targets follow it."""
    search_nodes: int | None = Field(default=None, ge=1)
    """The most states searched to measure a level: a million, as in `solve`, and 200,000 to steer breeding."""


class Dungeon(SearchedProblem):
    name = "dungeon"
    description = "Rooms, keys and doors. A door uses up a key, and the exit opens once every key has been picked up."
    example = "@..#...#..$/.......#.e./...#.e...../#.######.##/...#...#.../.e.#.X...../K..#...#..."
    options_model = DungeonOptions
    alter = staticmethod(alter_dungeons)
    estimated = frozenset({"solved", "route", "doors_opened", "softlock"})
    tiles = (
        Tile("#", "wall"),
        Tile(".", "floor"),
        Tile("@", "start", "floor"),
        Tile("K", "key", "floor"),
        Tile("D", "door", "floor"),
        Tile("X", "exit", "floor"),
        Tile("e", "enemy", "floor"),
        Tile("$", "treasure", "floor"),
    )
    metrics = {
        "regions": "Separate areas that are not wall.",
        **{name: f"{name.capitalize()}." for name in _COUNTED},
        "solved": "1 if there is one start, and a winning walk from it.",
        "route": "Steps in the shortest winning walk, or 0 without one.",
        "doors_opened": "Doors that it goes through.",
        "softlock": "1 if the level can be won, but some legal play makes it unwinnable.",
        **SHAPE_METRICS,
    }
    presets = {
        "rooms": Preset(
            "Four or five tidy rooms.",
            {"rooms": Range(4, 5), "dead_ends": exactly(0), "specks": exactly(0), "route": Range(30)},
            {"width": 15, "height": 9},
        ),
        "locks": Preset(
            "Two locked doors, both on the way to the exit.",
            {"route": Range(40), "rooms": Range(5), "specks": exactly(0)},
            {"width": 17, "height": 11, "doors": 2},
        ),
        "crawl": Preset(
            "A large floor with many rooms, three locked doors, and more to fight and find.",
            {"route": Range(90), "rooms": Range(9)}
            | {"specks": exactly(0), "enemies": Range(6, 10), "treasures": Range(3, 6)},
            {"width": 27, "height": 17, "doors": 3},
        ),
    }

    def __init__(self, setup: Setup) -> None:
        self.options = setup.read(DungeonOptions)
        self.lay_out(setup, self.options.width, self.options.height)
        self.limit_search(setup, self.options.search_nodes, 200_000)

        ones = dict.fromkeys(("regions", "starts", "keys", "exits", "solved"), exactly(1))
        route = Range(self.width + self.height)
        locks = {"keys": exactly(max(self.options.doors, 1)), "doors": exactly(self.options.doors)}
        locks |= {"doors_opened": Range(self.options.doors)} if self.options.doors else {}
        self.targets = ones | locks | {"enemies": Range(2, 4), "route": route, "softlock": exactly(0)}
        self.axes = DefaultAxis("route", 0, 4 * (self.width + self.height)), DefaultAxis("openness", 0.2, 0.8)
        self.cost = 4000 + 10 * self.genome.length

    def implied_targets(self, asked: Collection[str]) -> dict[str, Range | None]:
        """However many doors a target allows, those that have a key are on the way."""
        if "doors" not in asked or any("doors_opened" in text for text in asked):
            return {}
        return {"doors_opened": None, "min(doors, keys) - doors_opened": exactly(0)}

    def kinds(self, genomes: Genomes) -> Roles:
        """Like `roles`, with named keys and doors told apart."""
        roles = self.roles(genomes)
        return roles + ROLES * self.legend.name_numbers(genomes).reshape(roles.shape) if self.legend.names else roles

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self.search(self.kinds(genomes), wanted, self.nodes, np.nan)

    def estimate(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return self.search(self.kinds(genomes), wanted, self.quick_nodes, 0)

    def search(self, kinds: Roles, wanted: Collection[str], nodes: int, unknown: float) -> Metrics:
        outcomes, _ = dungeon.play_all(kinds, nodes, self.options.exit_needs_keys)
        levels = kinds % ROLES
        is_unknown = outcomes.status == UNKNOWN
        return {
            "regions": spans_of(levels, paths=False).regions,
            **{name: counts_of(levels, role) for name, role in _COUNTED.items()},
            "solved": np.where(is_unknown, unknown, outcomes.status == SOLVED),
            "route": np.where(is_unknown, unknown, outcomes.route),
            "doors_opened": np.where(is_unknown, unknown, outcomes.doors_opened),
            # To breeding, a lock that is not ruled out is one.
            "softlock": np.select(
                [is_unknown, outcomes.softlock == UNKNOWN], [unknown, 1 - unknown], outcomes.softlock
            ),
            **shapes_of(levels, wanted),
        }

    def build(self, rng: ArrayRng, levels: Roles, free: Mask) -> None:
        build_dungeons(rng, levels, free, self.options.doors)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        levels = self.kinds(genes)
        self.require_one(levels[0] == START, START, "solved")
        return dungeon.solve(levels[0], max_nodes, self.options.exit_needs_keys)
