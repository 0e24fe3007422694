"""Every kind of PNG is read at its full depth, and a bad one is refused with its cause."""

import io

import numpy as np
import pytest
from PIL import Image

from bocage import BocageError, InvalidField, LimitExceeded
from bocage.terrain.heightmap import Heightmap
from tests.support.heightmaps import assembled, chunk, heightmap, png_of

KINDS = [(0, depth) for depth in (1, 2, 4, 8, 16)] + [(kind, depth) for kind in (2, 4, 6) for depth in (8, 16)]
GOOD = png_of(np.arange(600).reshape(20, 30) * 100)


def read(png):
    return heightmap(png, max_height=1).heights


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("colour_type", "depth"), KINDS)
def test_a_grey_is_the_same_height_in_every_kind_of_png(colour_type, depth, interlaced):
    random = np.random.default_rng(depth)
    for shape in [(2, 2), (2, 9), (9, 2), (13, 11)]:
        grey, alpha = random.integers(2**depth, size=(2, *shape))
        alpha |= 1  # A pixel that is fully transparent is a hole.
        channels = {0: [grey], 2: [grey] * 3, 4: [grey, alpha], 6: [grey, grey, grey, alpha]}[colour_type]
        png = png_of(np.stack(channels, axis=-1), depth, colour_type, interlaced)
        assert np.array_equal(read(png), grey / (2**depth - 1))


@pytest.mark.parametrize(("colour_type", "depth"), [(4, 8), (4, 16), (6, 8)])
def test_a_transparent_patch_is_a_hole_unless_it_has_heights_under_it(colour_type, depth):
    white, (y, x) = 2**depth - 1, np.mgrid[:30, :30]
    plane, is_opaque = (100 + x + 2 * y) * (white // 255), np.hypot(x - 15, y - 15) > 5
    for grey, error in ((plane * is_opaque, 0.003), (np.where(is_opaque, plane, white), 0.003), (plane, 0)):
        pixels = np.dstack([*[grey] * (colour_type - 3), is_opaque * white])
        assert np.abs(read(png_of(pixels, depth, colour_type)) - plane / white).max() <= error


@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_a_palette_is_read_by_its_colours_and_not_its_indices(depth):
    palette = [(255, 255, 255), (51, 51, 51)]
    assert read(png_of([[0, 1, 1]], depth, 3, palette=palette)).tolist() == [[1, 0.2, 0.2]] * 2


def test_colour_is_read_as_pillow_turns_it_grey():
    image, file = Image.fromarray(np.random.default_rng(1).integers(256, size=(40, 30, 3), dtype="u1")), io.BytesIO()
    image.save(file, "PNG")
    assert np.abs(read(file.getvalue()) * 255 - image.convert("L")).max() < 0.51


def test_a_heightmap_is_bilinear_between_its_pixels_and_level_beyond_them():
    corner = Heightmap(np.array([[1.0, 0], [0, 0]]), (10, 10), (100, 0))
    assert corner.at(np.array([(95, 5), (100, 0), (0, 99), (105, 5)])).tolist() == [1, 0.25, 1, 0]


@pytest.mark.parametrize(
    ("png", "cause"),
    [
        (b"", "not a PNG"),
        (b"\xff\xd8\xff\xe0JFIF", "JPEG is cut off"),
        (GOOD[:200], "cut off"),
        (GOOD[:99] + b"?" + GOOD[100:], "damaged"),
        (assembled(4, 4, bytes(10)), "cut off"),
        (assembled(4000, 4000, bytes(10)), "cut off"),
        (assembled(0, 4, b""), "damaged"),
        (assembled(1, 1, b"\0\0", depth=3), "damaged"),
        (assembled(1, 1, b"\x09\0"), "damaged"),
        (png_of([[0]], 8, 3), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_png_is_refused_with_its_cause(png, cause):
    with pytest.raises(InvalidField, match=f"`heightmap`.*{cause}"):
        read(png)


def test_a_small_png_that_claims_a_huge_size_meets_the_limit():
    with pytest.raises(LimitExceeded, match=r"2,000,000,000 x 60,000 pixels.*BOCAGE_MAX_PIXELS"):
        read(assembled(2_000_000_000, 60_000, bytes(10)))


def test_no_cut_and_no_changed_byte_goes_unnoticed():
    for place in range(4, len(GOOD) - len(chunk(b"IEND"))):
        for png in (GOOD[:place], GOOD[:place] + bytes([GOOD[place] ^ 0x41]) + GOOD[place + 1 :]):
            with pytest.raises(BocageError):
                read(png)
