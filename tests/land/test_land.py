import io
import json

import numpy as np
import pytest
import shapely
from imagecodecs import png_encode
from PIL import ExifTags, Image, ImageDraw
from scipy import ndimage

import bocage
from bocage.jobs.schemas.common import validated
from tests.land.judges import check_water, dry_land, exported, pit_share_and_concavity
from tests.support.heightmaps import jacksboro

SHAPES = ["island", "archipelago", "coast", "valley", "hills", "mountains"]


def land(**fields):
    return bocage.generate_land(validated(bocage.LandRequest, {"seed": 1} | fields))


def export(**fields):
    return bocage.export_land(bocage.LandRequest(**{"seed": 1, "size": [3000, 1000]} | fields))


def png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.sweeps
@pytest.mark.parametrize("shape", SHAPES)
def test_land_drains_and_curves_as_the_earths_does(shape):
    for seed in range(10):
        answer = land(shape=shape, seed=seed)
        heights, cell = exported(answer)[0], answer["terrain"]["cell_size"]
        pits, concavity = pit_share_and_concavity(heights, cell, dry_land(answer))
        assert pits < 0.05 and 0.3 < concavity < 0.6, (seed, pits, concavity)
        assert answer["metrics"]["pit_share"] == pytest.approx(pits, abs=0.005)
        assert answer["metrics"]["concavity"] == pytest.approx(concavity, abs=0.06)
        assert answer["rivers"]
        check_water(answer)


@pytest.mark.sweeps
def test_the_judge_finds_real_land_near_its_known_measures():
    heights = jacksboro().astype(float)
    pits, concavity = pit_share_and_concavity(heights, 80, np.ones(heights.shape, bool))
    assert 0.03 < pits < 0.05 and 0.25 < concavity < 0.45


@pytest.mark.sweeps
@pytest.mark.parametrize("shape", SHAPES)
def test_water_is_sound_at_any_size_and_fineness(shape):
    odd = [{"size": [100, 100]}, {"size": [8000, 1000], "rivers": 8}, {"cell_size": 100}, {"relief": 5}]
    for seed, fields in enumerate([*odd, {"size": [1500, 1500], "cell_size": 2}, {"relief": 5000, "rivers": 3}]):
        check_water(land(shape=shape, seed=seed, **fields))


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_has_its_relief_and_its_sea_and_no_streaks_along_the_grid(shape):
    answer = land(shape=shape, relief=300, cell_size=24)
    heights = exported(answer)[0]
    assert heights.max() == pytest.approx(300)
    assert (heights.min() < 0) == (shape in SHAPES[:3])
    assert (np.concatenate([heights[[0, -1]].ravel(), heights[:, [0, -1]].ravel()]).max() < 0) == (shape in SHAPES[:2])
    south, east = np.gradient(heights - ndimage.gaussian_filter(heights, 4))  # A whole range may well run north.
    aspects = np.arctan2(south, east)[(heights > 0) & (np.hypot(south, east) > 0.2)]
    assert abs(np.cos(4 * aspects).mean()) < 0.08 and abs(np.cos(8 * aspects).mean()) < 0.04
    check_water(answer)


def test_the_cell_size_changes_the_sampling_and_not_the_land():
    coarse, fine = (exported(land(size=[4000, 1000], cell_size=cell))[0] for cell in (20, 10))
    assert np.abs(coarse - fine[::2, ::2]).mean() < np.ptp(fine) / 100


def test_there_are_more_or_fewer_rivers():
    counts = [len(land(shape="hills", size=[4000, 2000], cell_size=20, rivers=n)["rivers"]) for n in (0, 1, 3)]
    assert 0 == counts[0] < counts[1] < counts[2]


