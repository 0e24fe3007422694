"""From where a plant is seen in its picture."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bocage.geometry.vectors import UP, Flags, Floats, Whole, extent
from bocage.trees.mesh.leaf_shapes import figure_of
from bocage.trees.mesh.plant import Plant

SIDE = 800
MARGIN = 44
LAYERS = 24
_OFF_AXIS = 20
"""Degrees. Seen along an axis, the branches of a regular plant hide one another."""


class View(NamedTuple):
    axes: Floats
    """(3, 2): from metres to pixels."""
    origin: Floats
    scale: float
    flat: bool
    far: float
    near: float

    def project(self, points: Floats) -> Floats:
        return self.turn(points) + self.origin

    def turn(self, vectors: Floats) -> Floats:
        return np.asarray(np.einsum("ij,jk->ik", vectors, self.axes))

    def layer(self, depths: Floats) -> Whole:
        if self.flat:
            return np.zeros(len(depths), np.intp)
        return ((depths - self.far) / (self.near - self.far) * LAYERS).astype(np.intp).clip(0, LAYERS - 1)


def turned_to_show(plant: Plant) -> Plant:
    """With its broader side toward +Z."""
    low, high = extent(_landmarks(plant))
    span = high - low
    if _thin_axes(span).any():
        return plant
    angle = np.radians(90 - _OFF_AXIS if span[2] > 1.25 * span[0] else _OFF_AXIS)
    cos, sin = np.cos(angle), np.sin(angle)

    def turned(vectors: Floats) -> Floats:
        x, y, z = vectors.T
        return np.column_stack([x * cos - z * sin, y, x * sin + z * cos])

    position, direction, normal, outward = (
        turned(vectors)
        for vectors in (plant.crown.position, plant.crown.direction, plant.crown.normal, plant.crown.outward)
    )
    return plant._replace(
        limbs=replace(plant.limbs, points=turned(plant.limbs.points)),
        crown=plant.crown._replace(position=position, direction=direction, normal=normal, outward=outward),
        facets=plant.facets._replace(corners=turned(plant.facets.corners)),
    )


def view_of(plant: Plant) -> View:
    limbs, crown = plant.limbs, plant.crown
    points = _landmarks(plant)
    low, high = extent(points)
    span = high - low
    thin = _thin_axes(span)
    if thin.any():
        right, up = np.eye(3)[[0, 1]] if thin[2] else ((0, 0, -1), UP) if thin[0] else ((1, 0, 0), (0, 0, -1))
    else:
        # A low, spreading plant is seen from further above.
        tilt = np.radians(np.interp(span[1] / span.max(), (0.3, 0.8), (28, 6)))
        right, up = (1, 0, 0), (0, np.cos(tilt), -np.sin(tilt))
    axes = np.column_stack([right, np.negative(up)])

    widths = np.array([figure_of(each.shape, each.spray).width for each in plant.appearance.foliages])
    room = crown.size * widths[crown.foliage] / 2
    pads = np.concatenate([limbs.radii, room / 2, room, np.zeros(len(plant.facets.corners))])[:, None]
    seen = np.einsum("ij,jk->ik", points, axes)
    first, last = extent(seen - pads)[0], extent(seen + pads)[1]
    scale = (SIDE - 2 * MARGIN) / max(float((last - first).max()), 1e-12)
    return View(axes * scale, SIDE / 2 - (first + last) / 2 * scale, scale, bool(thin.any()), low[2], high[2])


def _landmarks(plant: Plant) -> Floats:
    tips = plant.crown.position + plant.crown.direction * plant.crown.size[:, None]
    return np.concatenate([plant.limbs.points, plant.crown.position, tips, plant.facets.corners])


def _thin_axes(span: Floats) -> Flags:
    return np.asarray(span <= 1e-6 * span.max())
