"""The plan: all that is decided for the whole world at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic, excerpt
from bocage.core.errors import InvalidField, NothingFits
from bocage.geometry.sampling import BoundingBox
from bocage.geometry.vectors import Floats, Whole
from bocage.growth.tables import Table
from bocage.land import generate as lands
from bocage.land.landscape import Landscape
from bocage.language.files import GrammarFiles
from bocage.language.syntax import Scalar
from bocage.placement.rules import WorldGrammar
from bocage.roads.buildings.forms import form_of
from bocage.roads.country.connecting import Unreachable, connect
from bocage.roads.country.router import Countryside, Router
from bocage.worlds.covers import Cover, Species, covers_of, species_of
from bocage.worlds.grammar import Wanted, wanted_by
from bocage.worlds.plan.parcels import Parcels, hedges_of, parcels_of
from bocage.worlds.plan.readings import Lie, Surroundings
from bocage.worlds.plan.siting import Siting
from bocage.worlds.plan.surface import Surface, boxes_of
from bocage.worlds.plan.ways import (
    Way,
    boxes_round,
    in_banks,
    on_surface,
    regraded,
    river_bounds,
    road_bounds,
    ways_along,
)
from bocage.worlds.slips import slips_in

ROAD_WIDTH, TRACK_WIDTH = 6.0, 3.0
_VERGE, _BANK = 2.2, 2.0
"""Metres from a parcel to a road, and to water."""
_LEAST_DRY_SHARE = 0.001
_MOST_MOVES = 6


@dataclass(frozen=True)
class WorldSpec:
    files: GrammarFiles
    grammar: WorldGrammar
    bounds: BoundingBox
    land: lands.LandSpec | Landscape
    land_context: Context | None = None
    """For land with a seed of its own."""
    reroll: Mapping[str, int] = field(default_factory=dict)


class Locality(NamedTuple):
    """A settlement or a site."""

    id: str
    wanted: Wanted
    at: Floats
    """x, y and z."""


@dataclass(frozen=True, eq=False)
class Plan:
    files: GrammarFiles
    grammar: WorldGrammar
    bounds: BoundingBox
    land: Landscape
    water: shapely.Geometry
    settlements: list[Locality]
    sites: list[Locality]
    routes: list[Floats]
    """The country roads' corners."""
    roads: list[Way]
    ground_bounds: Table
    around: Surroundings
    covers: list[Cover]
    species: list[Species]
    species_of_outcome: Whole
    parcels: Parcels
    hedges: Floats
    warnings: list[Diagnostic]

    @property
    def params(self) -> Mapping[str, Scalar]:
        return self.grammar.params

    @cached_property
    def boxes(self) -> Floats:
        """Of the ground's bounds."""
        return boxes_of(self.ground_bounds)

    @cached_property
    def road_boxes(self) -> Floats:
        return boxes_round(self.roads)

    @cached_property
    def hedge_boxes(self) -> Floats:
        return np.column_stack([self.hedges.min(axis=1), self.hedges.max(axis=1)])


class Contents(NamedTuple):
    """What a grammar says that its world has, wherever that is to be."""

    covers: list[Cover]
    species: list[Species]
    species_of_outcome: Whole
    wanted: list[Wanted]
    warnings: list[Diagnostic]


def contents_of(files: GrammarFiles, grammar: WorldGrammar, context: Context) -> Contents:
    """It finds the grammar's mistakes, before the slow work."""
    for outcome in grammar.rules["building"].outcomes if "building" in grammar.rules else ():
        form_of(outcome)
    wanted, warnings = wanted_by(files, grammar, context.child("start"))
    context.limits.require("max_places", len(wanted), "The number of settlements and sites")
    covers = covers_of(grammar)
    warnings = [*warnings, *slips_in(files, grammar, covers, wanted)]
    return Contents(covers, *species_of(grammar, files, context.limits), wanted, warnings)


