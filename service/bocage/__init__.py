"""Procedural content from grammars. Each job is a typed function: a request goes in, and an answer comes out.

>>> import bocage
>>> request = bocage.QuestsRequest(grammar="greeting -> hello | welcome", mode="ordered", count=5)
>>> [quest["text"] for quest in bocage.generate_quests(request)["quests"]]
['hello', 'welcome']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bocage.core.version import ENGINE

if TYPE_CHECKING:
    from bocage.core.errors import BocageError as BocageError
    from bocage.core.errors import GrammarChanged as GrammarChanged
    from bocage.core.errors import InvalidField as InvalidField
    from bocage.core.errors import InvalidGrammar as InvalidGrammar
    from bocage.core.errors import LimitExceeded as LimitExceeded
    from bocage.core.errors import NotFound as NotFound
    from bocage.core.errors import NothingFits as NothingFits
    from bocage.core.errors import SearchExhausted as SearchExhausted
    from bocage.core.limits import Limits as Limits
    from bocage.jobs.catalogue import describe_grammar as describe_grammar
    from bocage.jobs.catalogue import list_grammars as list_grammars
    from bocage.jobs.check import check_grammar as check_grammar
    from bocage.jobs.dungeons import export_dungeon as export_dungeon
    from bocage.jobs.dungeons import generate_dungeon as generate_dungeon
    from bocage.jobs.levels.evaluate import evaluate_level as evaluate_level
    from bocage.jobs.levels.evolve import evolve_levels as evolve_levels
    from bocage.jobs.levels.generate import export_levels as export_levels
    from bocage.jobs.levels.generate import generate_levels as generate_levels
    from bocage.jobs.levels.learn import learn_levels as learn_levels
    from bocage.jobs.levels.playtest import export_playtest as export_playtest
    from bocage.jobs.levels.playtest import playtest_level as playtest_level
    from bocage.jobs.levels.problems import list_problems as list_problems
    from bocage.jobs.levels.render import render_level as render_level
    from bocage.jobs.levels.search import search_levels as search_levels
    from bocage.jobs.levels.solve import solve_level as solve_level
    from bocage.jobs.maps.land import export_land as export_land
    from bocage.jobs.maps.land import generate_land as generate_land
    from bocage.jobs.maps.roads import export_roads as export_roads
    from bocage.jobs.maps.roads import grow_roads as grow_roads
    from bocage.jobs.maps.terrain import mesh_terrain as mesh_terrain
    from bocage.jobs.quests import export_quests as export_quests
    from bocage.jobs.quests import generate_quests as generate_quests
    from bocage.jobs.schemas.check import CheckAnswer as CheckAnswer
    from bocage.jobs.schemas.check import CheckRequest as CheckRequest
    from bocage.jobs.schemas.dungeons import DungeonsAnswer as DungeonsAnswer
    from bocage.jobs.schemas.dungeons import DungeonsRequest as DungeonsRequest
    from bocage.jobs.schemas.land import LandAnswer as LandAnswer
    from bocage.jobs.schemas.land import LandRequest as LandRequest
    from bocage.jobs.schemas.levels.agents import Examination as Examination
    from bocage.jobs.schemas.levels.common import Level as Level
    from bocage.jobs.schemas.levels.common import Target as Target
    from bocage.jobs.schemas.levels.evaluate import EvaluateAnswer as EvaluateAnswer
    from bocage.jobs.schemas.levels.evaluate import EvaluateRequest as EvaluateRequest
    from bocage.jobs.schemas.levels.learnt import GenerateAnswer as GenerateAnswer
    from bocage.jobs.schemas.levels.learnt import GenerateRequest as GenerateRequest
    from bocage.jobs.schemas.levels.learnt import LearnAnswer as LearnAnswer
    from bocage.jobs.schemas.levels.learnt import LearnRequest as LearnRequest
    from bocage.jobs.schemas.levels.playtest import PlaytestAnswer as PlaytestAnswer
    from bocage.jobs.schemas.levels.playtest import PlaytestRequest as PlaytestRequest
    from bocage.jobs.schemas.levels.render import RenderRequest as RenderRequest
    from bocage.jobs.schemas.levels.runs import Axis as Axis
    from bocage.jobs.schemas.levels.runs import EvolveRequest as EvolveRequest
    from bocage.jobs.schemas.levels.runs import Moment as Moment
    from bocage.jobs.schemas.levels.runs import RunAnswer as RunAnswer
    from bocage.jobs.schemas.levels.runs import SearchRequest as SearchRequest
    from bocage.jobs.schemas.levels.solve import SolveAnswer as SolveAnswer
    from bocage.jobs.schemas.levels.solve import SolveRequest as SolveRequest
    from bocage.jobs.schemas.quests import Quest as Quest
    from bocage.jobs.schemas.quests import QuestsAnswer as QuestsAnswer
    from bocage.jobs.schemas.quests import QuestsRequest as QuestsRequest
    from bocage.jobs.schemas.quests import Thing as Thing
    from bocage.jobs.schemas.roads import RoadsAnswer as RoadsAnswer
    from bocage.jobs.schemas.roads import RoadsRequest as RoadsRequest
    from bocage.jobs.schemas.terrain import TerrainAnswer as TerrainAnswer
    from bocage.jobs.schemas.terrain import TerrainRequest as TerrainRequest
    from bocage.jobs.schemas.trees import Box as Box
    from bocage.jobs.schemas.trees import Prism as Prism
    from bocage.jobs.schemas.trees import Sphere as Sphere
    from bocage.jobs.schemas.trees import TreesAnswer as TreesAnswer
    from bocage.jobs.schemas.trees import TreesRequest as TreesRequest
    from bocage.jobs.schemas.trees import Volume as Volume
    from bocage.jobs.schemas.worlds import WorldsAnswer as WorldsAnswer
    from bocage.jobs.schemas.worlds import WorldsRequest as WorldsRequest
    from bocage.jobs.translations import export_translation as export_translation
    from bocage.jobs.trees import export_tree as export_tree
    from bocage.jobs.trees import grow_tree as grow_tree
    from bocage.jobs.worlds.baking import bake_world as bake_world
    from bocage.jobs.worlds.worlds import export_world as export_world
    from bocage.jobs.worlds.worlds import generate_world as generate_world
    from bocage.language.library import Library as Library
    from bocage.language.library import read_grammar as read_grammar

__version__ = ENGINE

# Each module loads when one of its names is first used, so that nobody pays for a generator that they do not call.
_EXPORTS = {
    "core.errors": "BocageError GrammarChanged InvalidField InvalidGrammar "
    "LimitExceeded NotFound NothingFits SearchExhausted",
    "core.limits": "Limits",
    "jobs.catalogue": "describe_grammar list_grammars",
    "jobs.check": "check_grammar",
    "jobs.dungeons": "export_dungeon generate_dungeon",
    "jobs.schemas.dungeons": "DungeonsAnswer DungeonsRequest",
    "jobs.levels.evaluate": "evaluate_level",
    "jobs.levels.evolve": "evolve_levels",
    "jobs.levels.generate": "export_levels generate_levels",
    "jobs.levels.learn": "learn_levels",
    "jobs.schemas.levels.learnt": "GenerateAnswer GenerateRequest LearnAnswer LearnRequest",
    "language.library": "Library read_grammar",
    "jobs.levels.playtest": "export_playtest playtest_level",
    "jobs.levels.problems": "list_problems",
    "jobs.quests": "export_quests generate_quests",
    "jobs.translations": "export_translation",
    "jobs.levels.render": "render_level",
    "jobs.maps.land": "export_land generate_land",
    "jobs.schemas.land": "LandAnswer LandRequest",
    "jobs.worlds.baking": "bake_world",
    "jobs.worlds.worlds": "export_world generate_world",
    "jobs.schemas.worlds": "WorldsAnswer WorldsRequest",
    "jobs.maps.roads": "export_roads grow_roads",
    "jobs.schemas.levels.agents": "Examination",
    "jobs.schemas.check": "CheckAnswer CheckRequest",
    "jobs.schemas.levels.evaluate": "EvaluateAnswer EvaluateRequest",
    "jobs.schemas.levels.common": "Level Target",
    "jobs.schemas.levels.playtest": "PlaytestAnswer PlaytestRequest",
    "jobs.schemas.quests": "Quest QuestsAnswer QuestsRequest Thing",
    "jobs.schemas.levels.render": "RenderRequest",
    "jobs.schemas.roads": "RoadsAnswer RoadsRequest",
    "jobs.schemas.levels.runs": "Axis EvolveRequest Moment RunAnswer SearchRequest",
    "jobs.schemas.levels.solve": "SolveAnswer SolveRequest",
    "jobs.schemas.terrain": "TerrainAnswer TerrainRequest",
    "jobs.schemas.trees": "Box Prism Sphere TreesAnswer TreesRequest Volume",
    "jobs.levels.search": "search_levels",
    "jobs.levels.solve": "solve_level",
    "jobs.maps.terrain": "mesh_terrain",
    "jobs.trees": "export_tree grow_tree",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = ["__version__", *_MODULE_OF]

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'bocage' has no attribute {name!r}")
        return getattr(import_module(f"bocage.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
