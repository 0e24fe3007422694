"""How an agent fares on a level: as figures, or as a picture."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.formats.chart import draw_charts
from bocage.formats.drawing import Drawing
from bocage.formats.gif import encode_gif
from bocage.formats.svg import encode_svg
from bocage.jobs.levels.files import answers_for, encoded, on_one_level
from bocage.jobs.levels.render import png_within, require_pixels
from bocage.jobs.levels.setup import brief_of, problem_of
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.playtest import PlaytestAnswer, PlaytestRequest
from bocage.levels.agents.table import agents_for
from bocage.levels.arenas.arena import Arena, Record
from bocage.levels.pictures.heat import captioned
from bocage.levels.problems import PROBLEMS
from bocage.levels.scoring.trials import Trial, curve_of

_FIGURES = ("json", "jsonl")


class _Played(NamedTuple):
    trial: Trial
    arena: Arena
    record: Record


def playtest_level(request: PlaytestRequest, *, limits: Limits | None = None) -> PlaytestAnswer:
    """The answer that `POST /v1/levels/playtest` gives. Raises a `BocageError` where that would give an error."""
    if request.format not in _FIGURES:
        raise InvalidField.named("format", "`playtest_level` gives figures. For a picture, call `export_playtest`.")
    answer: PlaytestAnswer = next(answers_for(prepare(request, limits=limits), _answer, only_one=True))
    return answer


def export_playtest(request: PlaytestRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/levels/playtest` gives, in the request's format."""
    return respond(prepare(request, limits=limits)).body


def answers(prepared: PreparedRequest[PlaytestRequest]) -> Iterator[PlaytestAnswer]:
    return answers_for(prepared, _answer, only_one=prepared.request.format != "jsonl")


def respond(prepared: PreparedRequest[PlaytestRequest]) -> Encoded:
    request = prepared.request
    if request.format in _FIGURES:
        return encoded(answers(prepared), request.format)
    played = on_one_level(prepared, _play)
    if request.format == "gif":
        frames = list(played.arena.draw_replay(played.record.replay))
        require_pixels(frames[0], prepared.limits)
        return Encoded(encode_gif(frames))
    drawing = _still(played, request.picture or ("curve" if played.trial.agent.learns else "heatmap"))
    return Encoded(png_within(drawing, prepared.limits) if request.format == "png" else encode_svg(drawing))


def warm_up() -> None:
    """Each agent plays each of its problems once, so that no request compiles a kernel."""
    for name, problem in PROBLEMS.items():
        for agent in agents_for(name).values():
            for settings in agent.rehearsals:
                playtest_level(
                    PlaytestRequest(problem=name, dna=problem.example, agent=agent.name, episodes=1, seed=0, **settings)
                )


def _play(prepared: PreparedRequest[PlaytestRequest]) -> _Played:
    request = prepared.request
    problem = problem_of(request, prepared.limits, request.dna)
    brief = brief_of(request, prepared.randomness)
    trial = Trial(problem, brief, prepared.limits)
    arena = trial.arena_of(problem.genome.read([request.dna])[0])
    record = trial.play(arena)
    # Figures that are all 0 tell nothing about a level, so another agent takes over from one that nobody chose.
    is_chosen, stand_in = brief.agent or brief.settings or brief.episodes, trial.agent.stand_in
    if not is_chosen and stand_in in agents_for(problem.name) and not trial.figures(record)["success_rate"]:
        trial = Trial(problem, brief._replace(agent=stand_in), prepared.limits)
        record = trial.play(arena)
    return _Played(trial, arena, record)


def _answer(prepared: PreparedRequest[PlaytestRequest]) -> PlaytestAnswer:
    trial, _, record = played = _play(prepared)
    answer = {
        "agent": trial.agent.name,
        "episodes": len(record.won),
        **trial.figures(record),
        "curve": curve_of(record),
        "replay": record.replay._asdict(),
        "heatmap": record.visits.tolist(),
        "failures": record.failures.tolist(),
        **record.extra,
    }
    return cast(PlaytestAnswer, answer | {"seed": prepared.seed, "engine": ENGINE, "warnings": [*_surprises(played)]})


def _surprises(played: _Played) -> Iterator[Diagnostic]:
    """Why the figures may not mean what they seem to."""
    record, steps = played.record, f"`max_steps` is {played.arena.max_steps:,}"
    if unfinished := record.extra.get("fairness", {}).get("unfinished"):
        message = f"{unfinished:.0%} of the games were cut short, since {steps}."
        yield diagnostic("warning", "cut-short", message, TOP, "Raise `max_steps`.")
    elif not record.won.any():
        more = "`positions`" if "positions_needed" in record.figures else f"`episodes` or more steps: {steps}"
        hint = f"Unless the level cannot be won, give the agent more {more}."
        yield diagnostic("warning", "never-won", "No episode was won.", TOP, hint)


def _still(played: _Played, picture: str) -> Drawing:
    record = played.record
    if picture == "heatmap":
        return captioned(played.arena.draw_heat(record.visits), "Visits")
    if picture == "failures":
        return captioned(played.arena.draw_heat(record.failures), "Lost episodes")
    curve = curve_of(record)
    charts = [{name.replace("_", " "): [point[name] for point in curve]} for name in ("success_rate", "mean_steps")]
    return draw_charts(
        [point["episode"] for point in curve], "episode", charts, {"success rate": (0, 1), "mean steps": (0,)}
    )
