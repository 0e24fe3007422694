"""Each kernel beside a slow and obvious twin."""

import numpy as np
import pytest
import shapely
from scipy import ndimage

from bocage.geometry.rasters import covered
from bocage.land.drainage import drainage_of, filled, rim_of
from bocage.land.relief.erosion import AREA_EXPONENT, LEAST_DROP, Erosion

RANDOM = np.random.default_rng(1)
HEIGHTS, RIM = RANDOM.random((14, 19)), rim_of((14, 19))
Y, X = np.indices(HEIGHTS.shape) + RANDOM.uniform(-0.4, 0.4, (2, 14, 19))


def test_filling_is_draining_a_flood():
    water = np.where(RIM, HEIGHTS, 9)
    for _ in range(HEIGHTS.size):
        water = np.maximum(HEIGHTS, ndimage.minimum_filter(water, 3))
    assert (filled(HEIGHTS, RIM) == water).all()


def test_each_cell_drains_down_its_steepest_side():
    found, areas = drainage_of(HEIGHTS, RIM, X, Y), np.zeros(HEIGHTS.size)
    for row, column in np.argwhere(~RIM):
        around = np.s_[row - 1 : row + 2, column - 1 : column + 2]
        apart = np.hypot(X[around] - X[row, column], Y[around] - Y[row, column]) + 1e-12
        down, across = divmod(((HEIGHTS[row, column] - HEIGHTS[around]) / apart).argmax(), 3)
        assert found.receivers[row * 19 + column] == (row + down - 1) * 19 + column + across - 1
    for cell in range(HEIGHTS.size):
        areas[cell] += 1
        while found.receivers[cell] != cell:
            areas[cell := found.receivers[cell]] += 1
    assert (found.areas == areas).all()


def test_erosion_settles_where_the_stream_power_law_says():
    erosion, heights = Erosion(RIM, X, Y), filled(np.where(RIM, 0, HEIGHTS), RIM, LEAST_DROP)
    for _ in range(200):
        heights = erosion.step(heights, np.full(RIM.shape, 0.5), 20, 0)
    receivers, lengths, _, areas = erosion.drainage(heights)
    slopes = (heights.ravel() - heights.ravel()[receivers]) / lengths
    assert (slopes * areas**AREA_EXPONENT)[~RIM.ravel()] == pytest.approx(0.5)


def test_a_polygon_covers_the_points_that_shapely_says():
    areas = shapely.buffer(shapely.points(RANDOM.uniform(-20, 20, (9, 2))), 9) - shapely.Point(1, 1).buffer(4)
    x, y = np.linspace(-15, 30, 61), np.linspace(25, -12, 47)
    assert (covered(areas, x, y) == shapely.contains_xy(shapely.union_all(areas), *np.meshgrid(x, y))).all()
