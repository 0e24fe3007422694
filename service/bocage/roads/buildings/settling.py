"""From a town's lots to its buildings: which lots are taken, by what, and in what style."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike

from bocage.core.context import Context
from bocage.core.errors import InvalidField
from bocage.geometry.polygons import as_points, segments_of
from bocage.geometry.vectors import Floats, Whole, as_complex
from bocage.growth.tables import NONE, Table
from bocage.placement.candidates import FAR, Readings
from bocage.placement.drawing import Ids, bounds_of, draw, draw_bounded, hashed_fractions
from bocage.placement.rules import NIL, PlacementRule
from bocage.roads.analysis.chains import Chains
from bocage.roads.buildings.fitting import NARROWEST, SHALLOWEST, fit_wings, measure_room
from bocage.roads.buildings.forms import ANY, Form, form_of
from bocage.roads.buildings.tables import BARN, BUILDING, GABLED, HIPPED, ROOFINGS, WALLS, WING, Buildings
from bocage.roads.inputs.site import TownSite
from bocage.roads.network import RoadNetwork
from bocage.roads.parcels.lots import Subdivision
from bocage.roads.parcels.outskirts import COUNTRY, Outskirts

_STEEPEST = 0.38
_STRAIGHT_ON = np.radians(30)
_PAST_THE_DOOR = 1.0
"""Metres by which a building may overhang the end of its street. Its door is further in than this."""
_SHARES_BY_OUTSKIRTS = [0.35, 1, COUNTRY], [1, 0.5, 0.1]
"""Of the lots, those that are built on."""
_LOCAL_WALLS = [
    ("timber",) * 5 + ("plaster",) * 3 + ("stone",),
    ("stone",) * 5 + ("plaster",) * 3 + ("timber",),
    ("brick",) * 4 + ("timber",) * 3 + ("plaster",) * 2,
]
_LOCAL_ROOFINGS = [("tile",) * 5 + ("slate",), ("slate",) * 4 + ("tile",) * 2, ("tile",) * 5 + ("slate",)]


@dataclass(frozen=True)
class BuildingSpec:
    rule: PlacementRule
    settlement: str = "town"
    reroll: Mapping[int, int] | None = None
    """By a building's id, a number other than 0 that makes it again. No other building changes."""
    context: Context | None = None
    """For the rule, in place of the town's own, so that towns can share one `noise`."""
    field: str | None = None
    """The request's field that holds the rule's grammar, if that is not its main one."""


def buildings_of(
    spec: BuildingSpec,
    lots: Subdivision,
    network: RoadNetwork,
    streets: Chains,
    site: TownSite,
    outskirts: Outskirts,
    context: Context,
) -> Buildings:
    """Their ids count from 0, outward from the centre."""
    forms = [*map(form_of, spec.rule.outcomes)]
    table = _plots(lots, _straight_on(network, streets), site, outskirts, context)
    readings = _readings(spec, table, lots, network, site, outskirts)
    suits = {
        outcome.word: _suits(table, form)
        for outcome, form in zip(spec.rule.outcomes, forms, strict=True)
        if "most" in outcome.tags
    }
    table["outcome"] = draw_bounded(spec.rule, readings, table["key"], spec.context or context, suits)
    built = np.flatnonzero(table["outcome"] != NIL)
    built = built[np.argsort(outskirts.to_centre(_middles(table[built])), kind="stable")]
    if spec.reroll:
        _reroll(spec, spec.reroll, table, built, readings, context)
    table = table[built]
    table["id"], table["floor"] = np.arange(len(table)), np.nan
    _style(table, forms, context)
    wings = np.zeros((len(table), 3), WING)
    fit_wings(table, wings)
    return Buildings(table, wings, spec.rule.outcomes)


def _straight_on(network: RoadNetwork, streets: Chains) -> Floats:
    """By edge, the metres for which its street goes nearly straight on beyond its source, and beyond its target."""
    ends = as_complex(network.segments).ravel()
    spans, onward = ends[streets.halves ^ 1] - ends[streets.halves], np.zeros(len(ends))
    is_straight = abs(np.angle(spans[1:] / spans[:-1])) < _STRAIGHT_ON
    is_straight[streets.first[1:-1] - 1] = False
    onward[streets.halves[:-1] ^ 1], onward[streets.halves[1:]] = (
        abs(spans[1:]) * is_straight,
        abs(spans[:-1]) * is_straight,
    )
    return 0.85 * onward.reshape(-1, 2)


def _plots(lots: Subdivision, onward: Floats, site: TownSite, outskirts: Outskirts, context: Context) -> Table:
    """The lots that are taken: they have a street, room and gentle ground, and are fewer toward the edge."""
    fronting = np.flatnonzero(lots.table["kerb"] != NONE)
    out = outskirts.at(as_points(lots.table["door"][fronting]))
    is_taken = hashed_fractions(fronting.astype(np.uint64), context, b"taken") < np.interp(out, *_SHARES_BY_OUTSKIRTS)
    table = np.zeros(is_taken.sum(), BUILDING)
    table["lot"], table["outskirts"] = fronting[is_taken], out[is_taken]
    table["key"] = _keys(table["lot"].astype(np.uint64), context, 0)
    own = lots.table[table["lot"]]
    kerbs = lots.kerbs[own["kerb"]]
    along = (kerbs["end"] - kerbs["start"]) / abs(kerbs["end"] - kerbs["start"])
    middle = (own["middle"] - kerbs["start"]) / along
    side = np.where(middle.imag < 0, -1, 1)
    table["along"], table["origin"] = along * side, kerbs["start"] + along * (middle.real + 1j * side * kerbs["reach"])
    table["plot"] = (own["corners"] - table["origin"][:, None]) * table["along"].conj()[:, None]
    beyond = np.where(kerbs["reach"][:, None] > 0, onward[kerbs["edge"]], 0) + _PAST_THE_DOOR
    ends = np.column_stack([-beyond[:, 0], abs(kerbs["end"] - kerbs["start"]) + beyond[:, 1]])
    table["frontage"] = np.sort((ends - middle.real[:, None]) * side[:, None])
    if site.terrain:
        around = table["origin"][:, None] + table["along"][:, None] * (8j + np.array([4, -4, 4j, -4j]))
        right, left, back, front = site.heights_at(as_points(around)).T
        table["gradient"] = (right - left + 1j * (back - front)) / 8
    return table[(_room(table, SHALLOWEST) >= NARROWEST) & (abs(table["gradient"]) < _STEEPEST)]


