"""Bridges, and what stands at a site: a ruin's broken walls, or else a ring of stones."""

import numpy as np
import shapely

from bocage.core.kernel_random import ArrayRng
from bocage.geometry.mesh import Mesh
from bocage.geometry.polygons import as_points
from bocage.geometry.polylines import left_of
from bocage.geometry.vectors import as_complex
from bocage.roads.mesh.quads import Paint, Quads
from bocage.roads.mesh.textures import material
from bocage.worlds.chunk import Chunk
from bocage.worlds.plan.planning import Locality
from bocage.worlds.plan.ways import Way

_PARAPET, _WALL, _DECK = 0.9, 0.45, 0.7
_BLOCK = 1.5
"""Metres of a ruin's wall that have one height."""


def masonry_of(chunk: Chunk) -> list[Mesh]:
    quads = Quads()
    for way in chunk.ways:
        if way.is_bridge:
            _add_bridge(quads, way, chunk)
    for site in chunk.world.plan.sites:
        if chunk.holds(site.at[None])[0]:
            _add_site(quads, site, chunk)
    return quads.meshes()


def _add_bridge(quads: Quads, way: Way, chunk: Chunk) -> None:
    own = np.flatnonzero(chunk.holds((way.points[:-1] + way.points[1:]) / 2))
    line, side, z = as_complex(way.points), as_complex(left_of(way.points)), way.points[:, 2] + 0.12
    half, stone = way.width / 2, Paint([material("stone")], tints=0.8)
    kerb = [(half, 0), (half, _PARAPET), (half + _WALL, _PARAPET), (half + _WALL, -_DECK)]
    section = [*kerb, *((-out, up) for out, up in reversed(kerb))]
    for number, ends in enumerate(zip(section[-1:] + section, section, strict=False)):
        corners = [(at, *ends[end]) for at, end in ((own, 0), (own + 1, 0), (own + 1, 1), (own, 1))]
        points, heights = [line[at] + side[at] * out for at, out, _ in corners], [z[at] + up for at, _, up in corners]
        quads.add(points, heights, stone if number else Paint([material("setts")]))
    piers = own[(own % 2 == 1)]
    feet = chunk.surface.at(way.points[piers]) - 1
    quads.add_box(line[piers], -0.7j * side[piers], (half + _WALL + 0.1) * side[piers], feet, z[piers] - 0.1, stone)


def _add_site(quads: Quads, site: Locality, chunk: Chunk) -> None:
    """The track passes through a gap."""
    context = chunk.world.context.child(site.id, chunk.world.reroll.get(site.id, 0))
    rng = ArrayRng(context.randomness.below(2**64, b"masonry"))
    turn, size = np.exp(2j * np.pi * rng.random()), rng.uniform(0.85, 1.1, ())
    if site.wanted.kind == "ruin":
        rings = [(0, 15 * size, 4, 4.5), (10.5 * size * np.exp(0.25j * np.pi), 5.5, 4, 13), (-14.5 * size, 3.2, 8, 8)]
    else:
        rings = [(0, 9 * size, 11, 0)]
    tracks = shapely.multilinestrings([shapely.LineString(way.points) for way in chunk.ways])
    for middle, radius, sides, tallest in rings:
        corners = complex(*site.at[:2]) + turn * (middle + radius * np.exp(2j * np.pi * np.arange(sides + 1) / sides))
        count = max(round(abs(corners[1] - corners[0]) / _BLOCK), 1) if tallest else 1
        steps = np.repeat(np.diff(corners) / count, count)
        blocks = corners[0] + steps.cumsum() - steps / 2
        decay = np.convolve(np.tile(rng.random(len(blocks)), 3), np.ones(4) / 4, "same")[len(blocks) : -len(blocks)]
        heights = tallest * (2.6 * decay - 0.6).clip(0.08, 1) if tallest else rng.uniform(2, 3.4, len(blocks))
        kept = ~shapely.dwithin(tracks, shapely.points(as_points(blocks)), 3)
        along, ground = (steps / abs(steps))[kept], chunk.surface.at(as_points(blocks[kept]))
        halves = abs(steps[kept]) / 2 if tallest else 0.7
        paint = Paint([material("stone")], tints=np.outer(rng.uniform(0.55, 0.7, kept.sum()), (0.95, 1, 0.95)))
        quads.add_box(blocks[kept], along * halves, 0.55j * along, ground - 1.5, ground + heights[kept], paint)
