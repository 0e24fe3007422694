"""From a picture's colours to heights: by their brightness, or as map tiles pack metres into three bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.vectors import Floats
from bocage.terrain.readers.samples import Samples, Unreadable

_LUMA_THOUSANDTHS = (299, 587, 114)
_PACKINGS = {"terrain-rgb": (10, 100_000), "terrarium": (256, 32_768 * 256)}
"""Steps a metre, and the number that stands for sea level."""
_DEEPEST, _HIGHEST = -12_000, 10_000
_ROUGHER = 8


def samples_of(pixels: NDArray[Any], encoding: str | None) -> Samples:
    """`pixels` are unsigned: grey or colour, with or without alpha."""
    pixels = np.atleast_3d(pixels)
    if encoding in _PACKINGS:
        return _unpacked(pixels, encoding)
    if not encoding and (packing := _packing_of(pixels)):
        message = f"The picture looks like a map tile, with heights packed into its colours. Give `{packing}`"
        raise Unreadable(f"{message} to unpack them, or `luma` to read its brightness.", "encoding")
    if not encoding and _is_split(pixels):
        pixels = np.dstack([_weighed(pixels, (256, 1, 0)).astype(np.uint16), pixels[..., 3:]])
    white = np.iinfo(pixels.dtype).max
    is_eight_bit = white == 65_535 and not (pixels[:: len(pixels) // 64 + 1, :, 0] % 257).any()
    values = pixels[..., 0] / white if pixels.shape[2] < 3 else _weighed(pixels, _LUMA_THOUSANDTHS) / (1000 * white)
    if pixels.shape[2] in (2, 4) and len(hidden := values[pixels[..., -1] == 0]) and not np.ptp(hidden):
        values[pixels[..., -1] == 0] = np.nan  # If there are heights under it, the alpha is only a mask.
    return Samples(values, 1 / (255 if is_eight_bit else white), in_metres=False)


def _weighed(pixels: NDArray[Any], weights: tuple[int, int, int]) -> NDArray[np.int64]:
    """In whole numbers, so that a grey pixel gives the same height in every kind of file."""
    total = np.zeros(pixels.shape[:2], np.int64)
    for channel, weight in enumerate(weights):
        total += pixels[..., channel] * np.int32(weight)
    return total


def _unpacked(pixels: NDArray[Any], packing: str) -> Samples:
    if not _has_colour(pixels):
        raise Unreadable(f"`{packing}` is for a picture in 8-bit colour, and this is not one.", "encoding")
    steps, sea_level = _PACKINGS[packing]
    numbers = _weighed(pixels, (65_536, 256, 1))
    heights = (numbers - sea_level) / steps
    heights[(numbers == 0) | (pixels[..., 3:] == 0).any(axis=2)] = np.nan
    is_wild = (heights < _DEEPEST) | (heights > _HIGHEST)
    if is_wild.mean() > 0.01:
        other = _packing_of(pixels) or "luma"
        raise Unreadable(f"As `{packing}`, a pixel is {heights[is_wild][0]:,.0f} m high. Try `{other}`.", "encoding")
    heights[is_wild] = np.nan
    return Samples(heights, 1 / steps, in_metres=True)


def _has_colour(pixels: NDArray[Any]) -> bool:
    return pixels.dtype == np.uint8 and pixels.shape[2] >= 3 and bool((pixels[..., :2] != pixels[..., 1:3]).any())


def _is_split(pixels: NDArray[Any]) -> bool:
    """Whether red and green are the bytes of a 16-bit grey. Where red steps, green wraps round, as no tint does."""
    if not _has_colour(pixels) or pixels[..., 2].any():
        return False
    red, green = _steps(pixels[..., 0]), _steps(pixels[..., 1])
    return bool(red.any() and green[red > 0].mean() > max(64, 2 * red[red > 0].mean()))


def _packing_of(pixels: NDArray[Any]) -> str | None:
    """Packed, red hardly changes and has one of a few values, while the lesser bytes run through theirs."""
    if not _has_colour(pixels):
        return None
    is_data = pixels[..., :3].any(axis=2) & (pixels[..., 3:] > 0).all(axis=2)
    reds = pixels[..., 0][is_data]
    if not len(reds):
        return None
    red, green, blue = (roughness(np.where(is_data, pixels[..., each], reds[0])) for each in range(3))
    if reds.max() <= 2 and (reds.any() or (green and blue > _ROUGHER * green)):
        return "terrain-rgb"
    is_on_earth = reds.min() >= 85 and reds.max() <= 163
    is_lowland = reds.min() >= 127 and reds.max() <= 128
    return "terrarium" if is_lowland or (is_on_earth and green > _ROUGHER * red) else None


def roughness(numbers: NDArray[Any]) -> float:
    return float(steps.mean()) if len(steps := _steps(numbers)) else 0


def _steps(numbers: NDArray[Any]) -> Floats:
    """The differences between neighbours, on some lines each way across a grid."""
    lines = (grid[:: len(grid) // 64 + 1].astype(float) for grid in (numbers, numbers.T))
    return np.concatenate([np.abs(np.diff(each)).ravel() for each in lines])
