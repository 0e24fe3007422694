"""Buildings as a user gets them, judged with shapely."""

import io
from collections import Counter
from functools import cache
from xml.etree import ElementTree

import numpy as np
import orjson
import pytest
import shapely
import trimesh
from matplotlib.tri import LinearTriInterpolator, Triangulation
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from bocage.core.context import Context
from bocage.language.library import bundled_library
from bocage.placement.rules import world_grammar
from bocage.roads.generate import BuildingSpec, TownSite, TownSpec, generate
from bocage.roads.mesh.houses import building_meshes
from bocage.roads.output.records import building_records
from tests.support.heightmaps import jacksboro, png_of
from tests.support.meshes import assert_engines_accept
from tests.support.roads import geojson, lines, roads, shapes

RIVER = shapely.LineString([(-600, 250), (-100, 90), (150, 140), (600, -50)]).buffer(9)
HILLS = {"heightmap": png_of(jacksboro()[150:170, 180:200]), "max_height": 9000, "cell_size": 50, "max_error": 0.1}
RUGGED = {"size": [800, 800], "water": [geojson(RIVER)], "terrain": HILLS, "buildings": {}}
TOWNS = ["lanes", "organic", "grid", "radial", "suburb", "hillside", "metropolis"]
ONE_STREET = "axiom: f(-250) road(500)"


@cache
def ground():
    mesh = bocage.mesh_terrain(bocage.TerrainRequest(**HILLS))
    vertices = np.array(mesh["vertices"])
    return LinearTriInterpolator(Triangulation(*vertices[:, :2].T, np.array(mesh["triangles"])), vertices[:, 2])


def uses(town):
    return Counter(building["use"] for building in town["buildings"])


def by_rule(rule, **fields):
    return roads(**{"library": "lanes", "size": [600, 600]} | fields, buildings={"grammar": rule})


def export(format, **fields):
    return bocage.export_roads(
        bocage.RoadsRequest(**{"library": "lanes", "seed": 1, "buildings": {}} | fields, format=format)
    )


def assert_well_built(town):
    buildings, footprints = town["buildings"], shapes(town["buildings"], "footprint")
    lots = [town["lots"][building["lot"]] for building in buildings]
    assert [building["id"] for building in buildings] == [*range(len(buildings))]
    assert len({building["lot"] for building in buildings}) == len(buildings) > 10
    assert shapely.is_valid(footprints).all() and set(shapely.get_num_coordinates(footprints)) <= {5, 9, 13}
    assert shapely.covers(shapely.buffer(shapes(lots), 0.003), footprints).all()
    tree = shapely.STRtree(footprints)
    assert tree.query(footprints, "intersects").shape[1] == len(footprints)
    surfaces = shapely.buffer(lines(town), [edge["width"] / 2 for edge in town["edges"]])
    assert not tree.query([*surfaces, *shapes(town["squares"]), RIVER], "intersects").size

    doors, facing = np.array([one["door"] for one in buildings]), np.radians([one["facing"] for one in buildings])
    out = np.column_stack([-np.sin(facing), np.cos(facing)])
    assert shapely.contains_xy(footprints, doors[:, :2] - 0.1 * out).all()
    assert not shapely.intersects_xy(footprints, doors[:, :2] + 0.1 * out).any()
    squares, ahead = (
        shapely.union_all(shapes(town["squares"])),
        shapely.linestrings(np.stack([doors[:, :2], doors[:, :2] + 30 * out], 1)),
    )
    streets = [shapely.union_all(surfaces[street["edges"]]) for street in town["streets"]]
    assert (
        shapely.dwithin(ahead, [streets[lot["street"]] for lot in lots], 0.5) | shapely.dwithin(ahead, squares, 0.5)
    ).all()

    points, owner = shapely.get_coordinates(shapely.segmentize(footprints, 1), return_index=True)
    clearance = doors[owner, 2] - ground()(*points.T)
    least = np.minimum.reduceat(clearance, np.searchsorted(owner, range(len(doors))))
    assert least.min() > 0 and least.max() < 0.4 and clearance.max() < 5


@pytest.mark.parametrize("name", TOWNS)
def test_no_building_overlaps_anything_floats_or_is_buried_and_each_faces_its_street(name):
    assert_well_built(roads(library=name, **RUGGED))


@pytest.mark.sweeps
@pytest.mark.parametrize("name", TOWNS)
def test_buildings_are_sound_over_many_seeds(name):
    for seed in range(2, 14):
        assert_well_built(roads(library=name, seed=seed, lots={"area": (300, 600, 1500)[seed % 3]}, **RUGGED))


