import io
import json
from xml.etree import ElementTree

import pytest
import shapely
from PIL import Image
from shapely.geometry import shape

import bocage
from tests.support.corpus import example
from tests.support.heightmaps import jacksboro, png_of
from tests.worlds.judges import HILL, SMALL, ask, check_chunk, check_plan, chunk_at, export, world


def check_all(asked):
    check_plan(plan := ask(asked))
    for thing in (*plan["settlements"][:8], *plan["sites"][:3]):
        check_chunk(ask(asked, chunk=chunk_at(thing)))
    return plan


@pytest.mark.sweeps
@pytest.mark.parametrize("seed", range(50))
def test_the_example_runs_unchanged(seed):
    plan = check_all({"grammar": example("shire.grammar"), "seed": seed})
    assert (len(plan["settlements"]), len(plan["sites"]), plan["warnings"]) == (5, 3, [])
    assert len(plan["quests"]) == len(plan["people"]) > 15


@pytest.mark.sweeps
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["shire", "highlands", "isles"])
def test_the_library_runs(name, seed):
    assert check_all({"library": name, "seed": seed})["quests"]


@pytest.mark.sweeps
def test_a_place_that_no_road_can_reach_is_moved():
    assert check_all({"library": "highlands", "seed": 7, "size": [3000, 3000]})["sites"]


@pytest.mark.sweeps
def test_the_example_runs_on_real_land():
    ground = {"heightmap": png_of(jacksboro()), "max_height": 65535, "cell_size": 80}
    grammar = example("shire.grammar")
    assert len(check_all({"grammar": grammar, "seed": 1, "terrain": ground, "size": [12_000] * 2})["settlements"]) == 17


def test_a_lone_plant_rule_scatters_a_forest():
    chunk = ask(world("plant -> oak | birch {age: 12} | birch | boulder {prop: true, size: 2}"), chunk=[0, 0])
    check_chunk(chunk)
    assert 450 < len(chunk["plants"]) < 650 and {parcel["cover"] for parcel in chunk["parcels"]} == {"wood"}
    species = {(one["species"], one["variant"]): one for one in chunk["species"]}
    assert len(species) == 12 and species["birch", 1]["request"]["params"] == {"age": 12}
    assert species["boulder", 0] == {"species": "boulder", "variant": 0, "request": None, "tags": {"size": 2}}


def test_a_cover_has_its_own_spacing_and_rules_read_the_place():
    rules = ['cover : x < 0 -> orchard {colour: "#80a040", spacing: 6}', "cover : else -> field"]
    asked = world(*rules, 'plant : cover == "orchard" -> oak', 'plant : cover == "hedge" -> bush')
    west, east = (ask(asked, chunk=[i, 0], chunk_size=128) for i in (-3, 2))
    assert len(west["plants"]) == pytest.approx(128**2 / 6**2, rel=0.15) and not west["hedges"]
    hedges = shapely.MultiLineString(east["hedges"])
    assert east["plants"] and all(hedges.distance(shapely.Point(one["x"], one["y"])) < 0.5 for one in east["plants"])
    assert hedges.length == pytest.approx(shapely.union_all(hedges, grid_size=0.05).length, rel=0.02), (
        "none is there twice"
    )


def test_fields_are_of_half_a_hectare_to_three():
    parcels = ask(world("cover -> field") | {"size": [900, 900]}, chunk=[0, 0], chunk_size=512)["parcels"]
    whole = [shape(one["polygon"]) for one in parcels if shapely.box(1, 1, 449, 449).covers(shape(one["polygon"]))]
    assert whole and all(5000 <= one.area <= 30_000 for one in whole)


def test_people_have_houses_and_their_rules_and_dungeons_can_be_posted():
    plan = ask(SMALL)
    for place in plan["settlements"]:
        indices = {
            tuple(chunk_at({"x": place["x"] + x, "y": place["y"] + y}, 1024)) for x in (-400, 400) for y in (-400, 400)
        }
        on_the_map = [index for index in indices if -2 <= index[0] <= 1 and -1 <= index[1] <= 0]
        houses = {
            one["id"] for index in on_the_map for one in ask(SMALL, chunk=index, chunk_size=1024, detail=3)["buildings"]
        }
        assert {person["building"] for person in plan["people"] if person["settlement"] == place["id"]} <= houses
    more = bocage.generate_quests(bocage.QuestsRequest(library="village", rules=plan["rules"], count=20))["quests"]
    assert {quest["picks"]["giver"][0]["tags"]["id"] for quest in more} <= {person["id"] for person in plan["people"]}
    assert bocage.generate_dungeon(bocage.DungeonsRequest(**plan["sites"][0]["dungeon"]))["rooms"]


def test_a_fixed_place_is_kept_and_a_taken_name_is_drawn_again():
    steps = "settle(name = title, x = -200, y = 100, radius = 120) site(name = title) site(name = title)"
    plan = check_all(world(f"all -> {steps}", "title -> Ash | Elm | Yew"))
    assert (plan["settlements"][0]["x"], plan["settlements"][0]["y"]) == (-200, 100)
    assert {one["name"] for one in (*plan["settlements"], *plan["sites"])} == {"Ash", "Elm", "Yew"}


