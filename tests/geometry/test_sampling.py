"""Reading a grid between its pixels. scipy is the judge."""

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from bocage.geometry.sampling import bilinear


def test_a_grid_is_bilinear_within_its_bounds_and_level_beyond_them():
    random = np.random.default_rng(1)
    grid, (x, y) = random.random((4, 7)), random.uniform(-20, 40, (2, 200))
    judge = RegularGridInterpolator((np.linspace(25, 5, 4), np.linspace(-10, 30, 7)), grid)
    assert bilinear(grid, (-10, 5, 30, 25), x, y) == pytest.approx(judge((y.clip(5, 25), x.clip(-10, 30))))
