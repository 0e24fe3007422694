"""From a request to its world."""

import math
from dataclasses import replace
from hashlib import blake2b

import shapely

from bocage.core.diagnostics import TOP, Diagnostic
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.core.limits import Limits
from bocage.jobs.maps.features import features_in, repaired
from bocage.jobs.maps.heightmaps import heightmap_of, samples_in, size_warnings
from bocage.jobs.maps.land import context_of, spec_of
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.schemas.roads import RoadsRequest
from bocage.jobs.schemas.worlds import WIDEST, WorldsRequest
from bocage.land.generate import LandSpec
from bocage.land.landscape import Landscape
from bocage.land.relief.uplift import USUAL_SIDE
from bocage.land.water.standing import below
from bocage.language.files import kind_of
from bocage.placement.rules import world_grammar
from bocage.worlds.generate import WorldSpec, generate
from bocage.worlds.grammar import land_of
from bocage.worlds.world import World, cached

_OF_A_VIEW = {"reroll", "chunk", "chunk_size", "detail", "instancing", "lonlat", "format"}
_OF_THE_GRAMMAR = {"grammar", "library", "grammar_sha256", "seed"}
_USUAL_CELLS, _MOST_CELLS = 512, 2048


def world_of(prepared: PreparedRequest[WorldsRequest]) -> tuple[World, list[Diagnostic]]:
    request, files, limits = prepared.request, prepared.grammar, prepared.limits
    if (kind := kind_of(files.text)) != "world":
        message = f"This is read as a {kind} grammar, and a world grammar is needed."
        raise InvalidGrammar.at(TOP, "wrong-kind", message, "Begin it with `kind: world`.")
    key = "world", identity_of(prepared), limits.model_dump_json()
    size = request.size or (request.land and request.land.size) or None
    own, warnings = (
        cached((key, "terrain"), lambda: _own_land(request, limits), _bytes_of) if request.terrain else (None, [])
    )
    width, height = size or (_extent(own) if own else (USUAL_SIDE, USUAL_SIDE))
    grammar = world_grammar(files, {"area": width * height / 1e6, **request.params})
    spec = WorldSpec(
        files, grammar, (-width / 2, -height / 2, width / 2, height / 2), own or LandSpec(), None, request.reroll
    )
    if not own:
        longer = max(width, height)
        cell = max(min(longer, USUAL_SIDE) / _USUAL_CELLS, longer / _MOST_CELLS)
        land = land_of(grammar, LandSpec((width, height), cell_size=cell, field="land."))
        spec = replace(spec, land=land)
        if request.land:
            spec = replace(
                spec, land=spec_of(request.land, limits, "land.", land), land_context=context_of(request.land, prepared)
            )
    world = generate(spec, prepared.context(), key)
    return world, [*warnings, *world.plan.warnings]


def identity_of(prepared: PreparedRequest[WorldsRequest]) -> str:
    """A hash of all that the plan depends on."""
    fields = prepared.request.model_dump_json(exclude=_OF_A_VIEW | _OF_THE_GRAMMAR | {"limits"})
    return blake2b(f"{prepared.grammar.sha256} {prepared.seed} {fields}".encode(), digest_size=16).hexdigest()


def _own_land(request: WorldsRequest, limits: Limits) -> tuple[Landscape, list[Diagnostic]]:
    fields, name = request.terrain, "terrain.heightmap"
    assert fields
    samples = samples_in(fields.heightmap, fields, limits, name)
    ground, warnings = heightmap_of(samples, fields, name), [*size_warnings(samples, fields)]
    if not (fields.cell_size or samples.georeference):
        (width, height), (rows, columns) = request.size or (USUAL_SIDE, None), ground.heights.shape
        cell = max(width / (columns - 1), height / (rows - 1)) if height else width / (max(rows, columns) - 1)
        ground = replace(ground, cell=(cell, cell))
    width, height = (2 * edge for edge in ground.bounds[2:])
    if request.size and (request.size[0] > width + 0.01 or request.size[1] > height + 0.01):
        raise InvalidField.named("size", f"The map reaches off the terrain, which is {width:,.0f} by {height:,.0f} m.")
    if min(width, height) < 200:
        message = f"The terrain is {width:,.0f} by {height:,.0f} m, and a world needs 200 m a side."
        raise InvalidField.named("terrain.cell_size", message)
    if request.water:
        shapes, left_out = features_in(RoadsRequest(water=request.water), limits)
        water = shapely.union_all([*map(repaired, shapes["water"])])
        return Landscape(ground, other_water=water), [*warnings, *left_out]
    return Landscape(ground, below(ground, ground.heights, 0)), warnings


def _extent(land: Landscape) -> tuple[float, float]:
    width, height = (min(math.floor(2 * edge + 1e-6), WIDEST) for edge in land.ground.bounds[2:])
    return width, height


def _bytes_of(made: tuple[Landscape, list[Diagnostic]]) -> int:
    return made[0].ground.heights.nbytes + 100 * int(shapely.get_num_coordinates(made[0].water).sum())
