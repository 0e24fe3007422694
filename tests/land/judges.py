"""Judges land from its JSON answer alone. pyflwdir finds the drainage."""

import base64
import io

import numpy as np
import shapely
from PIL import Image
from scipy.interpolate import RegularGridInterpolator


def exported(answer):
    """The heights, and the x and y of their columns and rows."""
    terrain = answer["terrain"]
    levels = np.asarray(Image.open(io.BytesIO(base64.b64decode(terrain["heightmap"])))) / 65535
    heights = terrain["min_height"] + levels * (terrain["max_height"] - terrain["min_height"])
    y, x = ((np.arange(count) - (count - 1) / 2) * terrain["cell_size"] for count in heights.shape)
    return heights, x, -y


def pit_share_and_concavity(heights, cell, is_land):
    import pyflwdir

    ground = np.where(is_land, heights, -9999.0)
    full, directions = pyflwdir.dem.fill_depressions(ground)
    flow = pyflwdir.from_array(directions, ftype="d8")
    areas, receivers = flow.upstream_area("cell").ravel(), flow.idxs_ds
    cells = np.flatnonzero(is_land.ravel() & (areas >= 50) & (receivers != np.arange(areas.size)))
    apart = np.hypot(*np.subtract(np.divmod(cells, heights.shape[1]), np.divmod(receivers[cells], heights.shape[1])))
    gradients = (heights.ravel()[cells] - heights.ravel()[receivers[cells]]) / (apart * cell)
    slope = np.polyfit(np.log(areas[cells][gradients > 0]), np.log(gradients[gradients > 0]), 1)[0]
    return ((full - ground > 1e-4) & is_land).sum() / is_land.sum(), -slope


def dry_land(answer):
    heights, x, y = exported(answer)
    lakes = shapely.union_all([shapely.geometry.shape(lake["polygon"]) for lake in answer["lakes"]])
    return (heights >= 0) & ~shapely.contains_xy(lakes, *np.meshgrid(x, y))


def check_water(answer):
    heights, x, y = exported(answer)
    ground = RegularGridInterpolator((y, x), heights, bounds_error=False, fill_value=None)
    cell, step = x[1] - x[0], np.ptp(heights) / 60_000
    polygons = [shapely.geometry.shape(polygon) for polygon in answer["water"]]
    assert all(polygon.is_valid for polygon in polygons)
    water, rivers = shapely.union_all(polygons), {river["id"]: river for river in answer["rivers"]}
    lakes = {lake["id"]: (shapely.geometry.shape(lake["polygon"]), lake["level"]) for lake in answer["lakes"]}
    for river in answer["rivers"]:
        points, into = np.array(river["points"]), river["into"]
        bed, mouth = ground(points[:, 1::-1]), shapely.Point(points[-1, :2])
        assert np.diff(points[:, 2]).max() <= 0
        assert np.diff(bed).max() < 1e-6, river["id"]
        assert np.abs(points[:, 2] - bed).max() < 1 + cell / 20, river["id"]
        assert np.diff(river["widths"]).min() >= 0
        assert shapely.dwithin(water, shapely.points(points[:, :2]), 0.01).all()
        if into == "edge":
            assert min(x[-1] - abs(mouth.x), y[0] - abs(mouth.y)) < 0.01
        elif into == "sea":
            assert bed[-1] < 0.1 + cell / 50
        elif into in lakes:
            assert lakes[into][0].distance(mouth) < 0.02
        else:
            assert list(rivers).index(into) < list(rivers).index(river["id"])
            assert shapely.LineString(rivers[into]["points"]).distance(mouth) < 0.01
    for polygon, level in lakes.values():
        inside = heights[shapely.contains_xy(polygon.buffer(-cell / 10), *np.meshgrid(x, y))]
        assert inside.max() <= level + step
        around = heights[shapely.contains_xy(polygon.buffer(2 * cell) - polygon.buffer(cell / 10), *np.meshgrid(x, y))]
        assert around.min() <= level + 2 * step, "it spills"
