"""PNG files written without Pillow, which cannot write most kinds, and a real elevation model."""

import struct
import zlib

import numpy as np
from matplotlib.cbook import get_sample_data

from bocage import Limits, TerrainRequest
from bocage.jobs.maps.heightmaps import heightmap_of, samples_in
from bocage.jobs.maps.terrain import meshed

PASSES = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
JACKSBORO = {"min_height": 0, "max_height": 65535, "cell_size": 30}
"""The fields with which each of its 16-bit levels is a metre."""


def jacksboro():
    return get_sample_data("jacksboro_fault_dem.npz")["elevation"]


def heightmap(file, **fields):
    request = TerrainRequest(heightmap=file, **fields)
    return heightmap_of(samples_in(file, request, Limits(), "heightmap"), request)


def packed(metres, encoding):
    """The red, green and blue of a map tile."""
    numbers = np.round((metres + 10_000) * 10 if encoding == "terrain-rgb" else (metres + 32_768) * 256).astype(int)
    return np.dstack([numbers >> 16, numbers >> 8 & 255, numbers & 255]).astype(np.uint8)


def ground_of(request):
    return meshed(request, Limits())[0]


def chunk(kind, content=b""):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def assembled(width, height, rows, depth=8, colour_type=0, interlaced=False, palette=None):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced))
    colours = b"" if palette is None else chunk(b"PLTE", np.asarray(palette, np.uint8).tobytes())
    return b"\x89PNG\r\n\x1a\n" + header + colours + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND")


def png_of(samples, depth=16, colour_type=0, interlaced=False, palette=None):
    """From (rows, columns), or (rows, columns, channels)."""
    samples = np.asarray(samples)

    def bytes_of(row):
        if depth == 16:
            return row.astype(">u2").tobytes()
        return np.packbits(np.unpackbits(row.astype(np.uint8).reshape(-1, 1), axis=1)[:, -depth:]).tobytes()

    images = [samples[top::down, left::across] for left, top, across, down in PASSES] if interlaced else [samples]
    rows = b"".join(b"\0" + bytes_of(row) for image in images if image.size for row in image)
    return assembled(samples.shape[1], samples.shape[0], rows, depth, colour_type, interlaced, palette)