@pytest.mark.parametrize("seed", range(5))
def test_a_village_of_one_street_has_houses_along_both_sides(seed):
    town = roads(ONE_STREET, seed=seed, buildings={})
    assert all(block["open"] for block in town["blocks"])
    assert uses(town)["house"] + uses(town)["cottage"] >= 15
    assert {round(building["facing"]) for building in town["buildings"]} == {90, 270}


def test_houses_touch_in_the_centre_stand_apart_further_out_and_thin_out_at_the_edge():
    town = roads(library="organic", size=[900, 900], buildings={})
    footprints = shapes(town["buildings"], "footprint")
    gaps = shapely.STRtree(footprints).query_nearest(
        footprints, exclusive=True, return_distance=True, all_matches=False
    )[1]
    out, lots_out = (shapely.distance(some, shapely.Point(0, 0)) for some in (footprints, shapes(town["lots"])))
    assert (gaps[out < 130] < 0.5).mean() > 0.75
    assert np.median(gaps[out > 300]) > 5
    assert (out > 450).sum() / (lots_out > 450).sum() < 0.7
    assert uses(town)["church"] == 1 and uses(town)["barn"] > 0


def test_a_designers_rule_reads_the_place_and_its_tags_shape_the_building():
    rule = """building : x < 0 -> keep {storeys: 5, roof: flat, lord: Ada}
    building : x >= 0 and y > 0 -> minster {like: church, most: 2}"""
    town = by_rule(rule)
    keeps = [one for one in town["buildings"] if one["use"] == "keep"]
    assert uses(town).keys() == {"keep", "minster"} and uses(town)["minster"] == 2
    assert all(
        one["door"][0] < 15 and (one["storeys"], one["roof"], one["tags"]["lord"]) == (5, "flat", "Ada")
        for one in keeps
    )
    assert all(13 < one["height"] < 17 for one in keeps)
    assert all(one["height"] > 15 for one in town["buildings"] if one["use"] == "minster")


@pytest.mark.parametrize(
    "guard",
    [
        "on_square",
        "corner",
        "to_water < 60",
        "to_centre < 100",
        "lot_area > 700",
        "street_width > 6",
        "slope > 0.08",
        "noise(80) > 0",
    ],
)
def test_each_reading_tells_lots_apart(guard):
    town = by_rule(
        f"building : {guard} -> yes\nbuilding : else -> no", **{name: RUGGED[name] for name in ("water", "terrain")}
    )
    assert uses(town).keys() == {"yes", "no"}
    chosen = shapes([town["lots"][one["lot"]] for one in town["buildings"] if one["use"] == "yes"])
    near = {
        "on_square": (shapes(town["squares"])[0], 0.2),
        "to_water < 60": (RIVER, 60),
        "to_centre < 100": (shapely.Point(0, 0), 100),
    }
    assert guard not in near or shapely.dwithin(chosen, *near[guard]).all()


def village(**changes):
    library, site = bundled_library(), TownSite(shapely.box(-300, -300, 300, 300))
    rule = world_grammar(library.files("buildings")).rules["building"]
    return generate(TownSpec(library.files("lanes"), site, buildings=BuildingSpec(rule, **changes)), Context.root(1))


def test_a_reroll_changes_that_building_alone():
    def listed(town):
        return [*building_records(town.buildings, town.site.heights_at)]

    before = listed(village())
    church = next(one["id"] for one in before if one["use"] == "church")
    after = listed(village(reroll={church: 1, 30: 7, 31: 0}))
    assert {one["id"] for one, other in zip(before, after, strict=True) if one != other} == {church, 30}
    assert after[church]["use"] == "church"
    with pytest.raises(bocage.InvalidField, match="no building 999"):
        village(reroll={999: 1})


@pytest.mark.parametrize("plain", [False, True])
def test_any_buildings_can_be_meshed_alone_and_reach_down_to_a_slope(plain):
    def slope(points):
        return 0.2 * points[..., 0]

    buildings = village().buildings
    assert building_meshes(buildings.take(slice(0)), slope, plain=plain) == []
    for number in range(0, len(buildings.table), 9):
        one = buildings.take([number])
        (record,) = building_records(one, slope)
        meshes = building_meshes(one, slope, plain=plain)
        x, up, south = np.concatenate([mesh.positions for mesh in meshes]).T
        for corner in record["footprint"]["coordinates"][0]:
            assert up[np.hypot(x - corner[0], south + corner[1]) < 0.01].min() < 0.2 * corner[0]
        assert up.max() == pytest.approx(record["door"][2] + record["height"], abs=1.4)
        doors = [mesh for mesh in meshes if mesh.material.name.endswith(("door", "gate", "portal"))]
        assert len(doors) == (not plain)
        for door in doors:
            assert door.positions.mean(axis=0)[[0, 2]] * (1, -1) == pytest.approx(record["door"][:2], abs=0.01)
            assert np.degrees(np.arctan2(-door.normals[0, 0], -door.normals[0, 2])) % 360 == pytest.approx(
                record["facing"], abs=0.01
            )