def plan_of(spec: WorldSpec, context: Context) -> Plan:
    covers, species, species_of_outcome, wanted, warnings = contents_of(spec.files, spec.grammar, context)
    land = spec.land if isinstance(spec.land, Landscape) else lands.generate(spec.land, spec.land_context or context)
    box, water = shapely.box(*spec.bounds), shapely.union_all(land.water)
    if shapely.difference(box, water).area < _LEAST_DRY_SHARE * box.area:
        cause = "water" if not shapely.is_empty(land.other_water) else "terrain" if land is spec.land else "land"
        raise InvalidField.named(cause, "The map is all sea, or all water, so there is no land for a world.")
    land, lie = replace(land, rivers=in_banks(land)), Lie(land.ground, water, spec.bounds)
    bounds = river_bounds(land.rivers)
    wanted = sorted(wanted, key=lambda one: not one.is_settlement)
    bare = Surface(land.ground, bounds)
    places, routes, of_siting = _settle(wanted, land, lie, water, bare, context)
    roads = regraded([part for way in routes for part in ways_along(way, water, bare, is_graded=True)])
    bounds = np.concatenate([bounds, road_bounds(roads)])
    surface = Surface(land.ground, bounds)
    settlements, sites = _localities(wanted, np.column_stack([places, surface.at(places)]))
    around = Surroundings(lie, [way.points for way in roads], places[: len(settlements)])
    parcels, hedges = _country(spec, land, water, routes, sites, covers, around, context)
    return Plan(
        spec.files,
        spec.grammar,
        spec.bounds,
        land,
        water,
        settlements,
        sites,
        [way.points for way in routes],
        [on_surface(way, surface) for way in roads],
        bounds,
        around,
        covers,
        species,
        species_of_outcome,
        parcels,
        hedges,
        [*warnings, *of_siting],
    )


def _settle(
    wanted: list[Wanted], land: Landscape, lie: Lie, water: shapely.Geometry, surface: Surface, context: Context
) -> tuple[Floats, list[Way], list[Diagnostic]]:
    """Where each is, and the roads between them. The settlements come first."""
    if not wanted:
        return np.empty((0, 2)), [], []
    country = Countryside(shapely.box(*lie.bounds), surface.at, water, width=ROAD_WIDTH)
    shunned: list[Floats] = []
    while True:
        router = Router(country, context.child("roads").randomness)
        siting = Siting(land, lie, router, context.child("siting").randomness)
        places = siting.places_for(wanted, shunned)
        try:
            roads = connect(router, places, tracks_from=sum(one.is_settlement for one in wanted))
            break
        except Unreachable as failure:  # Siting knows reach only roughly, and not what the other roads will block.
            one, (x, y) = wanted[failure.place], places[failure.place]
            if one.fixed or len(shunned) == _MOST_MOVES:
                message = f"`{excerpt(one.name)}`, at ({x:.0f}, {y:.0f}), {failure.reason}."
                raise NothingFits.at(one.at, "unreachable", message, "Move it, or try another seed.") from None
            shunned.append(places[failure.place])
    kinds = [("track", TRACK_WIDTH) if road.is_track else ("road", ROAD_WIDTH) for road in roads]
    return places, [Way(f"road/{n}", *kinds[n], road.points) for n, road in enumerate(roads)], siting.warnings


def _localities(wanted: list[Wanted], places: Floats) -> tuple[list[Locality], list[Locality]]:
    settlements: list[Locality] = []
    sites: list[Locality] = []
    for one, place in zip(wanted, places, strict=True):
        word, own = ("settlement", settlements) if one.is_settlement else ("site", sites)
        own.append(Locality(f"{word}/{len(own)}", one, place))
    return settlements, sites


def _country(
    spec: WorldSpec,
    land: Landscape,
    water: shapely.Geometry,
    routes: list[Way],
    sites: list[Locality],
    covers: list[Cover],
    around: Surroundings,
    context: Context,
) -> tuple[Parcels, Floats]:
    """The parcels and the hedges."""
    box, lines = shapely.box(*spec.bounds), np.array([shapely.LineString(way.points) for way in routes], object)
    banks = shapely.simplify(shapely.buffer(water, _BANK + 0.7, quad_segs=2), 0.7)
    verges = shapely.buffer(shapely.simplify(lines, 0.4), [way.width / 2 + _VERGE + 0.4 for way in routes], quad_segs=2)
    grounds = [shapely.Point(site.at[:2]).buffer(site.wanted.radius, quad_segs=4) for site in sites]
    open_land = shapely.difference(box, shapely.union_all([banks, *verges, *grounds]))
    guides = shapely.simplify(np.array([*lines, *(shapely.LineString(one.points) for one in land.rivers)], object), 30)
    parcels = parcels_of(open_land, guides, spec.grammar.rules.get("cover"), covers, around, context.child("country"))
    is_hedged = np.array([cover.is_hedged for cover in covers])[parcels.cover]
    return parcels, hedges_of(parcels, is_hedged, shapely.union(banks, box.buffer(9, join_style="mitre") - box))
