"""Terrain: from a PNG to a GLB, beside pydelatin's triangulation of the same heights."""

from collections.abc import Iterator

import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image
from pydelatin import Delatin

from benchmarks.harness import Row, at_most, duration, timed_in_turn
from bocage.formats.png import encode_image
from bocage.jobs.maps.terrain import respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.terrain import TerrainRequest

SIDE = 1024
MAX_HEIGHT = 1200


def to_glb() -> Iterator[Row]:
    real = Image.fromarray(get_sample_data("jacksboro_fault_dem.npz")["elevation"].astype(np.float32))
    levels = (np.asarray(real.resize((SIDE, SIDE), Image.Resampling.BICUBIC)) * (65535 / MAX_HEIGHT)).astype(np.uint16)
    for max_error in (1, 5, 20):
        yield _beside_pydelatin(levels, max_error)


def _beside_pydelatin(levels: np.ndarray, max_error: float) -> Row:
    png, heights = encode_image(Image.fromarray(levels)), (levels * (MAX_HEIGHT / 65535)).astype(np.float32)
    request = TerrainRequest(heightmap=png, max_height=MAX_HEIGHT, cell_size=30, max_error=max_error, format="glb")

    def triangulate() -> object:
        mesh = Delatin(heights, max_error=max_error)
        return mesh.vertices, mesh.triangles

    ours, theirs = timed_in_turn(lambda: respond(prepare(request)), triangulate, repeats=3)
    work = f"A 16-bit PNG of {SIDE:,} x {SIDE:,} to GLB, within {max_error} m"
    return Row(
        work, duration(ours.cpu), f"pydelatin alone: {duration(theirs.cpu)}", ours.cpu / theirs.cpu, at_most(1.5)
    )


BENCHMARKS = [to_glb]