def test_buildings_squares_and_names_are_in_the_files():
    town = roads(library="lanes", buildings={})
    features = [one["properties"] for one in orjson.loads(export("geojson"))["features"]]
    assert Counter(one["use"] for one in features if one["kind"] == "building") == uses(town)
    assert sum(one["kind"] == "square" for one in features) == len(town["squares"]) == 1
    ways = [
        {tag.get("k"): tag.get("v") for tag in way.iter("tag")}
        for way in ElementTree.fromstring(export("osm")).iter("way")
    ]
    assert [int(way["building:levels"]) for way in ways if "building" in way] == [
        one["storeys"] for one in town["buildings"]
    ]
    names = {street["name"] for street in town["streets"]}
    assert (
        {way["name"] for way in ways if "highway" in way} == {one["name"] for one in features if "name" in one} == names
    )
    full, plain = (
        trimesh.load(io.BytesIO(export("glb", buildings={"plain": plain})), "glb").triangles for plain in (False, True)
    )
    assert len(full) > 3 * len(plain) > 40 * len(town["buildings"])


def test_a_designers_word_stays_text_in_a_file():
    osm = export("osm", buildings={"grammar": 'building -> "<a & \\"b\\">\x01"'})
    assert any(tag.get("v").startswith('<a & "b">') for tag in ElementTree.fromstring(osm).iter("tag"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (
            {"grammar": "building : to_center < 9 -> inn"},
            "`buildings.grammar`: Line 1, column 12: Nothing is named `to_center`. Did you",
        ),
        ({"grammar": "building -> big house"}, "gives one word, or `nil`, and this is `big house`"),
        ({"grammar": "building -> house {storeys: 0}"}, "`storeys` cannot be `0`"),
        ({"grammar": "building -> house {roof: gable}"}, "Did you mean `gabled`?"),
        ({"grammar": "building -> house : 1 / corner"}, "`buildings.grammar`: Line 1, column 23: This divides by zero"),
        ({"grammar": "house -> hut"}, "no `building` rule"),
        ({"library": "oak"}, "`buildings.library`: It is a tree grammar"),
        ({"params": {"eras": "old"}}, "`buildings.params.eras`"),
    ],
)
def test_a_mistake_in_the_buildings_grammar_is_named(client, fields, cause):
    answer = client.post("/v1/roads", json={"library": "lanes", "seed": 1, "buildings": fields})
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


@pytest.mark.parametrize(
    "fields", [{"grammar": "axiom: f"}, {"grammar": "axiom: road(3)"}, {"library": "lanes", "lots": {"area": 10}}]
)
@pytest.mark.parametrize("format", ["json", "geojson", "graphml", "osm", "svg", "glb"])
def test_a_town_with_no_room_for_a_building_has_none(fields, format):
    assert b"church" not in export(format, **{"library": None, "size": [150, 150]} | fields)


def test_too_many_buildings_for_a_mesh_are_refused_with_the_cure():
    with pytest.raises(bocage.LimitExceeded, match=r"buildings\.plain.*max_triangles"):
        export("glb", limits={"max_triangles": 2000})


@pytest.mark.node
def test_engines_accept_inhabited_towns():
    files = {name: export("glb", library=name, with_ground=True, **RUGGED) for name in ("lanes", "organic")}
    assert_engines_accept(
        files
        | {
            "modern": export("glb", buildings={"params": {"era": "modern"}}),
            "plain": export("glb", buildings={"plain": True}),
        }
    )


def test_each_street_has_its_line():
    town, streets = village(), roads(library="lanes", size=[600, 600])["streets"]
    found = [(kind.name, shapely.LineString(line).length) for line, kind in town.street_lines()]
    assert found == [(street["class"], pytest.approx(street["length"], abs=0.01)) for street in streets]


def test_the_command_joins_places_and_takes_a_file_of_rules(tmp_path):
    (tmp_path / "huts.grammar").write_text("building -> hut")
    options = [
        "--size",
        "600",
        "--connect",
        "-200,0",
        "--connect",
        "200,50",
        "--building-rules",
        str(tmp_path / "huts.grammar"),
    ]
    ran = CliRunner().invoke(app, ["roads", "--seed", "1", *options], catch_exceptions=False)
    assert uses(orjson.loads(ran.stdout)).keys() == {"hut"}
    assert "Give a grammar" in CliRunner().invoke(app, ["roads"]).stderr
