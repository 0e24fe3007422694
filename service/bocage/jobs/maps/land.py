"""`land`: from the request to a `LandSpec`, and from the land to each format."""

from base64 import b64encode
from typing import cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bocage.core.context import Context
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.streams import Randomness
from bocage.core.version import ENGINE
from bocage.formats.glb import encode_glb
from bocage.formats.png import encode_image, encode_png
from bocage.jobs.maps.heightmaps import pixels_in
from bocage.jobs.maps.terrain import meshing_context
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.common import SeededRequest
from bocage.jobs.schemas.land import Land, LandAnswer, LandFields, LandRequest, LandTerrain
from bocage.land.generate import WHITE, LandSpec, generate
from bocage.land.landscape import Landscape
from bocage.land.measures import measure
from bocage.land.output.model import model_of
from bocage.land.output.picture import picture_of
from bocage.land.output.records import parts_of, water_features
from bocage.land.relief.outlines import SHAPES, SKETCH_SEA_LEVEL, Shape, sketched
from bocage.terrain import generate as terrain
from bocage.terrain.heightmap import Heightmap
from bocage.terrain.readers.colours import samples_of
from bocage.terrain.readers.pictures import is_picture

_USUAL = LandSpec()
_SKETCH_SIDE = 256
_FAINTEST = 0.03
"""A JPEG of one colour differs by less."""
_LEAST_LAND, _BLUER = 0.005, 30


def generate_land(request: LandRequest, *, limits: Limits | None = None) -> LandAnswer:
    """The answer that `POST /v1/land` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = prepare(request, limits=limits)
    return _answer(generate(spec_of(request, prepared.limits), prepared.context()), prepared.seed)


def export_land(request: LandRequest, *, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/land` gives, in the request's `format`. Give a `seed` to get the same land again."""
    return respond(prepare(request, limits=limits)).body


def respond(prepared: PreparedRequest[LandRequest]) -> Encoded:
    request = prepared.request
    land = generate(spec_of(request, prepared.limits), prepared.context())
    match request.format:
        case "json":
            return Encoded(to_json(_answer(land, prepared.seed)))
        case "png":
            return Encoded(encode_png(picture_of(land)))
        case "geojson":
            return Encoded(to_json({"type": "FeatureCollection", "features": [*water_features(land, request.lonlat)]}))
        case "glb":
            with meshing_context(prepared.limits, "glb") as context:
                mesh = terrain.generate(terrain.TerrainSpec(land.ground, mesh_error(land.ground)), context)
            return Encoded(encode_glb(model_of(land, mesh)))
    return heights_file(land.ground, request.format)


def warm_up() -> None:
    generate_land(LandRequest(seed=0, size=[800, 100], shape="hills", rivers=8))


def spec_of(fields: LandFields, limits: Limits, within: str = "", usual: LandSpec = _USUAL) -> LandSpec:
    """`within` is what stands before the fields' names in the request. What they leave out is `usual`."""
    shape = SHAPES[fields.shape] if fields.shape else usual.shape
    if fields.sketch is not None:
        shape = _sketched(fields.sketch, limits, f"{within}sketch")
    size = (fields.size[0], fields.size[1]) if fields.size else usual.size
    rivers = usual.rivers if fields.rivers is None else fields.rivers
    return LandSpec(size, shape, fields.cell_size or usual.cell_size, fields.relief or usual.relief, rivers, within)


def context_of(land: Land, prepared: PreparedRequest[SeededRequest]) -> Context:
    """It gives what `/v1/land` gives for the land's own seed and key, or else for the request's."""
    seed, key = (prepared.seed, prepared.request.key) if land.seed is None else (land.seed, "")
    return prepared.context()._replace(randomness=Randomness(seed, key if land.key is None else land.key))


def mesh_error(ground: Heightmap) -> float:
    """Close enough for a road's grade to be the same on the mesh as on the heights."""
    return max(ground.bounds[2:]) / 12_000


def heights_file(ground: Heightmap, format: str) -> Encoded:
    """As `heightmap` or `r16`. The headers say what the file cannot."""
    low, high = cast(tuple[float, float], ground.span)
    steps = _steps(ground)
    headers = {"X-Min-Height": low, "X-Max-Height": high, "X-Cell-Size": ground.cell[0], "X-Columns": steps.shape[1]}
    body = steps.astype("<u2").tobytes() if format == "r16" else encode_image(Image.fromarray(steps))
    return Encoded(body, {name: str(value) for name, value in headers.items()})


def _steps(ground: Heightmap) -> NDArray[np.uint16]:
    low, high = cast(tuple[float, float], ground.span)
    return np.asarray(((ground.heights - low) * (WHITE / (high - low))).round().clip(0, WHITE), np.uint16)


def _answer(land: Landscape, seed: int) -> LandAnswer:
    low, high = cast(tuple[float, float], land.ground.span)
    picture = b64encode(heights_file(land.ground, "heightmap").body).decode()
    ground = LandTerrain(heightmap=picture, min_height=low, max_height=high, cell_size=land.ground.cell[0])
    return LandAnswer(terrain=ground, **parts_of(land), metrics=measure(land), seed=seed, engine=ENGINE, warnings=[])


def _sketched(file: bytes, limits: Limits, field: str) -> Shape:
    if not is_picture(file):
        raise InvalidField.named(field, "It must be a PNG, WebP or JPEG picture.")
    pixels = pixels_in(file, limits, field)
    values = np.nan_to_num(samples_of(pixels, "luma").values)  # Clear is sea.
    if pixels.shape[2] >= 3:
        red, green, blue = np.moveaxis(pixels[..., :3] >> 8 * (pixels.itemsize - 1), 2, 0).astype(np.int16)
        values[(blue > red + _BLUER) & (blue >= green)] = 0
    if np.ptp(values) < _FAINTEST:
        raise InvalidField.named(field, "It is all one colour. Paint the sea dark or blue, and high ground bright.")
    if (values > SKETCH_SEA_LEVEL + _FAINTEST).mean() < _LEAST_LAND:
        message = f"It is all sea, or nearly. Paint the land brighter than {SKETCH_SEA_LEVEL:.0%} of white."
        raise InvalidField.named(field, message)
    small = Image.fromarray(values.astype(np.float32)).resize((_SKETCH_SIDE,) * 2, Image.Resampling.BILINEAR)
    return sketched(np.asarray(small, float))
