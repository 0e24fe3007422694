"""Dungeons. The default targets are the pass rule of the PCG Benchmark's zelda problem (Khalifa and others, 2025)."""

from collections.abc import Collection

from pydantic import Field

from bocage.core.errors import InvalidField
from bocage.levels.draws import Draws
from bocage.levels.floors import SHAPE_METRICS, shapes_of, spans_of
from bocage.levels.genomes import Genomes
from bocage.levels.grids import GridProblem, Mask, Roles, Side, counts_of
from bocage.levels.problem import Axis, Metrics, Options, Preset, Range, Setup, Solution, Tile, exactly
from bocage.levels.rooms import alter_dungeons, build_dungeons
from bocage.levels.solvers import dungeon
from bocage.levels.solvers.dungeon import DOOR, ENEMY, EXIT, KEY, START, TREASURE
from bocage.levels.solvers.states import SOLVED

_COUNTED = {"starts": START, "exits": EXIT, "keys": KEY, "doors": DOOR, "enemies": ENEMY, "treasures": TREASURE}


class DungeonOptions(Options):
    width: Side = 11
    """Columns."""
    height: Side = 7
    """Rows."""
    exit_needs_keys: bool = True
    """Whether the exit blocks the way until every key has been picked up."""
    doors: int = Field(default=0, ge=0, le=16)
    """How many doors, each with a key, a dungeon has. The default targets follow it."""
    search_nodes: int = Field(default=200_000, ge=1)
    """The most states searched to measure a level. Past it, what is not proved counts against the level."""


class Dungeon(GridProblem):
    name = "dungeon"
    description = "Rooms, keys and doors. A door uses up a key, and the exit opens once every key has been picked up."
    example = "@..#...#..$/.......#.e./...#.e...../#.######.##/...#...#.../.e.#.X...../K..#...#..."
    options_model = DungeonOptions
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
        "solved": "1 if there is one start, and a winning walk was found from it.",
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
            {"doors_opened": Range(2), "route": Range(40), "rooms": Range(5), "specks": exactly(0)},
            {"width": 17, "height": 11, "doors": 2},
        ),
        "crawl": Preset(
            "A large floor with many rooms, three locked doors, and more to fight and find.",
            {"doors_opened": Range(2), "route": Range(90)}
            | {"rooms": Range(9), "specks": exactly(0), "enemies": Range(6, 10), "treasures": Range(3, 6)},
            {"width": 27, "height": 17, "doors": 3},
        ),
    }

    def __init__(self, setup: Setup) -> None:
        self.options = setup.read(DungeonOptions)
        self.lay_out(setup, self.options.width, self.options.height)
        if "search_nodes" in setup.options:
            setup.limits.require("max_nodes", self.options.search_nodes, "`options.search_nodes`")

    @property
    def targets(self) -> dict[str, Range]:
        ones = dict.fromkeys(("regions", "starts", "keys", "exits", "solved"), exactly(1))
        route = Range(self.width + self.height)
        locks = {"keys": exactly(max(self.options.doors, 1)), "doors": exactly(self.options.doors)}
        return ones | locks | {"enemies": Range(2, 4), "route": route, "softlock": exactly(0)}

    @property
    def axes(self) -> tuple[Axis, ...]:
        return Axis("route", 0, 4 * (self.width + self.height)), Axis("openness", 0.2, 0.8)

    @property
    def cost(self) -> int:
        return 4000 + 10 * self.genome.length

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        levels = self.roles(genomes)
        outcomes = dungeon.play_all(levels, self.options.search_nodes, self.options.exit_needs_keys)
        return {
            "regions": spans_of(levels, paths=False).regions,
            **{name: counts_of(levels, role) for name, role in _COUNTED.items()},
            "solved": (outcomes.status == SOLVED).astype(int),
            "route": outcomes.route,
            "doors_opened": outcomes.doors_opened,
            "softlock": outcomes.softlock,
            **shapes_of(levels, wanted),
        }

    def build(self, rng: Draws, levels: Roles, free: Mask) -> None:
        build_dungeons(rng, levels, free, self.options.doors)

    def alter(self, rng: Draws, levels: Roles, free: Mask) -> None:
        alter_dungeons(rng, levels, free)

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        levels = self.roles(genes)
        if (starts := counts_of(levels, START)[0]) != 1:
            letter = self.legend.alphabet[START]
            raise InvalidField.named("dna", f"To be solved, it needs one start (`{letter}`), and it has {starts}.")
        return dungeon.solve(levels[0], max_nodes, self.options.exit_needs_keys)
