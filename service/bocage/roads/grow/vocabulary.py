"""What a road grammar can say."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bocage.core.diagnostics import did_you_mean, excerpt
from bocage.core.errors import InvalidGrammar
from bocage.growth.compile.bytecode import Assembler
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.tables import Op
from bocage.growth.vocabulary import Sensor, Vocabulary, WorldCall
from bocage.language.document import Setting
from bocage.language.parsing.parser import Fragment, parse
from bocage.language.report import Report
from bocage.language.syntax import Expression
from bocage.language.values import show
from bocage.roads.grow.tables import MapCall, MapSensor
from bocage.roads.network import RoadClass


class RoadSettings(NamedTuple):
    """A road grammar's own settings."""

    snap: float = 20
    clearance: float = 25
    loops: float = 3
    grade: float = 0.15
    districts: float = True


_RANGES = {
    "snap": (0, 10_000),
    "clearance": (0, 10_000),
    "loops": (0, 1000),
    "grade": (0.001, 1000),
    "districts": (0, 1),
}
_CLASS_RANGES = {"width": (0.1, 200), "bridge": (0, 100_000), "grade": _RANGES["grade"]}
_CLASS = re.compile(r"(?P<name>[^\W\d]\w*)\s*(?:\{.*\})?", re.DOTALL)
_CLASS_HINT = "Write `class avenue {width: 16, through: true, bridge: 300}`."
_BUILT_IN = {"road": RoadClass("road", 8), "highway": RoadClass("highway", 20, through=True, bridge=400)}
_ARITIES = {"heading": 0, "height": 0, "density": 1, "slope": 1}


def settings_of(program: GrowthProgram, bound: BoundProgram) -> RoadSettings:
    """The settings, under the bound parameters."""
    assembler, values = Assembler(program.parameters, (), Report()), {}
    for name, node in program.own_settings.items():
        value = values[name] = float(assembler.formula(node)((), bound.parameters))
        low, high = _RANGES[name]
        if not low <= value <= high or (name == "loops" and 0 < value < 1):
            hint = "It is a ratio from 1 to 1,000, or 0 for no loops." if name == "loops" else _between(low, high)
            raise InvalidGrammar.at(node.at, "bad-setting", f"`{name}` cannot be {show(value)}.", hint)
    return RoadSettings(**values)


def classes_of(program: GrowthProgram) -> tuple[RoadClass, ...]:
    """In the order of their calls, from `road` on."""
    return tuple(call.data for call in program.calls[MapCall.ROAD :])


def follows_density(program: GrowthProgram) -> bool:
    sensors = {slot for op, slot, _ in program.code.instructions if op == Op.SENSE}
    return bool(sensors & {MapSensor.DENSITY, MapSensor.SEEK})


def _read_settings(written: Sequence[Setting], report: Report) -> dict[str, Expression]:
    settings: dict[str, Expression] = {}
    for setting in written:
        with report.recovering():
            if setting.name in settings:
                message = f"`{setting.name}` is already set, on line {settings[setting.name].at.line}."
                raise InvalidGrammar.at(setting.at, "duplicate-setting", message, "Keep one of the two.")
            settings[setting.name] = parse("expression", setting.value)
    return settings


def _read_class(fragment: Fragment) -> WorldCall:
    def refusal(message: str, hint: str, word: str = "") -> InvalidGrammar:
        offset = fragment.masked.find(word, fragment.masked.find("{")) if word else 0
        return InvalidGrammar.at(fragment.place(max(offset, 0)), "bad-class", message, hint)

    found = _CLASS.fullmatch(fragment.masked)
    if not found:
        raise refusal("A class has a name, and then its properties in braces.", _CLASS_HINT)
    name, tags = found["name"], dict(parse("alternative", fragment).tags)
    if name in ("F", "f", "face"):
        raise refusal(f"`{name}` is one of the turtle's symbols.", "Give the class another name.")
    for tag, value in tags.items():
        if tag == "through":
            if not isinstance(value, bool):
                raise refusal(f"`through` cannot be `{excerpt(show(value))}`.", "It is `true` or `false`.", tag)
        elif tag not in _CLASS_RANGES:
            hint = did_you_mean(tag, ["through", *_CLASS_RANGES], "It has `width`, `through`, `bridge` and `grade`.")
            raise refusal(f"A class has no `{excerpt(tag)}`.", hint, tag)
        elif type(value) not in (int, float) or not _CLASS_RANGES[tag][0] <= value <= _CLASS_RANGES[tag][1]:
            raise refusal(f"`{tag}` cannot be `{excerpt(show(value))}`.", _between(*_CLASS_RANGES[tag]), tag)
    return _call(_BUILT_IN.get(name, _BUILT_IN["road"])._replace(name=name, **tags))


def _call(road_class: RoadClass) -> WorldCall:
    return WorldCall(road_class.name, {"length": "step"}, draws=True, places=True, data=road_class)


def _between(low: float, high: float) -> str:
    return f"It is a number from {low:,} to {high:,}."


_CALLS = {
    MapCall.MOVE: WorldCall("f", {"length": "step"}),
    MapCall.FACE: WorldCall("face", {"angle": 0}),
    MapCall.SQUARE: WorldCall("square", {"size": 40, "paved": 1}, places=True, yields=True),
    MapCall.DRAW: WorldCall("F", {"length": "step"}, draws=True),
    MapCall.ROAD: _call(_BUILT_IN["road"]),
    MapCall.HIGHWAY: _call(_BUILT_IN["highway"]),
}

ROADS = Vocabulary(
    kind="roads",
    calls=[_CALLS[call] for call in MapCall],
    settings=RoadSettings._fields,
    read_settings=_read_settings,
    sensors=[Sensor(sensor.name.lower(), _ARITIES.get(sensor.name.lower(), 2)) for sensor in MapSensor],
    declarations={"class": _read_class},
    step=100,
    flat=True,
)
