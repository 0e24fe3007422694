"""Each mistake is refused with its cause and its line."""

import pytest

import bocage
from tests.dungeons.missions import dungeon, exported

K5 = "room(a) mark(a) room(b) mark(b) room(c) mark(c) link(a) room(d) link(a) link(b) room(e) link(a) link(b)"
MISTAKES = {
    "no-key": (["room(a)", "lock(red)", "room(b) exit()"], "`red` lock has no key"),
    "no-lock": (["room(a)", "key(red)", "exit()"], "`red` key opens no door"),
    "unreachable": (["room(a)", "lock(red) room(b)", "key(red) exit()"], r"key, from line \d, .* behind the lock"),
    "trap": (
        ["room(a) mark(hub) key(small)", "lock(small) room(closet) back(hub)", "lock(small) room(b) exit()"],
        r"small key can be wasted.*take the `small` key, unlock room 1 \(`closet`\)\. The `small` lock from line",
    ),
    "unknown-mark": (["room(a) mark(hub) room(b)", "back(hob)", "exit()"], "`hob`, and no room has that mark"),
    "no-exit": (["room(a)", "room(b)"], "no exit"),
    "not-planar": ([K5, "link(c)", "room(f) exit()"], r"`link`, from room 4 \(`e`\) to room 2 .* not planar"),
    "unknown-action": (["room(a)", "exits()"], "no action `exits`"),
    "wrong-arguments": (["room(a)", "room(b, shape = rund) exit()"], "no shape `rund`"),
    "no-door": (["room(a) exit()", "secret()"], "no door follows"),
    "two-locks": (["room(a) key(red) key(blue) lock(red)", "lock(blue) room(b) exit()"], "has a lock already"),
    "self-link": (["room(a) mark(a)", "link(a) exit()"], "to itself"),
    "no-room-yet": (["secret()", "key(red) room(a) exit()"], "before the first room"),
    "too-many-things": (["room(a) exit()", "put(enemy, rat, 1000000000)"], "things in one room"),
}


def grammar_of(lines):
    return "kind: dungeon\ndungeon -> " + "\n  ".join(lines)


@pytest.mark.parametrize("code", MISTAKES)
def test_it_names_the_line_in_a_mission_in_a_grammar_and_in_check(code):
    lines, said = MISTAKES[code]
    for line, source in ((2, {"mission": "\n".join(lines)}), (3, {"grammar": grammar_of(lines)})):
        with pytest.raises(bocage.BocageError, match=f"Line {line}, .*{said}") as refusal:
            dungeon(**source)
        assert (refusal.value.diagnostics[0]["code"], refusal.value.diagnostics[0]["line"]) == (code, line)
    checked = bocage.check_grammar(bocage.CheckRequest(grammar=grammar_of(lines)))
    assert not checked["valid"] and (code, 3) in [(found["code"], found["line"]) for found in checked["diagnostics"]]


def test_a_key_that_can_be_walked_past_before_a_drop_is_a_trap():
    with pytest.raises(bocage.NothingFits, match="one-way door can strand") as refusal:
        dungeon("room(a)\nkey(red)\none_way() room(pit)\nlock(red) room(b) exit()")
    assert refusal.value.extra["moves"] == ["drop into room 1 (`pit`)"]
    assert [found["line"] for found in refusal.value.diagnostics] == [3, 4, 2]


def test_a_result_that_fails_is_passed_over_and_check_gives_the_share():
    grammar = grammar_of(["room(a) way room(b) exit()"]) + "\nway -> key(red) lock(red) | lock(red) : 3"
    assert all(dungeon(grammar=grammar, seed=seed)["doors"][0]["lock"] == "red" for seed in range(5))
    checked = bocage.check_grammar(bocage.CheckRequest(grammar=grammar))
    assert checked["valid"] and checked["missions"]["share"] == pytest.approx(0.25, abs=0.15)
    assert [(found["code"], found["line"]) for found in checked["warnings"]] == [("no-key", 3)]


@pytest.mark.parametrize("size", [[4, 4], [12, 8], [500, 6]])
def test_a_max_size_too_small_names_the_room_that_has_no_place(size):
    with pytest.raises(bocage.NothingFits, match=r"Line \d+, .*no place for room \d+ .* `max_size` of"):
        dungeon(library="crypt", max_size=size)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"library": "crypt"}, "library"),
        ({"params": {"size": 2}}, "params"),
        ({"mission": None, "grammar": "room(a) exit()", "start": "a"}, "start"),
        ({"labels": True}, "labels"),
        ({"format": "ldtk", "solution": True}, "solution"),
        ({"max_size": [9]}, "max_size"),
        ({"templates": {"a": 3}}, "templates.a"),
    ],
)
def test_a_field_that_is_wrong_or_would_have_no_effect_is_a_422(client, fields, named):
    answer = client.post("/v1/dungeons", json={"mission": "room(a) exit()"} | fields)
    assert answer.status_code == 422 and answer.json()["errors"][0]["field"] == named


def test_a_grammar_with_no_rooms_says_so():
    with pytest.raises(bocage.InvalidGrammar, match="no rooms"):
        exported("json", grammar="greeting -> hello")


@pytest.mark.parametrize(
    ("grammar", "said"),
    [
        (grammar_of(["room(a) secret room(b) exit()"]), "Line 2, .*`secret` has no brackets"),
        (grammar_of(["room(a) put(enemy, 3) exit()"]), "Line 2, .*`3` stands where a name does"),
        ("kind: world\nplant -> oak", "This is a world grammar"),
    ],
)
def test_a_slip_that_would_be_misread_is_refused(grammar, said):
    with pytest.raises(bocage.InvalidGrammar, match=said):
        dungeon(grammar=grammar)
