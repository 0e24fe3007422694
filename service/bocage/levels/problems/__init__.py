"""The table of problems. A new one is a file here, and a line below."""

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.levels.problem import Problem, Setup
from bocage.levels.problems.connect import Connect
from bocage.levels.problems.course import Course
from bocage.levels.problems.custom import Custom
from bocage.levels.problems.dungeon import Dungeon
from bocage.levels.problems.maze import Maze
from bocage.levels.problems.mission import Mission
from bocage.levels.problems.platformer import Platformer
from bocage.levels.problems.queens import Queens
from bocage.levels.problems.siege import Siege
from bocage.levels.problems.sokoban import Sokoban
from bocage.levels.problems.sticks import Sticks
from bocage.levels.problems.track import Track

_ALL: list[type[Problem]] = [
    Maze,
    Dungeon,
    Mission,
    Sokoban,
    Platformer,
    Course,
    Queens,
    Sticks,
    Connect,
    Track,
    Siege,
    Custom,
]
PROBLEMS = {problem.name: problem for problem in _ALL}

_SIZES = ("width", "height", "length")


def kind_named(name: str) -> type[Problem]:
    if name not in PROBLEMS:
        hint = did_you_mean(name, PROBLEMS, f"The problems are {listing(PROBLEMS, most=30)}.")
        raise InvalidField.named("problem", f"There is no problem `{excerpt(name)}`. {hint}")
    return PROBLEMS[name]


def make_problem(name: str, setup: Setup) -> Problem:
    kind = kind_named(name)
    if setup.legend and not kind.tiles and kind is not Custom:  # That one has advice of its own.
        raise InvalidField.named("legend", f"`{name}` has no tiles.")
    for option in kind.operator_options if setup.field == "grammar" else ():
        usual = kind.options_model.model_fields[option].default
        if setup.options.get(option, usual) not in (usual, str(usual)):
            message = "With a grammar, all DNA is a result of it. Write what must hold into its rules."
            raise InvalidField.named(f"options.{option}", message)
    if setup.preset is None:
        return kind(setup)
    if setup.preset not in kind.presets:
        known = f"Its presets are {listing(kind.presets)}." if kind.presets else "It has none."
        hint = did_you_mean(setup.preset, kind.presets, known)
        raise InvalidField.named("preset", f"`{name}` has no preset `{excerpt(setup.preset)}`. {hint}")
    suggested = kind.presets[setup.preset].options
    if setup.sample is not None:
        suggested = {option: value for option, value in suggested.items() if option not in _SIZES}
    return kind(setup._replace(options={**suggested, **setup.options}))
