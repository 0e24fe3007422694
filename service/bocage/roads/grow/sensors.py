"""What the turtle can read of the land: its heights, and where people live."""

import math

from bocage.core.kernels import helper, inlined
from bocage.geometry.plane import bearing, cross, norm, times, turned
from bocage.geometry.sampling import bilinear
from bocage.growth.tables import Record
from bocage.roads.grow.index import column_of, row_of
from bocage.roads.grow.tables import MapArrays, MapLayers, MapSensor

_RAYS_A_SIDE = 8
_SAMPLES_A_RAY = 3
_NO_BETTER = 1e-9
_SHORTEST_RUN = 0.01
_bilinear = inlined(bilinear)


@inlined
def sense(arrays: MapArrays, sensor: int, first: float, second: float, turtle: Record) -> float:
    return _read(arrays.layers, arrays.maps[0], sensor, first, second, turtle)


@helper
def _read(layers: MapLayers, state: Record, sensor: int, first: float, second: float, turtle: Record) -> float:
    here, heading = complex(turtle.position.x, turtle.position.y), complex(turtle.heading.x, turtle.heading.y)
    if sensor == MapSensor.HEADING:
        return bearing(heading)
    if sensor == MapSensor.HEIGHT:
        return height_at(layers, state.buckets, here)
    if sensor == MapSensor.BEARING:
        return bearing(complex(first, second) - here)
    if sensor == MapSensor.DISTANCE:
        return norm(complex(first, second) - here)
    if sensor == MapSensor.DENSITY:
        return _density_at(layers, state.density, here + times(heading, first))
    if sensor == MapSensor.SLOPE:
        run = first if abs(first) > _SHORTEST_RUN else _SHORTEST_RUN
        rise = height_at(layers, state.buckets, here + times(heading, run)) - height_at(layers, state.buckets, here)
        return rise / abs(run)
    if sensor == MapSensor.SEEK:
        return _seek(layers, state.density, here, times(heading, first), second)
    return _contour(layers, state.buckets, here, times(heading, first), second)


@helper
def height_at(layers: MapLayers, grid: Record, point: complex) -> float:
    """The height of the terrain's mesh, as `TerrainMesh.heights_at` gives it."""
    if not grid.columns:
        return 0.0
    point = complex(min(max(point.real, grid.west), grid.east), min(max(point.imag, grid.south), grid.north))
    bucket = column_of(grid, point.real) * grid.rows + row_of(grid, point.imag)
    deepest, height, corners = -math.inf, 0.0, layers.corners
    for place in range(layers.firsts[bucket], layers.firsts[bucket + 1]):
        one = layers.listed[place]
        a = complex(corners[one, 0, 0], corners[one, 0, 1]) - point
        b = complex(corners[one, 1, 0], corners[one, 1, 1]) - point
        c = complex(corners[one, 2, 0], corners[one, 2, 1]) - point
        of_a, of_b, of_c = cross(b, c), cross(c, a), cross(a, b)
        area = of_a + of_b + of_c
        depth = min(of_a, of_b, of_c) / area
        if depth > deepest:
            deepest = depth
            height = (of_a * corners[one, 0, 2] + of_b * corners[one, 1, 2] + of_c * corners[one, 2, 2]) / area
    return height


@helper
def _density_at(layers: MapLayers, grid: Record, point: complex) -> float:
    return float(_bilinear(layers.density, (grid.west, grid.south, grid.east, grid.north), point.real, point.imag))


@inlined
def _seek(layers: MapLayers, grid: Record, here: complex, ahead: complex, spread: float) -> float:
    """The turn toward the ray with the most people along it, after Parish and Müller (2001)."""
    best, most = 0.0, -math.inf
    for number in range(2 * _RAYS_A_SIDE + 1):
        turn = _ray_angle(number, spread)
        ray, density = turned(ahead, turn), 0.0
        for sample in range(_SAMPLES_A_RAY):
            density += _density_at(layers, grid, here + times(ray, (sample + 1) / _SAMPLES_A_RAY))
        if density > most * (1 + _NO_BETTER):
            best, most = turn, density
    return best


@inlined
def _contour(layers: MapLayers, grid: Record, here: complex, ahead: complex, spread: float) -> float:
    """The least turn that keeps to this height or, with none, the one that comes nearest."""
    level = height_at(layers, grid, here)
    best, least, inner, other_side = 0.0, math.inf, 0.0, 0.0
    for number in range(2 * _RAYS_A_SIDE + 1):
        turn = _ray_angle(number, spread)
        rise = height_at(layers, grid, here + turned(ahead, turn)) - level
        if rise * inner < 0 and least > _NO_BETTER:
            return turn + (_ray_angle(max(number - 2, 0), spread) - turn) * rise / (rise - inner)
        if abs(rise) < least - _NO_BETTER:
            best, least = turn, abs(rise)
        inner, other_side = other_side if number else rise, rise
    return best


@inlined
def _ray_angle(number: int, spread: float) -> float:
    """Straight on, and then ever wider to the left and the right by turns."""
    return (number + 1) // 2 * (spread if number % 2 else -spread) / _RAYS_A_SIDE
