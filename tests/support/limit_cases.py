"""For each limit on a job, a request that uses any given amount of it. The tests and the benchmarks share them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.common import validated
from bocage.jobs.table import JOBS
from tests.support.heightmaps import png_of

_JOBS = {job.name: job for job in JOBS}


class Case(NamedTuple):
    job: str
    using: Callable[[int], dict]
    """The fields of a request that uses so much, give or take the share `slack`."""
    low: int
    """A setting at which the case is quick."""
    slack: float = 0
    room: dict = {}  # noqa: RUF012
    """Other limits, which at their defaults would refuse it first."""

    def under(self, limit):
        return self.using(limit - int(limit * self.slack))

    def past(self, limit):
        return self.using(limit + int(limit * self.slack) + 1)

    def answer(self, fields, **limits):
        job, in_force = _JOBS[self.job], bocage.Limits(**self.room | limits)
        seed = {"seed": 1} if "seed" in job.request.model_fields else {}
        return job.respond(prepare(validated(job.request, seed | fields, in_force), limits=in_force)).body


def _word_list(size):
    return {"grammar": ("s -> " + " | ".join(f"word{number}" for number in range(size // 7)))[: size - 1] + "s"}


def _dungeon_on(tiles):
    """The side of the board is twice that of the rooms if they were packed, and four rooms more."""
    side = math.isqrt(tiles) - 24
    inner = min(62, side // 6 - 1)
    rooms = max(round(((side - 4 * inner) / 2 / (inner + 3)) ** 2), 1)
    wall = "#" + "+" * inner + "#"
    template = [wall, *["+" + "." * inner + "+"] * inner, wall]
    return {"mission": "room(hall) " * rooms + "exit()", "templates": {"hall": template}}


def _countdown(steps):
    return {"grammar": f"s -> a({steps - 2})\na(n > 0) -> a(n - 1)\na(n) : else -> x", "max_steps": steps}


def _long_text(length):
    return {"grammar": f's -> "{"{w}" * 100}{"x" * (length % 100)}"\nw -> "{"x" * (length // 100)}"'}


def _aliases(count):
    hundred = " | ".join(f"w{number}" for number in range(100))
    return {"grammar": f"distinct: s\ns -> {' | '.join(['m'] * -(-count // 100))}\nm -> {hundred}"}


def _all_seen_before(count):
    fields = {"grammar": "s -> 1..9000000000000000", "seed": 1}
    seen = bocage.generate_quests(bocage.QuestsRequest(**fields, count=count), limits=bocage.Limits(max_count=count))
    return fields | {"exclude": [quest["id"] for quest in seen["quests"]]}


def _hard_to_count(steps):
    return {"grammar": f"s -> a(1..{steps // 5})\na(n) : n % 2 == 0 -> x | y\na(n) : else -> z", "mode": "uniform"}


def _many_expansions(steps):
    return {"grammar": f"s -> {'w ' * 200}\nw -> a | b", "count": steps // 253, "format": "text"}


def _hills(rows, columns):
    return png_of(30_000 * (1 + np.outer(np.sin(np.arange(rows) / 90), np.cos(np.arange(columns) / 70))))


def _rectangle(area):
    return math.isqrt(area), -(-area // math.isqrt(area))


def _striped_examples(cells):
    return {"examples": ["\n\n".join(["\n".join([".##." * 4] * 5)] * round(cells / 80))]}


def _many_patterns(wave):
    """Noise of three tiles has all 81 patterns of 2 x 2, and a larger piece of it nearly 7,000 of 3 x 3."""
    side, size, patterns = (40, 2, 81) if wave < 5_000_000 else (95, 3, 7000)
    noise = np.random.default_rng(1).choice([*"abc"], (side, side))
    height, width = _rectangle(wave // patterns)
    return {"examples": [[*map("".join, noise)]], "pattern_size": size, "width": width, "height": height}


def _every_pixel(triangles):
    rows, columns = _rectangle(-(-triangles // 2))
    return {"heightmap": _hills(rows + 1, columns + 1), "max_error": 0, "format": "glb"}


def _halving(count, last, format):
    rules = f"A(n) : n > 1 -> A(floor(n / 2)) A(n - floor(n / 2))\nA(n) -> {last}"
    return {"grammar": f"axiom: A({count})\n{rules}", "format": format}


def _long_rewriting(steps):
    symbols = steps // 223
    return _halving(symbols, "B\nB -> B", "string") | {"iterations": symbols.bit_length() + 100}


def _comb(edges):
    rules = "Spine(n > 0) -> road [ -(90) Tooth(min(n, 500) - 1) ] Spine(n - 500)\nTooth(n > 0) -> road Tooth(n - 1)"
    place = {"size": [60_000, 60_000], "start": {"x": -25_000, "y": -25_000}, "loops": {"enabled": False}}
    return {"grammar": f"step: 100\naxiom: Spine({edges})\n{rules}", "max_segments": edges + 1, **place}


def _round_lake(corners):
    turns = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    shore = np.column_stack([700 + 500 * np.cos(turns), 500 * np.sin(turns)]).tolist()
    return {"library": "grid", "size": [2500, 1200], "water": [{"type": "Polygon", "coordinates": [shore]}]}


def _blocks(lots):
    rows, columns = _rectangle(lots // 14)
    streets = [[[0, 100 * row], [100 * columns, 100 * row]] for row in range(rows + 1)]
    streets += [[[100 * column, 0], [100 * column, 100 * rows]] for column in range(columns + 1)]
    return {"grammar": "axiom: A", "size": [60_000, 60_000], "existing": streets, "lots": {"area": 600}}


def _boulders(count):
    centres = ([2 + number % 300, 0, 2 + number // 300] for number in range(count))
    return {"library": "fern", "obstacles": [{"sphere": {"center": centre, "radius": 0.4}} for centre in centres]}


def _open_maze(cells):
    rows, columns = _rectangle(cells)
    return {"problem": "maze", "dna": "/".join(["." * columns] * rows)}


def _mazes(genes):
    size = {"width": 40, "height": 25}
    return {"problem": "maze", "options": size, "population": -(-genes // 1000), "generations": 0}


def _wandering(episodes, **fields):
    return {"problem": "maze", "dna": "..../..../....", "agent": "random", "episodes": episodes, **fields}


def _bombardment(shots):
    return {"problem": "siege", "dna": "target 0 0.35 0.7 0.7", "agent": "random", "episodes": shots, "max_steps": 1}


def _on_a_plain(side, rules, **fields):
    ground = {"heightmap": _hills(4, 4), "max_height": 1}
    return {"grammar": f"kind: world\n{rules}", "terrain": ground, "size": [side, side], **fields}


def _sites(count):
    rules = f"all -> sites({count})\nsites(n > 0) -> site() sites(n - 1)\nsites(0) -> nil"
    return _on_a_plain(300 * math.isqrt(count) + 600, rules)


def _props(count):
    return _on_a_plain(200, "plant -> " + " | ".join(f"rock {{prop: true, size: {n}}}" for n in range(count)))


def _scatter(points):
    rules = f"cover -> wood {{spacing: {2048 / points**0.5}}}\nplant -> nil"
    return _on_a_plain(200, rules, chunk=[0, 0], chunk_size=2048, detail=3)


_WAREHOUSE = "@         / $ $ $ $  /          /  $ $ $ $ /          /          /........  "

CASES = {
    "max_grammar_bytes": Case("quests", _word_list, 1000),
    "max_rules": Case(
        "trees", lambda n: {"grammar": "A=\n" * n, "format": "string"}, 50, room={"max_grammar_bytes": 2 << 20}
    ),
    "max_nesting": Case("quests", lambda n: {"grammar": f's -> "{{= {"1 + " * n}1}}"'}, 20),
    "max_things": Case("quests", lambda n: {"grammar": "s -> x", "rules": {"s": [*map(str, range(n))]}}, 50),
    "max_output_bytes": Case(
        "quests", lambda n: {"grammar": f"s -> {'x' * 2047}", "count": -(-n // 2048), "format": "text"}, 8192
    ),
    "max_count": Case("quests", lambda n: {"library": "names", "count": n}, 20),
    "max_steps": Case("quests", _countdown, 50),
    "max_text": Case("quests", _long_text, 2000),
    "max_alternatives": Case("quests", _aliases, 500),
    "max_search": Case("quests", _all_seen_before, 50),
    "max_counting": Case("quests", _hard_to_count, 2000, slack=0.05),
    "max_work": Case("quests", _many_expansions, 20_000, slack=0.05),
    "max_triangles": Case("terrain", _every_pixel, 20_000, slack=0.02, room={"max_output_bytes": 256 << 20}),
    "max_iterations": Case("trees", lambda n: {"grammar": "axiom: A\nA -> F A", "iterations": n}, 20),
    "max_modules": Case("trees", lambda n: _halving(n, "B", "string"), 100),
    "max_segments": Case("trees", lambda n: _halving(n, "+(1) F", "png"), 100),
    "max_growth_work": Case("trees", _long_rewriting, 1_000_000, slack=0.05),
    "max_pixels": Case("terrain", lambda n: {"heightmap": _hills(*_rectangle(n)), "format": "glb"}, 400),
    "max_roads": Case("roads", _comb, 100),
    "max_corners": Case("roads", _round_lake, 50),
    "max_rooms": Case("dungeons", lambda rooms: {"mission": "room(cell) " * rooms + "exit()"}, 20),
    "max_tiles": Case("dungeons", _dungeon_on, 90_000, slack=0.15),
    "max_lots": Case("roads", _blocks, 1400, slack=0.1),
    "max_places": Case("worlds", _sites, 2),
    "max_species": Case("worlds", _props, 3),
    "max_plants": Case("worlds", _scatter, 1000, slack=0.01),
    "max_volumes": Case("trees", _boulders, 20),
    "max_cells": Case("evaluate", _open_maze, 100),
    "max_example_cells": Case("learn", _striped_examples, 1000, 0.1),
    "max_wave": Case("generate", _many_patterns, 1_000_000, 0.1),
    "max_population": Case("evolve", lambda n: {"problem": "queens", "population": n, "generations": 1}, 20),
    "max_genes": Case("evolve", _mazes, 5000),
    "max_evaluations": Case("search", lambda n: {"problem": "queens", "options": {"n": 8}, "max_evaluations": n}, 500),
    "max_nodes": Case("solve", lambda n: {"problem": "sokoban", "dna": _WAREHOUSE, "max_nodes": n}, 500),
    "max_episodes": Case("playtest", _wandering, 50),
    "max_play_work": Case("playtest", lambda n: _wandering(-(-n // 10_000), max_steps=10_000), 100_000),
    "max_play_memory": Case("playtest", lambda n: _wandering(20, agent="q_learning", memory=n), 1000),
    "max_simulations": Case("playtest", _bombardment, 5),
}
