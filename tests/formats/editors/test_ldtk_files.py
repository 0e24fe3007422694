"""LDtk's own samples are the judge: a level that is read and written again must be what the editor made of it."""

import json

import pytest

import bocage
from bocage.formats.editors.ldtk_reading import read_ldtk
from bocage.formats.editors.ldtk_rewriting import rewrite_ldtk
from bocage.formats.editors.maps import MapError
from tests.support.corpus import corpus
from tests.support.tiled_maps import ldtk


def sample(name):
    return corpus("data", "ldtk", f"{name}.ldtk").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "number"), [("basic", 0), ("top-down", 0), ("top-down", 2)])
def test_a_level_is_written_as_the_editor_wrote_it(name, number):
    given = json.loads(sample(name))
    level = [*read_ldtk(given, 10_000)][number]
    [made] = json.loads(rewrite_ldtk(sample(name), level.layers, [level.cells]))["levels"]
    rules = [rule for layer in given["defs"]["layers"] for group in layer["autoRuleGroups"] for rule in group["rules"]]
    by_chance = {rule["uid"] for rule in rules if rule["chance"] < 1} | {168}  # That one fills in after such a rule.
    has_one_tile = {rule["uid"] for rule in rules if len(rule["tileRectsIds"]) == 1}

    def certain(tiles, covered):
        """The editor leaves out the background, rule 110, under a tile that chance has laid over it."""
        kept = (tile for tile in tiles if tile["d"][0] not in by_chance and tile["d"] not in covered)
        return [(tile["d"], tile["px"], tile["f"], tile["d"][0] in has_one_tile and tile["src"]) for tile in kept]

    for ours, theirs in zip(made["layerInstances"], given["levels"][number]["layerInstances"], strict=True):
        assert ours["intGridCsv"] == theirs["intGridCsv"]
        assert sorted(ours["gridTiles"], key=lambda tile: tile["d"]) == sorted(
            theirs["gridTiles"], key=lambda tile: tile["d"]
        )
        covered = [[110, tile["d"][1]] for tile in theirs["autoLayerTiles"] if tile["d"][0] in by_chance]
        painted, wanted = (certain(layer["autoLayerTiles"], covered) for layer in (ours, theirs))
        assert sorted(painted) == sorted(wanted)
        assert [rule for (rule, _), *_ in painted] == [rule for (rule, _), *_ in wanted]


def test_evaluate_finds_walls_by_their_name_and_entities_by_the_legend():
    request = bocage.RenderRequest(
        problem="dungeon", dna=sample("top-down"), level=1, legend={"Player": "start"}, format="text"
    )
    rows = bocage.render_level(request).decode().splitlines()
    layers = {each["__identifier"]: each for each in json.loads(sample("top-down"))["levels"][0]["layerInstances"]}
    [(x, y)] = (each["__grid"] for each in layers["Entities"]["entityInstances"] if each["__identifier"] == "Player")
    assert rows[y][x] == "@"
    assert [int(tile == "#") for tile in "".join(rows)] == layers["Collisions"]["intGridCsv"]


def test_stacked_tiles_keep_their_order_and_flips_and_a_stamp_stands_on_its_pivot():
    given = ldtk([[1, 1, 1], [1, 2, 2], [1, 1, 1]])
    [level] = read_ldtk(given, 100)
    art, walls = json.loads(rewrite_ldtk(json.dumps(given), level.layers, [level.cells]))["levels"][0]["layerInstances"]
    assert [(tile["px"], tile["src"], tile["f"]) for tile in art["gridTiles"]] == [
        ([8, 8], [0, 0], 1),
        ([8, 8], [16, 8], 0),
    ]
    assert [(tile["px"], tile["t"]) for tile in walls["autoLayerTiles"]] == [([16, 0], 0), ([16, 8], 4)]


def test_levels_in_other_files_are_refused():
    given = json.loads(sample("basic"))
    given["levels"][0]["layerInstances"] = None
    with pytest.raises(MapError, match="Level `AutoLayer`: It is in another file"):
        [*read_ldtk(given, 10_000)]
