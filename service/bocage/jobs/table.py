"""Every job, described without importing it, so that the front process stays light."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from bocage.jobs.preparing import Encoded, PreparedRequest
from bocage.jobs.schemas import check, dungeons, land, quests, roads, terrain, trees, worlds
from bocage.jobs.schemas.common import Request
from bocage.jobs.schemas.levels import evaluate, learnt, playtest, problems, render, runs, solve
from bocage.language.files import kind_of

Lane = Literal["text", "heavy"]


@dataclass(frozen=True)
class Job:
    """Its module has `respond(prepared)`, and may have `warm_up()`."""

    module: str
    lane: Lane | Callable[[PreparedRequest[Any]], Lane]
    request: type[Request]
    answer: type
    formats: Mapping[str, str]
    """The media type of each format. The first is the default."""
    file_field: str = "grammar"
    """The field that a body fills when it is a file. A job that takes no body has none."""
    reads_tracery: bool = False
    can_stop: bool = False
    """Whether it heeds `PreparedRequest.should_stop`."""
    may_run_inline: bool = False
    """Whether a small one, on a text grammar that is compiled, may run in the front process."""

    @property
    def name(self) -> str:
        return self.module.rpartition(".")[2]

    @property
    def is_imported(self) -> bool:
        return f"bocage.jobs.{self.module}" in sys.modules

    def imported(self) -> ModuleType:
        return _imported(self.module)

    def lane_of(self, prepared: PreparedRequest[Any]) -> Lane:
        return self.lane(prepared) if callable(self.lane) else self.lane

    def respond(self, prepared: PreparedRequest[Any]) -> Encoded:
        encoded: Encoded = self.imported().respond(prepared)
        prepared.limits.require("max_output_bytes", len(encoded.body), "The answer's size")
        return encoded

    def warm_up(self, step: str = "warm_up") -> None:
        getattr(self.imported(), step, lambda: None)()


@cache
def _imported(module: str) -> ModuleType:
    return import_module(f"bocage.jobs.{module}")


def _by_kind(prepared: PreparedRequest[Any]) -> Lane:
    """Checking a growth grammar runs the kernels, which only the heavy workers have warmed."""
    return "text" if kind_of(prepared.grammar.text) == "quest" else "heavy"


QUESTS = Job(
    "quests", "text", quests.QuestsRequest, quests.QuestsAnswer, quests.FORMATS, reads_tracery=True, may_run_inline=True
)
CHECK = Job("check", _by_kind, check.CheckRequest, check.CheckAnswer, check.FORMATS, reads_tracery=True)
TREES = Job("trees", "heavy", trees.TreesRequest, trees.TreesAnswer, trees.FORMATS)
ROADS = Job("maps.roads", "heavy", roads.RoadsRequest, roads.RoadsAnswer, roads.FORMATS)
TERRAIN = Job("maps.terrain", "heavy", terrain.TerrainRequest, terrain.TerrainAnswer, terrain.FORMATS, "heightmap")
DUNGEONS = Job("dungeons", "heavy", dungeons.DungeonsRequest, dungeons.DungeonsAnswer, dungeons.FORMATS)
LAND = Job("maps.land", "heavy", land.LandRequest, land.LandAnswer, land.FORMATS, "sketch")
WORLDS = Job("worlds.worlds", "heavy", worlds.WorldsRequest, worlds.WorldsAnswer, worlds.FORMATS)
PROBLEMS = Job("levels.problems", "heavy", problems.ProblemsRequest, problems.ProblemList, problems.FORMATS, "")
EVALUATE = Job("levels.evaluate", "heavy", evaluate.EvaluateRequest, evaluate.EvaluateAnswer, evaluate.FORMATS, "dna")
RENDER = Job("levels.render", "heavy", render.RenderRequest, render.TiledDocument, render.FORMATS, "dna")
SOLVE = Job("levels.solve", "heavy", solve.SolveRequest, solve.SolveAnswer, solve.FORMATS, "dna")
PLAYTEST = Job("levels.playtest", "heavy", playtest.PlaytestRequest, playtest.PlaytestAnswer, playtest.FORMATS, "dna")
EVOLVE = Job("levels.evolve", "heavy", runs.EvolveRequest, runs.RunAnswer, runs.FORMATS, can_stop=True)
SEARCH = Job("levels.search", "heavy", runs.SearchRequest, runs.RunAnswer, runs.FORMATS, can_stop=True)
LEARN = Job("levels.learn", "heavy", learnt.LearnRequest, learnt.LearnAnswer, runs.FORMATS, "examples", can_stop=True)
GENERATE = Job(
    "levels.generate", "heavy", learnt.GenerateRequest, learnt.GenerateAnswer, learnt.FORMATS, "examples", can_stop=True
)

JOBS = [
    QUESTS,
    CHECK,
    ROADS,
    TREES,
    TERRAIN,
    LAND,
    DUNGEONS,
    WORLDS,
    PROBLEMS,
    EVALUATE,
    RENDER,
    SOLVE,
    PLAYTEST,
    EVOLVE,
    SEARCH,
    LEARN,
    GENERATE,
]
"""Roads take the longest to compile, and so come first."""
JOB_NAMES = tuple(job.name for job in JOBS)
BATCHES = "batches"
"""The text kernel. It is warmed apart from `quests`, as the front process loads numba only once it is busy."""
WARM_UPS = (*JOB_NAMES, BATCHES)


def warm_up(names: Iterable[str] = WARM_UPS) -> None:
    for name in names:
        if name == BATCHES:
            QUESTS.warm_up("warm_up_batches")
        else:
            JOBS[JOB_NAMES.index(name)].warm_up()
