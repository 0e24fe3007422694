"""The steps, their marks, and their one line of text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bocage
from bocage.core.diagnostics import TOP
from bocage.dungeons.mission.dna import read_dna, write_dna
from bocage.dungeons.mission.steps import Argument, Step
from bocage.language.source import composed
from tests.dungeons.missions import dungeon

TEXT = st.text(max_size=6).filter(lambda text: text == composed(text))
SCALARS = TEXT | st.integers(-(10**9), 10**9) | st.booleans() | st.sampled_from([0.5, 1e-7, "7", "true"])
ARGUMENTS = st.builds(Argument, TEXT.filter(bool), st.dictionaries(TEXT, SCALARS | st.lists(SCALARS), max_size=2))


@pytest.mark.parametrize("name", ["crypt", "caverns"])
def test_the_mission_with_the_same_seed_gives_the_same_dungeon(name):
    first = dungeon(library=name, seed=5, key="floor 2")
    assert dungeon(first["mission"], seed=5, key="floor 2") == first | {"grammar_sha256": None}
    assert dungeon(grammar=first["mission"], seed=5, key="floor 2")["tiles"] == first["tiles"]
    assert dungeon(first["mission"], seed=6)["tiles"] != first["tiles"]
    assert "\n" not in first["mission"]


@settings(max_examples=60)
@given(ARGUMENTS, st.dictionaries(TEXT.filter(bool), ARGUMENTS, max_size=2))
def test_any_text_and_tags_read_back(kind, others):
    step = Step("room", others | {"kind": kind}, TOP)
    written = write_dna([step])
    assert len(written.splitlines()) == 1
    assert read_dna(written)[0].arguments == step.arguments


def test_it_is_read_as_people_edit_it():
    edited = "\ufeff# Tiny\r\nroom(kind = hall, name = “Great Hall”),\r\n\tput( enemy , rat , count=2, )  exit()\r\n"
    assert write_dna(read_dna(edited)) == 'mission1 room(hall, name = "Great Hall") put(enemy, rat, 2) exit()'


@pytest.mark.parametrize(
    ("mission", "said"),
    [
        ("mission2 room(a) exit()", "column 1: .*`mission2`, where `mission1`"),
        ("room(Great Hall) exit()", "column 12: .*`Hall`"),
        ("room(a", "column 7: Here it ends"),
        ('room("\\x") exit()', "column 6"),
        ("", "no rooms"),
    ],
)
def test_a_slip_has_its_place(mission, said):
    with pytest.raises(bocage.InvalidField, match=f"`mission`: Line 1.*{said}"):
        dungeon(mission)


def test_a_mark_belongs_to_its_scope_and_is_seen_from_inner_ones():
    grammar = """
    scope: wing
    dungeon -> room(a) mark(hub) mark(top) wing back(hub) room(d) exit()
    wing -> room(b) mark(hub) room(c) back(hub) room(c) link(top)
    """
    answer = dungeon(grammar=grammar)
    assert [(door["from"], door["to"]) for door in answer["doors"]] == [(0, 1), (1, 2), (1, 3), (3, 0), (0, 4)]
    assert "mark(hub_2)" in answer["mission"]
    with pytest.raises(bocage.InvalidGrammar, match="`inner`, and no room"):
        dungeon(grammar="scope: wing\ndungeon -> room(a) wing back(inner) exit()\nwing -> room(b) mark(inner)")


def test_the_games_own_data_comes_back():
    grammar = "d -> room(hall, music = organ, light = 2) put(enemy, foe, asleep = true) exit()\nfoe -> rat {level: 3}"
    answer = dungeon(grammar=grammar)
    assert answer["rooms"][0]["args"] == {"music": "organ", "light": 2}
    assert [one["tags"] for one in answer["objects"] if one["name"] == "rat"] == [{"level": 3, "asleep": True}]


def test_the_style_is_the_requests_or_else_the_grammars():
    grammar = "kind: dungeon\nstyle: caves\nd -> room(a) exit()"
    assert dungeon(grammar=grammar)["mission"] == "mission1 style(caves) room(a) exit()"
    assert dungeon(grammar=grammar, style="rooms")["mission"] == "mission1 room(a) exit()"


def test_the_metrics_of_a_mission_that_can_be_worked_out_by_hand():
    answer = dungeon(
        "room(gate) mark(hub) room(cell) put(enemy, rat, 2) key(red) back(hub) room(store) back(hub) "
        "lock(red) room(tomb) put(boss, lich {level: 7}) exit()"
    )
    assert answer["solution"]["rooms"] == [0, 1, 0, 3]
    assert [room["depth"] for room in answer["rooms"]] == [0, 1, 1, 1]
    expected = {"rooms": 4, "cycles": 0, "dead_ends": 3, "locks": 1, "route": 3, "backtracking": 0.3333}
    expected |= {"optional": 0.25, "danger": [0, 2, 0, 7], "danger_total": 9, "danger_rise": 1}
    assert {name: answer["metrics"][name] for name in expected} == expected