def _keys(ids: Ids, context: Context, salt: int) -> Ids:
    return (hashed_fractions(ids, context, b"key", salt) * 2**53).astype(np.uint64)


def _middles(table: Table) -> Floats:
    """About where each building will stand."""
    return as_points(table["origin"] + 8j * table["along"])


def _room(table: Table, depth: float) -> Floats:
    widths = np.empty(len(table))
    measure_room(table, float(depth), widths)
    return widths


def _suits(table: Table, form: Form) -> Whole:
    """For how many of a few sizes of this form, up to its full one, each lot has room."""
    fits = [
        (_room(table, share * form.depth) > 1.25 * share * form.width)
        & (abs(table["gradient"]) * share * form.depth < 3)
        for share in (0.6, 0.8, 1)
    ]
    return np.asarray(np.sum(fits, axis=0))


def _readings(
    spec: BuildingSpec, table: Table, lots: Subdivision, network: RoadNetwork, site: TownSite, outskirts: Outskirts
) -> Readings:
    middles, lot = _middles(table), table["lot"]
    kerbs = lots.kerbs[lots.table["kerb"][lot]]
    readers: dict[str, Callable[[], ArrayLike | str]] = {
        "x": lambda: middles[:, 0],
        "y": lambda: middles[:, 1],
        "height": lambda: site.heights_at(middles),
        "slope": lambda: abs(table["gradient"]),
        "to_water": lambda: _distances(middles, site.water),
        "to_centre": lambda: outskirts.to_centre(middles),
        "outskirts": lambda: table["outskirts"],
        "lot_area": lambda: lots.table["area"][lot],
        "street_width": lambda: network.widths[kerbs["edge"]],
        "corner": lambda: lots.table["is_corner"][lot],
        "on_square": lambda: kerbs["reach"] == 0,
        "settlement": lambda: spec.settlement,
    }
    return {name: readers[name]() for name in spec.rule.reads}


def _distances(points: Floats, water: shapely.Geometry) -> ArrayLike:
    if shapely.is_empty(water):
        return FAR
    shores = shapely.STRtree(np.asarray(shapely.linestrings(segments_of(shapely.boundary(water)))))
    return shores.query_nearest(shapely.points(points), return_distance=True, all_matches=False)[1]


def _reroll(
    spec: BuildingSpec, salts: Mapping[int, int], table: Table, built: Whole, readings: Readings, context: Context
) -> None:
    """A building never vanishes, and neither takes nor gives up a use that `most` bounds."""
    for number, salt in salts.items():
        if not 0 <= number < len(built):
            raise InvalidField.named("reroll", f"There is no building {number}: the town has {len(built):,}.")
        row = built[number : number + 1]
        table["key"][row] = _keys(table["lot"][row].astype(np.uint64), context, salt)
    bounded, rows = bounds_of(spec.rule), built[[number for number, salt in salts.items() if salt]]
    drawn = draw(spec.rule, readings, table["key"], spec.context or context, bounded)
    for row in rows:
        if drawn[row] != NIL and spec.rule.outcomes[table["outcome"][row]].word not in bounded:
            table["outcome"][row] = drawn[row]


def _style(table: Table, forms: list[Form], context: Context) -> None:
    """What the tags leave open is drawn from the town's own materials, with thatch on low houses further out."""
    for name, values in zip(Form._fields, np.array(forms, float).reshape(-1, len(Form._fields)).T, strict=True):
        table[name] = values[table["outcome"]]
    table["is_terraced"] = (table["outskirts"] < 0) & (table["kind"] < BARN)
    walls, roofing, thatch, roof = (hashed_fractions(table["key"], context, b"style", number) for number in range(4))
    local = context.randomness.below(len(_LOCAL_WALLS), b"style")
    is_thatched = thatch < np.clip(table["outskirts"] + 0.3, 0, 0.8) * (table["storeys"] < 3) / table["storeys"] ** 2
    usual = {
        "walls": _picked(WALLS, _LOCAL_WALLS[local], walls),
        "roofing": np.where(is_thatched, ROOFINGS.index("thatch"), _picked(ROOFINGS, _LOCAL_ROOFINGS[local], roofing)),
        "roof": np.where(~table["is_terraced"] & (roof < 0.25), HIPPED, GABLED),
    }
    for name, values in usual.items():
        table[name] = np.where(table[name] == ANY, values, table[name])


def _picked(names: tuple[str, ...], offered: tuple[str, ...], fractions: Floats) -> Whole:
    return np.asarray(np.take([*map(names.index, offered)], (fractions * len(offered)).astype(int)))
