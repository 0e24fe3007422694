"""TIFF, as a picture or as a GeoTIFF of heights."""

import math
from io import BytesIO
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from bocage.core.errors import BocageError
from bocage.terrain.readers.colours import samples_of
from bocage.terrain.readers.samples import Georeference, Samples, SizeCheck, Unreadable, floats_in, heights_in

_MOST_BANDS = 4
_GEOGRAPHIC, _PIXEL_IS_POINT = 2, 2
_METRES_A_UNIT = {9002: 0.3048, 9003: 1200 / 3937}
"""By EPSG code: the foot, and the US survey foot."""
_WEB_MERCATOR, _MERCATOR_RADIUS = (3857, 900913), 6_378_137


def is_tiff(file: bytes) -> bool:
    return file.startswith((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"))


def read_tiff(file: bytes, check: SizeCheck, encoding: str | None) -> Samples:
    try:
        with TiffFile(BytesIO(file)) as tiff:
            page = tiff.pages.first
            check(page.imagelength, page.imagewidth)
            if page.samplesperpixel * page.imagedepth > _MOST_BANDS:
                raise Unreadable(f"The TIFF has more than {_MOST_BANDS} bands. Save the band of heights by itself.")
            if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > len(file):
                raise Unreadable(f"The TIFF is cut off. It has {len(file):,} bytes.")
            return _placed(_samples(page, encoding), page)
    except (BocageError, Unreadable, MemoryError):
        raise
    except Exception:  # Each codec has errors of its own, and a damaged tag can be of any type.
        raise Unreadable(f"The TIFF is cut off or damaged. It has {len(file):,} bytes.") from None


def _samples(page: TiffPage, encoding: str | None) -> Samples:
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    pixels = planes[0] if len(planes) == 1 else np.moveaxis(planes[..., 0], 0, -1)
    no_data = float(page.tags["GDAL_NODATA"].value) if "GDAL_NODATA" in page.tags else None
    is_colour = page.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.PALETTE)
    if pixels.dtype in (np.uint8, np.uint16, np.bool_) and (is_colour or encoding or not _transform(page)):
        samples = samples_of(_colours(pixels if is_colour else pixels[..., :1], page), encoding)
        if no_data is not None:
            samples.values[(pixels[..., :3] == no_data).all(axis=2)] = np.nan
        return samples
    if encoding:
        raise Unreadable("The TIFF holds its heights as numbers, and not as colours. Leave it out.", "encoding")
    if pixels.dtype.kind == "f" and not _transform(page):
        return floats_in(pixels[..., 0], no_data)
    samples, (scale, offset) = heights_in(pixels[..., 0], no_data), _scale_and_offset(page)
    samples.values[:] = samples.values * scale + offset
    return samples._replace(step=samples.step * abs(scale))


def _colours(pixels: NDArray[Any], page: TiffPage) -> NDArray[Any]:
    if page.photometric == PHOTOMETRIC.PALETTE:
        return np.asarray((np.asarray(page.colormap).T >> 8).astype(np.uint8)[pixels[..., 0].astype(np.uint16)])
    if page.bitspersample not in (8, 16):
        pixels = (pixels * (65_535 / (2**page.bitspersample - 1))).round().astype(np.uint16)
    return ~pixels if page.photometric == PHOTOMETRIC.MINISWHITE else pixels


def _scale_and_offset(page: TiffPage) -> tuple[float, float]:
    """From the first band's numbers to metres."""
    items = ElementTree.fromstring(page.tags.valueof("GDAL_METADATA", "<none/>")).findall("Item[@sample='0']")
    found = {item.get("role"): item.text for item in items}
    unit = _METRES_A_UNIT.get((page.geotiff_tags or {}).get("VerticalUnitsGeoKey", 0), 1)
    return float(found.get("scale") or 1) * unit, float(found.get("offset") or 0) * unit


def _transform(page: TiffPage) -> tuple[float, float, float, float] | None:
    """The x and y of the first pixel's corner, and how they change with each column and each row."""
    if matrix := page.tags.valueof("ModelTransformationTag"):
        if matrix[1] or matrix[4]:
            raise Unreadable("The GeoTIFF's grid is rotated. Save it with north up, as `gdalwarp` does.")
        return matrix[3], matrix[7], matrix[0], matrix[5]
    if scale := page.tags.valueof("ModelPixelScaleTag"):
        column, row, _, x, y = page.tags.valueof("ModelTiepointTag", (0,) * 6)[:5]
        return x - column * scale[0], y + row * scale[1], scale[0], -scale[1]
    return None


def _placed(samples: Samples, page: TiffPage) -> Samples:
    if not (transform := _transform(page)):
        return samples
    (x, y, across, down), keys = transform, page.geotiff_tags or {}
    rows, columns = np.subtract(samples.values.shape, keys.get("GTRasterTypeGeoKey") == _PIXEL_IS_POINT).tolist()
    center = x + across * columns / 2, y + down * rows / 2
    unit = _METRES_A_UNIT.get(keys.get("ProjLinearUnitsGeoKey", 0), 1)
    if keys.get("ProjectedCSTypeGeoKey") in _WEB_MERCATOR:  # Its metres are true only on the equator.
        unit /= math.cosh(center[1] / _MERCATOR_RADIUS)
    in_degrees = keys.get("GTModelTypeGeoKey") == _GEOGRAPHIC
    georeference = Georeference.of((abs(across) * unit, abs(down) * unit), center, in_degrees=in_degrees)
    north_up = samples.values[:: -1 if down > 0 else 1, :: -1 if across < 0 else 1]
    return samples._replace(values=north_up, georeference=georeference)
