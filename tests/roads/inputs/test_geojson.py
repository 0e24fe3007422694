"""Polygons and lines are read as GIS tools save them, in metres or in degrees."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from pyproj import Transformer
from typer.testing import CliRunner

from bocage import InvalidField, RoadsRequest, grow_roads
from bocage.cli import app
from bocage.jobs.schemas.common import validated
from tests.support.heightmaps import png_of
from tests.support.roads import box, geojson, laid, lines, places, roads
from tests.terrain.readers.test_formats import tiff

FILES = Path(__file__).with_name("files")
SMALL = {"library": "grid", "size": [900, 900]}
POND, LINE = box(120, 120, 330, 330), geojson(shapely.LineString([(-400, 30), (400, 60)]))
RING = POND["coordinates"][0]


def feature(geometry, **properties):
    return {"type": "Feature", "id": "way/1", "properties": properties or None, "geometry": geometry}


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


def in_degrees(shape, longitude, latitude):
    aeqd = Transformer.from_pipeline(f"+proj=aeqd +R=6371009 +lon_0={longitude} +lat_0={latitude}")
    moved = shapely.transform(
        shapely.geometry.shape(shape), lambda *at: aeqd.transform(*at, direction="INVERSE"), interleaved=False
    )
    return geojson(moved)


@pytest.mark.parametrize("field", ["boundary", "water", "no_build"])
def test_a_polygon_is_the_same_however_it_is_wrapped(field):
    forms = [
        POND | {"bbox": [120, 120, 330, 330], "title": "Pond"},
        feature(POND),
        collection(
            feature(POND), feature(None), name="pond", crs={"type": "name", "properties": {"name": "EPSG:32633"}}
        ),
        {"type": "GeometryCollection", "geometries": [POND]},
        feature({"type": "MultiPolygon", "coordinates": [[[(*corner, 7, 0) for corner in RING]]]}),
        feature({"type": "LineString", "coordinates": RING}),
        [feature(POND)],
        json.dumps(feature(POND)).encode("utf-16"),
        shapely.geometry.shape(POND),
    ]
    place = {"library": "grid"} if field == "boundary" else SMALL
    expected = roads(**place, **{field: POND if field == "boundary" else [POND]})
    assert all(roads(**place, **{field: form}) == expected for form in forms)


def test_an_export_from_overpass_gives_each_field_its_own_kind_of_shape():
    spring = feature({"type": "Point", "coordinates": [5, 5]})
    export = collection(feature(POND, natural="water"), spring, feature(LINE, highway="primary"), generator="overpass")
    town = roads(**SMALL, water=export, existing=export)
    assert town["edges"] == roads(**SMALL, water=[POND], existing=[LINE | {"class": "highway"}])["edges"]
    assert [warning["code"] for warning in town["warnings"]] == ["shapes-left-out"] * 2


def test_existing_roads_may_be_features_and_keep_a_class_that_the_grammar_has():
    several = {"type": "MultiLineString", "coordinates": [LINE["coordinates"]], "bbox": [0, 0, 1, 1]}
    town = roads(**SMALL, existing=feature(several, **{"class": "avenue"}))
    assert town == roads(**SMALL, existing=[{"coordinates": LINE["coordinates"], "class": "avenue"}])


def test_a_lake_in_degrees_is_read_or_refused_and_never_ignored():
    fields = {"library": "grid", "size": [1800, 1800], "water": (FILES / "lake.json").read_text(), "lonlat": [20, 10]}
    town = roads(**fields, units="degrees")
    lake, is_bridge = shapely.box(220, 112, 766, 667), [edge["bridge"] for edge in town["edges"]]
    assert shapely.intersects(lake, lines(town)).tolist() == is_bridge
    with pytest.raises(InvalidField, match=r"`water`.*`units: degrees`"):
        roads(**fields)


@pytest.mark.parametrize("lonlat", [(-70.6, -33.4), (179.999, 65)])
def test_every_position_is_read_in_degrees(lonlat):
    def town(moved, **more):
        (x, y), (cx, cy) = (moved(geojson(shapely.Point(at)))["coordinates"] for at in [(-50, -90), (-99, 200)])
        shapes = {"boundary": box(-450, -450, 450, 450), "water": POND, "no_build": box(-330, -330, -120, -220)}
        return roads(
            library="grid",
            **{name: moved(shape) for name, shape in (shapes | {"existing": LINE}).items()},
            start={"x": x, "y": y},
            density={"centers": [{"x": cx, "y": cy, "radius": 400}]},
            terrain={"heightmap": png_of([[0, 9000], [0, 20_000]]), "cell_size": 900, "center": [cx, cy]},
            **more,
        )

    expected = places(town(lambda shape: shape))
    for origin in ({"lonlat": lonlat}, {}):
        answer = town(lambda shape: in_degrees(shape, *lonlat), units="degrees", **origin)
        assert answer["lonlat"] == pytest.approx(lonlat, abs=1e-5)
        assert np.sort(places(answer), axis=0) == pytest.approx(np.sort(expected, axis=0), abs=0.1)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"boundary": in_degrees(POND, 20, 10)}, "`boundary`: .*size of degrees"),
        ({"no_build": in_degrees(POND, 20, 10)}, "`no_build`: .*size of degrees"),
        ({"existing": in_degrees(LINE, 20, 10)}, "`existing`: .*size of degrees"),
        ({"start": {"x": 20.001, "y": 10}, "lonlat": [20, 10]}, "`start`: .*units: degrees"),
        ({"density": {"centers": [{"x": 20.001, "y": 10}]}, "lonlat": [20, 10]}, "`density.centers.0`"),
        ({"density": {"centers": [{"x": 5e5, "y": 4e6}]}}, "`density.centers`: Nobody"),
        ({"water": box(5e5, 4e6, 5.01e5, 4.001e6)}, "`water`: All of it is 4,0.. km"),
        ({"existing": [[[5e5, 4e6], [5.01e5, 4e6]]]}, "`existing`: All of it"),
        ({"water": in_degrees(POND, 10, 20), "lonlat": [20, 10], "units": "degrees"}, "longitude and then a latitude"),
        ({"water": POND, "units": "degrees"}, "`water`: .*not a longitude"),
        ({"units": "degrees"}, "`lonlat`"),
        ({"water": feature(LINE)}, "`water.0.geometry`: It is a LineString"),
        ({"existing": POND}, "It is a Polygon"),
        ({"boundary": collection()}, "no polygon"),
        ({"water": {"version": 0.6, "elements": []}}, "Export it as GeoJSON"),
        ({"water": collection(feature(POND), crs={"properties": {"name": "EPSG:3857"}})}, "Web Mercator"),
        (
            {"water": collection(feature({"type": "Polygon", "coordinates": [[[1, 2]]]}))},
            "features.0.geometry.coordinates.0`",
        ),
        ({"water": {"type": "Polygon", "coordinates": [RING, box(0, 0, 9, 9)["coordinates"][0]]}}, "hole lies outside"),
    ],
)
def test_shapes_that_would_be_misread_are_refused_by_their_field(fields, cause):
    with pytest.raises(InvalidField, match=cause):
        grow_roads(validated(RoadsRequest, {"library": "grid"} | fields))


def test_the_command_and_a_form_take_files(client, tmp_path):
    (tmp_path / "pond.geojson").write_text(json.dumps(feature(POND)), "utf-8-sig")
    files = {"boundary": FILES / "plot.geojson", "water": tmp_path / "pond.geojson"}
    ran = CliRunner().invoke(app, ["roads", "grid", "--seed", "1", *(f"--{n}={path}" for n, path in files.items())])
    answer = client.post(
        "/v1/roads?library=grid&seed=1", files={name: path.read_bytes() for name, path in files.items()}
    )
    assert (
        json.loads(ran.stdout)
        == answer.json()
        == roads(library="grid", boundary=box(-400, -400, 400, 400), water=[POND])
    )


def test_a_terrain_with_no_size_covers_the_map_and_a_geotiff_lies_where_it_says():
    def height(**fields):
        town = roads("grade: 9\naxiom: face(-90) road(250)", size=[1000, 1000], **fields)
        assert laid(town) == [(0, 0, 250, 0)]
        return town["nodes"][1]["z"]

    ramp = tiff(np.array([[0, 1000.0]] * 2), (0.01, 0.01), (19.995, 0.01), {1024: 2})
    assert height(terrain={"heightmap": png_of([[0, 65_535]] * 2)}) == 75
    assert height(terrain={"heightmap": ramp}, lonlat=[20, 0]) == pytest.approx(250 / 1.11195, abs=0.01)
    with pytest.raises(InvalidField, match=r"`terrain.center`.*off the map"):
        height(terrain={"heightmap": ramp}, lonlat=[21, 0])
