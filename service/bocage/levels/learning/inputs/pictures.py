"""Small pictures in which each pixel is a tile."""

import io
import re
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits

_FORMATS = ("PNG", "GIF", "BMP", "WEBP", "JPEG", "TIFF")
_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.DOTALL)
_MOST_COLOURS = 64
_NO_PHOTOGRAPHS = "Each pixel is read as a tile, so a photograph or a screenshot cannot be learnt. Send the map itself."


def is_picture(file: bytes) -> bool:
    return bool(_SIGNATURE.match(file))


def opened(file: bytes, most_pixels: int, field: str, advice: str = "") -> Image.Image:
    """In RGBA."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(file), formats=_FORMATS) as image:
            if image.width * image.height > most_pixels:
                size = f"It is {image.width:,} x {image.height:,}, and may have {most_pixels:,} pixels."
                raise InvalidField.named(field, f"{size} {advice}")
            return image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        raise InvalidField.named(field, "It is not a picture that can be read, or it is damaged.") from None


def colours_in(file: bytes, limits: Limits, field: str) -> NDArray[np.uint32]:
    """Each pixel as 0xRRGGBBAA. All that are wholly clear are one colour."""
    colours = np.asarray(opened(file, limits.max_cells, field, _NO_PHOTOGRAPHS)).view(">u4")[..., 0]
    colours = np.where(colours & 0xFF, colours, 0).astype(np.uint32)
    if (count := len(np.unique(colours))) > _MOST_COLOURS:
        raise InvalidField.named(field, f"It has {count:,} colours, and may have {_MOST_COLOURS}. {_NO_PHOTOGRAPHS}")
    return colours


def name_of(colour: int) -> str:
    return f"#{colour:08x}".removesuffix("ff")
