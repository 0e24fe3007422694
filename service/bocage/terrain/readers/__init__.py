"""The one way in for heightmaps and density maps. A file's format is told from its bytes, as a body has no name."""

import logging

from bocage.terrain.readers.ascii_grid import is_ascii_grid, read_ascii_grid
from bocage.terrain.readers.colours import samples_of
from bocage.terrain.readers.pictures import is_picture, read_picture
from bocage.terrain.readers.raw import RAW_TYPES, read_raw
from bocage.terrain.readers.samples import Samples, SizeCheck, Unreadable
from bocage.terrain.readers.tiff import is_tiff, read_tiff

for _decoder in ("imagecodecs", "tifffile"):  # They log remarks on sound files. A real fault is an exception.
    logging.getLogger(_decoder).setLevel(logging.CRITICAL)


def read_samples(file: bytes, check: SizeCheck, encoding: str | None = None, columns: int | None = None) -> Samples:
    """`check` is given the rows and columns that the file claims, before any are decoded."""
    if encoding in RAW_TYPES or not (is_picture(file) or is_tiff(file) or is_ascii_grid(file)):
        return read_raw(file, check, encoding, columns)
    if columns:
        raise Unreadable("It is for a raw file, and this file gives its own size.", "columns")
    if is_picture(file):
        return samples_of(read_picture(file, check), encoding)
    if is_tiff(file):
        return read_tiff(file, check, encoding)
    if encoding:
        raise Unreadable("The file is an ASCII grid, which holds its heights as numbers. Leave it out.", "encoding")
    return read_ascii_grid(file, check)
