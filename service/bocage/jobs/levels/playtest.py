"""How an agent fares on a level: as figures, or as a picture."""

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.gif import encode_gif
from bocage.jobs.levels.answers import answers
from bocage.jobs.levels.answers import respond as respond_with_figures
from bocage.jobs.levels.convert import agent_of, one_level, spec_of
from bocage.jobs.levels.render import picture_of, require_pixels
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.levels.playtest import PlaytestAnswer, PlaytestRequest
from bocage.levels.agents.table import agents_for
from bocage.levels.analysis import playtest
from bocage.levels.problems import PROBLEMS

_FIGURES = ("json", "jsonl")


def playtest_level(request: PlaytestRequest, *, limits: Limits | None = None) -> PlaytestAnswer:
    """The answer that `POST /v1/levels/playtest` gives. Raises a `BocageError` where that would give an error."""
    if request.format not in _FIGURES:
        raise InvalidField.named("format", "`playtest_level` gives figures. For a picture, call `export_playtest`.")
    answer: PlaytestAnswer = next(answers(prepare(request, limits=limits)))
    return answer


def export_playtest(request: PlaytestRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/levels/playtest` gives, in the request's format."""
    return respond(prepare(request, limits=limits)).body


def respond(prepared: PreparedRequest[PlaytestRequest]) -> Encoded:
    request = prepared.request
    if request.format in _FIGURES:
        return respond_with_figures(prepared)
    with one_level(prepared) as dna:
        played = playtest(spec_of(request), dna, agent_of(request), prepared.context())
    if request.format != "gif":
        return Encoded(picture_of(played.drawing(request.picture), request.format, prepared.limits))
    frames = list(played.arena.draw_replay(played.result.replay))
    require_pixels(frames[0].width, frames[0].height, prepared.limits)
    return Encoded(encode_gif(frames))


def warm_up() -> None:
    """Each agent plays each of its problems once, so that no request compiles a kernel."""
    for name, problem in PROBLEMS.items():
        for agent in agents_for(name).values():
            for settings in agent.warm_up_settings:
                fields = {"agent": agent.name, "episodes": 1, "seed": 0, **settings}
                playtest_level(PlaytestRequest(problem=name, dna=problem.example, **fields))