def test_the_land_follows_a_sketch():
    sketch = Image.new("L", (64, 64))
    ImageDraw.Draw(sketch).rectangle((6, 6, 58, 36), 110)
    ImageDraw.Draw(sketch).ellipse((38, 10, 54, 26), 255)
    heights = exported(land(sketch=png(sketch), cell_size=6000 / 63))[0]
    assert ((heights > 0) == (np.asarray(sketch) > 0)).mean() > 0.93
    assert np.asarray(sketch).ravel()[heights.argmax()] == 255


def test_the_files_of_heights_hold_what_the_json_does(client):
    heights = exported(land(size=[3000, 1000]))[0]
    for format in ("heightmap", "r16"):
        answer = client.post("/v1/land", json={"seed": 1, "size": [3000, 1000], "format": format})
        low, high, columns = (float(answer.headers[f"X-{name}"]) for name in ("Min-Height", "Max-Height", "Columns"))
        is_raw = format == "r16"
        levels = np.frombuffer(answer.content, "<u2") if is_raw else np.asarray(Image.open(io.BytesIO(answer.content)))
        assert low + levels.reshape(-1, int(columns)) / 65535 * (high - low) == pytest.approx(heights)


def test_its_terrain_is_posted_as_it_is(client):
    answer = land(size=[3000, 1000], cell_size=25)
    vertices = np.array(client.post("/v1/terrain", json=answer["terrain"]).json()["vertices"])
    assert vertices.max(axis=0) == pytest.approx([1500, 500, answer["terrain"]["max_height"]], abs=0.6)


def test_the_map_the_mesh_and_the_geojson_show_the_water():
    assert Image.open(io.BytesIO(export(format="png"))).width == 1400
    assert all(name in export(format="glb", cell_size=25) for name in (b'"terrain"', b'"sea"', b'"rivers"'))
    features = json.loads(export(format="geojson", lonlat=[2, 48]))["features"]
    assert {"sea", "river"} <= {feature["properties"]["kind"] for feature in features}
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    assert shapely.total_bounds(shapes) == pytest.approx([2, 48, 2, 48], abs=0.03)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"sketch": png(Image.new("RGB", (9, 9), "green"))}, "`sketch`: It is all one colour"),
        ({"sketch": png(Image.linear_gradient("L").point(lambda grey: grey // 6))}, "`sketch`: It is all sea"),
        ({"sketch": b"a poem"}, "`sketch`: It must be a PNG"),
        ({"sketch": png(Image.linear_gradient("L")), "shape": "hills"}, "not both"),
        ({"size": [200_000, 6000]}, "`size.0`: It must be less than or equal to 100000"),
        ({"size": [9000, 100]}, "`size`: One side may be 8 times"),
        ({"cell_size": 0.5}, "12,001 x 12,001 heights. Raise `cell_size`. The limit `max_pixels`"),
        ({"cell_size": 1000}, "`cell_size`: .* 7 x 7 heights"),
        ({"shape": "moon"}, "`shape`: It must be 'island'"),
    ],
)
def test_a_mistake_is_named(fields, words):
    with pytest.raises(bocage.BocageError, match=words):
        land(**fields)


@pytest.mark.parametrize("saved", ["plainly", "with a palette", "in 16 bits", "in one row", "with an orientation"])
def test_blue_is_sea_in_a_sketch_in_colour(saved):
    sketch, file, exif = (
        Image.new("RGB", (64, 1 if saved == "in one row" else 32), "skyblue"),
        io.BytesIO(),
        Image.Exif(),
    )
    ImageDraw.Draw(sketch).rectangle((0, 0, 31, 31), "forestgreen")
    exif[ExifTags.Base.Orientation] = 6 if saved == "with an orientation" else 1  # A PNG is read as it is stored.
    (sketch.quantize() if saved == "with a palette" else sketch).save(file, "PNG", exif=exif)
    picture = png_encode(np.asarray(sketch) * np.uint16(257)) if saved == "in 16 bits" else file.getvalue()
    heights = exported(land(sketch=picture, size=[3000, 1000], cell_size=50))[0]
    assert (heights[:, :26] > 0).mean() > 0.95 and (heights[:, 35:] < 0).all()
