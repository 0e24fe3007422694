"""PNG, WebP and JPEG."""

import re
from collections.abc import Callable
from io import BytesIO
from typing import Any

import imagecodecs
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile

from bocage.terrain.readers.samples import SizeCheck, Unreadable

_SIGNATURE = re.compile(rb"(?P<PNG>\x89PNG)|(?P<WebP>RIFF....WEBP)|(?P<JPEG>\xff\xd8\xff[\xdb\xe0-\xef])", re.DOTALL)
_OPENERS: dict[str, Callable[[BytesIO], Image.Image]] = {
    "PNG": PngImageFile,
    "WebP": WebPImageFile,
    "JPEG": JpegImageFile,
}


def is_picture(file: bytes) -> bool:
    return bool(_SIGNATURE.match(file))


def read_picture(file: bytes, check: SizeCheck) -> NDArray[Any]:
    """(rows, columns) or (rows, columns, channels), of 8 or 16 bits."""
    kind = next(str(found.lastgroup) for found in _SIGNATURE.finditer(file))
    try:
        image = _OPENERS[kind](BytesIO(file))
        check(image.height, image.width)
        if kind != "PNG":
            return np.asarray(ImageOps.exif_transpose(image).convert("RGBA"))
        image.verify()
        # Pillow would drop 16-bit colour to 8 bits, and pad missing rows with black.
        return np.asarray(imagecodecs.png_decode(file))
    except (OSError, SyntaxError, ValueError, IndexError, imagecodecs.PngError):
        raise Unreadable(f"The {kind} is cut off or damaged. It has {len(file):,} bytes.") from None
