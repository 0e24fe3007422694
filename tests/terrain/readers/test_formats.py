"""Heightmaps as map tiles, engines and surveys save them give their own heights and cells."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
import tifffile
from matplotlib import colormaps
from PIL import Image
from typer.testing import CliRunner

from bocage import InvalidField, TerrainRequest, mesh_terrain
from bocage.cli import app
from tests.support.heightmaps import heightmap, jacksboro, packed, png_of

FILES = Path(__file__).with_name("files")
REAL = jacksboro()[100:133, 100:133].astype(float)
ASC = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -1\n1.5 2 3\n4 5 6\n"


def tiff(numbers, scale=None, corner=(500_000, 4_000_000), keys=None, tags=(), **options):
    file, keys = io.BytesIO(), keys or {1024: 1}
    if scale:
        directory = [1, 1, 0, len(keys), *(part for key, value in keys.items() for part in (key, 0, 1, value))]
        tags = [*tags, (33550, "d", 3, (*scale, 0)), (33922, "d", 6, (0, 0, 0, *corner, 0))]
        tags.append((34735, "H", len(directory), directory))
    tifffile.imwrite(file, numbers, extratags=tags, **options)
    return file.getvalue()


def saved(pixels, format, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, format, **options)
    return file.getvalue()


def test_a_mapbox_tile_has_its_heights_and_is_never_read_as_brightness_unasked(client):
    tile = (FILES / "terrain-rgb.png").read_bytes()
    answer = client.post("/v1/terrain?encoding=terrain-rgb&max_error=0", content=tile).json()
    assert sorted({z for _, _, z in answer["vertices"]}) == [*range(460, 531, 10)]
    assert [warning["code"] for warning in answer["warnings"]] == ["no-cell-size"]
    assert client.post("/v1/terrain", content=tile).json()["errors"][0]["field"] == "encoding"
    assert client.post("/v1/terrain?encoding=luma", content=tile).is_success


@pytest.mark.parametrize("encoding", ["terrain-rgb", "terrarium"])
@pytest.mark.parametrize("metres", [REAL, REAL / 64, REAL * 8, REAL - 6000, 0 * REAL])
def test_a_packed_tile_is_noticed_at_any_altitude_and_in_any_file(encoding, metres):
    pixels = packed(metres, encoding)
    for file in (png_of(pixels, 8, 2), saved(pixels, "WEBP", lossless=True), tiff(pixels)):
        assert heightmap(file, encoding=encoding).heights == pytest.approx(metres, abs=0.051)
        with pytest.raises(InvalidField, match=f"`encoding`.*`{encoding}`"):
            heightmap(file)
    with pytest.raises(InvalidField, match=f"Try `{encoding}`"):
        heightmap(file, encoding=({"terrain-rgb", "terrarium"} - {encoding}).pop())


@pytest.mark.parametrize("colours", ["terrain", "viridis", "gist_earth", "Greens", "copper", "gray", "autumn"])
def test_a_picture_that_is_only_coloured_is_read_by_its_brightness(colours):
    pixels = colormaps[colours]((REAL - REAL.min()) / np.ptp(REAL), bytes=True)
    assert heightmap(png_of(pixels, 8, 6)).span == (0, 100)


@pytest.mark.parametrize("top", [3000, 65_535])
def test_sixteen_bits_in_red_and_green_are_read_whole_and_a_ramp_of_those_colours_is_not(top):
    levels = ((REAL - REAL.min()) / np.ptp(REAL) * top).astype(int)
    file = png_of(np.dstack([levels >> 8, levels & 255, 0 * levels]), 8, 2)
    assert heightmap(file, max_height=65_535).heights == pytest.approx(levels)
    assert heightmap(file, encoding="luma").step == pytest.approx(100 / 255)
    ramp = np.dstack([levels * 510 // top, 510 - levels * 510 // top, 0 * levels]).clip(0, 255)
    assert heightmap(png_of(ramp, 8, 2)).step == pytest.approx(100 / 255)


def test_an_engines_raw_file_is_read_in_either_byte_order_and_any_depth():
    slope = heightmap((FILES / "slope.r16").read_bytes(), max_height=65_535)
    assert slope.heights.ravel() == pytest.approx(range(0, 64_001, 8000))
    levels = (REAL * 50).astype(int)
    for file in (levels.astype("<u2"), levels.astype(">u2"), (levels / 65_535).astype("<f4")):
        assert heightmap(file.tobytes(), max_height=65_535).heights == pytest.approx(levels, abs=0.01)
    assert heightmap((levels >> 8).astype("u1").tobytes(), max_height=255).heights == pytest.approx(levels >> 8)
    oblong = heightmap(levels[:5].astype("<u2").tobytes(), columns=33, max_height=65_535)
    assert oblong.heights == pytest.approx(levels[:5])


@pytest.mark.parametrize(("rows", "columns"), [(32, 128), (128, 32), (40, 90), (90, 40)])
def test_an_oblong_raw_file_of_the_size_of_a_square_is_asked_for_its_columns(rows, columns):
    file = (jacksboro()[:rows, :columns] * 50).astype("<u2").tobytes()
    with pytest.raises(InvalidField, match=f"`columns`.*rows of {columns}"):
        heightmap(file)
    assert heightmap(file, columns=columns).heights.shape == (rows, columns)


def test_a_square_raw_file_is_not_taken_for_an_oblong():
    y, x = np.mgrid[:64, :64]
    noise = np.random.default_rng(1).integers(100, size=(64, 64))
    for levels in (jacksboro()[:64, :64], y * 900, x * 900, y * 900 + noise, y * 90 + (x > 31) * 9000, noise, 0 * x):
        assert heightmap(levels.astype("<u2").tobytes()).heights.shape == (64, 64)


def test_an_srtm_tile_has_its_metres_its_cells_and_no_pit():
    metres = np.add.outer(np.arange(1201), np.arange(1201)) - 50
    tile = metres.astype(">i2")
    tile[500:520, 600:640] = -32_768
    read = heightmap(tile.tobytes(), latitude=60)
    assert np.abs(read.heights - metres).max() < 1
    assert read.cell == pytest.approx((46.33, 92.66), abs=0.01)


def test_the_command_reads_an_srtm_tiles_name(tmp_path):
    (tmp_path / "S61W070.hgt").write_bytes(np.full((3, 3), -7, ">i2").tobytes())
    ran = CliRunner().invoke(app, ["terrain", str(tmp_path / "S61W070.hgt")])
    corner = np.max(json.loads(ran.stdout)["vertices"], axis=0)
    assert corner == pytest.approx([55_597.5 * np.cos(np.radians(60.5)), 55_597.5, -7], abs=0.1)


@pytest.mark.parametrize(
    "file",
    [
        ASC.encode(),
        ASC.upper().replace("\n", " \r\n").replace(".", ",").encode("utf-8-sig"),
        ASC.replace(" ", "\t").replace("corner", "center").replace("3\n4", "3 4").encode("utf-16"),
    ],
)
def test_an_ascii_grid_is_read_however_it_was_saved(client, file):
    for body in ({"content": file}, {"files": {"heightmap": file}}):
        vertices = client.post("/v1/terrain?max_error=0", **body).json()["vertices"]
        assert (vertices[0], vertices[-1]) == ([-2.5, 1.25, 1.5], [2.5, -1.25, 6])


@pytest.mark.parametrize("type", ["i2", "u2", "i4", "f4", "f8"])
@pytest.mark.parametrize(
    "options", [{}, {"compression": "lzw", "predictor": True, "tile": (16, 16)}, {"byteorder": ">", "bigtiff": True}]
)
def test_a_geotiff_has_its_own_heights_and_cells(type, options):
    read = heightmap(tiff(REAL.astype(type), (30, 20), **options))
    assert (read.heights.tolist(), read.cell) == (REAL.tolist(), (30, 20))


def test_a_geotiff_is_brought_to_metres_with_north_up():
    numbers = REAL.astype("f4")
    in_degrees = heightmap(tiff(numbers, (1 / 3600, 1 / 3600), (7, 60), {1024: 2}))
    in_feet = heightmap(tiff(numbers, (10, 10), keys={1024: 1, 3076: 9002, 4099: 9002}))
    mercator = heightmap(tiff(numbers, (10, 10), (0, 8_399_738), {1024: 1, 3072: 3857}))
    scale = '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>'
    assert [*in_degrees.cell, *in_feet.cell, *mercator.cell] == pytest.approx(
        [15.44, 30.89, 3.05, 3.05, 5, 5], abs=0.01
    )
    assert in_feet.heights == pytest.approx(REAL * 0.3048)
    assert heightmap(tiff(numbers, (1, 1), tags=[(42112, "s", 0, scale)])).heights == pytest.approx(REAL / 10)
    assert heightmap(tiff(numbers, (1, -1))).heights.tolist() == REAL[::-1].tolist()


def test_a_tiff_with_no_place_is_a_picture():
    levels = (REAL * 50).astype("u2")
    colour = np.dstack([levels] * 3)
    for file in (saved(levels, "TIFF", compression="tiff_lzw"), tiff(colour), tiff(levels / 65_535)):
        assert heightmap(file, max_height=65_535).heights == pytest.approx(levels)


def test_a_hole_is_filled_from_the_ground_around_it():
    plane = np.add.outer(np.arange(40.0), 2 * np.arange(50.0)) + 700
    is_hole = np.hypot(*np.mgrid[-20:20, -25:25]) < 9
    marked = [np.where(is_hole, mark, plane).astype("f4") for mark in (np.nan, -3.4e38, -9999, 0)]
    files = [tiff(each, (1, 1)) for each in marked[:3]] + [tiff(marked[3], (1, 1), tags=[(42113, "s", 0, "0")])]
    files.append(f"ncols 50\nnrows 40\nnodata_value 0\n{' '.join(map(str, marked[3].ravel()))}".encode())
    for file in files:
        assert np.abs(heightmap(file).heights - plane).max() < 0.5
    clear = png_of(np.dstack([packed(plane * ~is_hole, "terrarium"), ~is_hole * 255]), 8, 6)
    assert np.abs(heightmap(clear, encoding="terrarium").heights - plane).max() < 0.5


@pytest.mark.parametrize(
    ("file", "fields", "cause"),
    [
        (ASC[:-3], {}, "5 heights, and its header says 3 x 2"),
        (ASC.replace("5 6", "5 x"), {}, "Line 8 .* `x`"),
        (ASC.replace("nrows 2\n", ""), {}, "needs `nrows`"),
        (ASC, {"max_height": 500}, "`max_height`: The file has heights of its own, from 1.5 to 6 m"),
        (ASC, {"encoding": "terrarium"}, "`encoding`"),
        (ASC, {"latitude": 50}, "`latitude`"),
        (ASC, {"columns": 3}, "`columns`"),
        ("ncols 1\nnrows 1\n-9999", {}, "no data"),
        ("This is eighteen b", {}, "not a PNG, TIFF"),
        (bytes(30), {}, "`columns`"),
        (bytes(30), {"columns": 4, "encoding": "r16"}, "rows of 4"),
        (png_of([[1, 2]]), {"encoding": "terrain-rgb"}, "8-bit colour"),
        (tiff(REAL, (1, 1))[:-9], {}, "TIFF is cut off"),
        (b"II*\0\xff\xff\xff\xff", {}, "TIFF is cut off or damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_or_a_field_that_it_cannot_honour_is_refused_with_its_cause(file, fields, cause):
    with pytest.raises(InvalidField, match=cause):
        mesh_terrain(TerrainRequest(heightmap=file.encode() if isinstance(file, str) else file, **fields))
