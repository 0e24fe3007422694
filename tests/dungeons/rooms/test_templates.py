"""A designer's own rooms."""

import numpy as np
import orjson
import pytest

import bocage
from bocage.dungeons.layout.arranging import Arranger, Stuck
from tests.dungeons.judge import judge_wholly
from tests.dungeons.missions import dungeon
from tests.support.tiled_maps import tmx

SHRINE = [
    "  ##+##  ",
    "###...###",
    "#.......#",
    "+..###..+",
    "#..###..#",
    "#..###..#",
    "#.......#",
    "####+####",
]
MISSION = "room(gate) mark(gate) room(shrine) put(treasure) mark(shrine) room(a) link(gate) back(shrine) room(b) exit()"


def assert_is_the_shrine(answer):
    judge_wholly(answer)
    room = answer["rooms"][1]
    left, top = room["x"] - 1, room["y"] - 1
    built = np.array([list(row[left : left + 9]) for row in answer["tiles"][top : top + 8]])
    drawn = np.array([list(row) for row in SHRINE])
    is_fixed = np.isin(drawn, [".", "#"])
    assert (built[is_fixed] == drawn[is_fixed]).all()
    assert (built[drawn == "+"] == ".").sum() == 3


def as_tmx():
    cells = [[" .#+".index(letter) for letter in row] for row in SHRINE]
    classes = "".join(f'<tile id="{at}" type="{name}"/>' for at, name in enumerate(["floor", "wall", "door"]))
    return tmx(
        [cells], tilesets=(), more=f'<tileset firstgid="1" name="art" tilewidth="8" tileheight="8">{classes}</tileset>'
    )


def as_layers():
    layers = [
        {
            "type": "tilelayer",
            "name": name,
            "width": 9,
            "height": 8,
            "data": [7 * (one == letter) for one in "".join(SHRINE)],
        }
        for name, letter in [("Floor", "."), ("Walls", "#"), ("Doors", "+")]
    ]
    return {"type": "map", "width": 9, "height": 8, "tilewidth": 8, "tileheight": 8, "layers": layers, "tilesets": []}


FORMS = {
    "rows": SHRINE,
    "a list of templates": [SHRINE],
    "text from Windows": "\ufeff\r\n" + "\r\n".join(row.rstrip() for row in SHRINE) + "\r\n\r\n",
    "one line": "/".join(SHRINE).replace("+", "D"),
    "tmx with classes": as_tmx(),
    "tmj with named layers": as_layers(),
    "tmj as text": orjson.dumps(as_layers()).decode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_room_of_that_kind_is_the_template_with_doors_only_in_its_doorways(form):
    answer = dungeon(MISSION, templates={"shrine": FORMS[form]})
    assert_is_the_shrine(answer)
    assert answer["warnings"] == []


def test_the_layout_that_needs_no_search_keeps_to_it_too(monkeypatch):
    monkeypatch.setattr(Arranger, "packed", lambda *_: Stuck(0))
    assert_is_the_shrine(dungeon(MISSION, templates={"shrine": SHRINE}))


def test_one_with_too_few_doorways_is_skipped():
    closet = ["#+#", "#.#", "#.#", "###"]
    assert_is_the_shrine(dungeon(MISSION, templates={"shrine": [closet, SHRINE, closet]}))
    answer = dungeon(MISSION, templates={"shrine": closet, "gat": closet})
    judge_wholly(answer)
    assert [found["code"] for found in answer["warnings"]] == ["unused-template", "template-skipped"]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["###", "#.#", "###"], "Line 1, column 1: It has no doorway"),
        (["#+#", "#x#", "###"], "Line 2, column 2: 'x' is not a tile"),
        (["#+###", "#.#.#", "#####"], "Line 2, column 4: This floor is cut off"),
        (["+####", "#...#", "##+##"], "Line 1, column 1: A doorway needs"),
        (["#+#"], "no floor"),
        ([], "no floor"),
        ("<map", "XML"),
    ],
)
def test_a_mistake_has_its_place(rows, said):
    with pytest.raises(bocage.InvalidField, match=f"`templates.shrine`: .*{said}"):
        dungeon(MISSION, templates={"shrine": rows})