def test_maps_have_the_names_as_text_and_geojson_has_every_list():
    asked = world(
        'all -> settle(name = "<b>Ash & Co", radius = 150) site(name = Keep)', "cover -> field | wood", "plant -> oak"
    )
    assert {"<b>Ash & Co", "Keep"} <= {one.text for one in ElementTree.fromstring(export(asked, format="svg")).iter()}
    middle = chunk_at(ask(asked)["settlements"][0])
    assert Image.open(io.BytesIO(export(asked, format="png", chunk=middle))).width == 1800
    kinds = [
        {one["properties"]["kind"] for one in json.loads(export(asked, format="geojson", **fields))["features"]}
        for fields in ({}, {"chunk": middle})
    ]
    assert kinds[0] >= {"road", "settlement", "site"} and kinds[1] >= {"road", "parcel", "building", "plant"}


def test_the_hash_covers_every_grammar_that_the_world_names(tmp_path):
    def hash_with(name):
        (folder := tmp_path / name).mkdir()
        (folder / f"{name}.grammar").write_text(bocage.describe_grammar(name)["source"] + "# Edited.\n")
        return bocage.describe_grammar("shire", library=bocage.Library(folder))["grammar_sha256"]

    assert len({*map(hash_with, ["oak", "lanes", "crypt", "village", "names", "street_names", "palm"])}) == 7
    assert hash_with("radial") == bocage.describe_grammar("shire")["grammar_sha256"]


SEA = {"heightmap": HILL, "cell_size": 50, "min_height": -90, "max_height": -1}
MISTAKES = [
    (
        ["all -> many(40)", "many(n > 0) -> settle(radius = 150) many(n - 1)", "many(0) -> nil"],
        {},
        "Line 3.*no room.*40 settlements",
    ),
    (["plant -> oak"], {"terrain": SEA}, "`terrain`: The map is all sea"),
    (["plant -> oak"], {"chunk": [2, 0]}, r"`chunk`: \[2, 0\] is off the map.* i is from -2 to 1"),
    (["plant -> oak"], {"format": "glb"}, "`chunk`: A `glb` is of one chunk"),
    (["plant -> oak"], {"chunk_size": 100}, "`chunk_size`: It must be 64"),
    (["plant -> oak"], {"size": [5000, 5000]}, "`size`: The map reaches off the terrain"),
    (["plant -> oak"], {"reroll": {"settlement/0": 1}}, "`reroll.settlement/0`: The world has no such thing"),
    (["all -> settle()"], {"reroll": {"settlement/0/building/999": 1}}, "`settlement/0` has .* buildings"),
    (["plant -> oak"], {"reroll": {"0123456789abcdef": 1}}, "no such thing"),
    (["all -> settle(x = 9000, y = 0)"], {}, "Line 2.* is off the map"),
]
IN_THE_GRAMMAR = [
    (["plant -> oke"], "Line 2, column 10: The library has no tree grammar `oke`"),
    (["plant -> grid"], "`grid` is a roads grammar"),
    (["plant -> oak {age: 9000}"], "`oak` cannot have these tags.*`age`"),
    (["all -> settle(roads = lane)"], "Line 2.*no roads grammar `lane`"),
    (["all -> site(dungeon = oak)"], "a dungeon grammar is needed"),
    (["all -> settle() site"], "`site` has no brackets"),
    (["plant -> rock {prop: yes}"], "`prop` cannot be `yes`"),
    (["all -> setle()"], "no action `setle`"),
    (["all -> settle(size = 3)"], "no place for `size`"),
    (["all -> settle(near = pub)"], "`near` cannot be `pub`"),
    (["all -> settle(radius = 5)"], "`radius` cannot be 5"),
    (["all -> settle(x = 5)"], "`x` and `y` together"),
    (["cover -> lava"], "`lava` has no `colour`"),
    (["cover -> wood {spacing: 0}"], "cannot have `spacing: 0`"),
    (["quests: names", "plant -> oak"], "no rule `giver`"),
]


@pytest.mark.parametrize(
    ("lines", "fields", "words"), [*MISTAKES, *((lines, {}, words) for lines, words in IN_THE_GRAMMAR)]
)
def test_a_mistake_is_named(lines, fields, words):
    with pytest.raises(bocage.BocageError, match=words):
        export(world(*lines) | fields)


@pytest.mark.parametrize("lines", [*(lines for lines, _ in IN_THE_GRAMMAR), ["shape: moon"], ["relief: -4"]])
def test_check_finds_a_mistake_in_the_grammar(lines):
    found = bocage.check_grammar(bocage.CheckRequest(grammar=world(*lines)["grammar"]))
    assert not found["valid"] and found["diagnostics"][0]["line"] == 2


@pytest.mark.parametrize("name", ["shire", "highlands", "isles"])
def test_the_library_checks_clean(name):
    assert bocage.check_grammar(bocage.CheckRequest(library=name))["diagnostics"] == []


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (['plant : cover == "woods" -> oak'], "No `cover` of this world is `woods`. Did you mean `wood`?"),
        (["plants -> oak"], "`plants` puts nothing in the world. Did you mean `plant`?"),
        (["all -> site(name = town_name)"], "No rule is named `town_name`, so that is the name itself. For the lib"),
        (
            ["one -> site()", "all -> one one"],
            "`all` puts nothing in the world. The world is what its start rule, `one`",
        ),
    ],
)
def test_a_likely_slip_is_warned_of(lines, words):
    checked = bocage.check_grammar(bocage.CheckRequest(grammar=world(*lines)["grammar"]))
    for answer in (ask(world(*lines)), checked):
        assert any(words in f"{one['message']} {one['hint']}" for one in answer["warnings"])


def test_people_have_houses_though_the_rule_builds_none():
    asked = world("quests: village", "all -> settle(x = 130, y = 130, radius = 120)", "building -> nil")
    houses = {one["id"] for one in ask(asked, chunk=[0, 0])["buildings"]}
    assert houses >= {person["building"] for person in ask(asked)["people"]} != set()
