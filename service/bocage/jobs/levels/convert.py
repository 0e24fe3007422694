"""From the requests about levels to specs, and from a level to its place in an answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.schemas.levels.agents import AgentFields, Examination
from bocage.jobs.schemas.levels.common import FileRequest, LevelRequest, ProblemRequest
from bocage.levels.files.editor_maps import format_of, legend_of_letters
from bocage.levels.files.entries import Entry
from bocage.levels.files.reading import chosen_entries
from bocage.levels.problem import Range, Setup
from bocage.levels.scoring.objective import ScoredLevel
from bocage.levels.scoring.playtester import AgentSpec
from bocage.levels.scoring.spec import LevelSpec


def spec_of(request: ProblemRequest) -> LevelSpec:
    is_map = not getattr(request, "model", None) and format_of(getattr(request, "dna", None) or "")
    legend = legend_of_letters(request.legend) if is_map else request.legend
    kind = request.problem, request.options, legend, request.preset
    if not isinstance(request, LevelRequest):
        return LevelSpec(*kind)
    targets = {text: Range(wanted.min, wanted.max) if wanted else None for text, wanted in request.targets.items()}
    if not request.playtest or request.playtest == Examination():
        return LevelSpec(*kind, targets, request.maximize)
    return LevelSpec(*kind, targets, request.maximize, agent_of(request.playtest), request.playtest.seed)


def agent_of(fields: AgentFields) -> AgentSpec:
    return AgentSpec(fields.agent, fields.episodes, fields.max_steps, fields.given_settings())


def entries_of(prepared: PreparedRequest[FileRequest], *, only_one: bool = True) -> dict[int, Entry]:
    """The levels that the request is about, since its `dna` may be a whole file."""
    request = prepared.request
    setup = Setup(request.options, request.legend, prepared.limits, getattr(request, "dna", None))
    return chosen_entries(request.problem, setup, request.level, only_one=only_one)


@contextmanager
def one_level(prepared: PreparedRequest[FileRequest]) -> Iterator[str]:
    """Its DNA. While this is open, an error in it has its place in the file."""
    [entry] = entries_of(prepared).values()
    with entry.located():
        yield entry.dna


def level_of(level: ScoredLevel) -> Any:
    left_out = ("genes", "targets") if level.xsb else ("genes", "targets", "xsb")
    return {name: value for name, value in level._asdict().items() if name not in left_out}
