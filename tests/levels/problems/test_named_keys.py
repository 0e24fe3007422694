"""Keys and doors that the legend of a `dungeon` tells apart."""

from random import Random

import pytest

import bocage

LEGEND = {"r": "key:red", "R": "door:red", "b": "key:blue", "B": "door:blue"}


def asked(dna, **more):
    return {"problem": "dungeon", "dna": dna, "legend": LEGEND, **more}


def shortest_win(dna):
    """By a search whose state is the place and the set of cells that have been stood on."""
    cells = {(x, y): letter for y, row in enumerate(dna.split("/")) for x, letter in enumerate(row) if letter != "#"}
    [start] = (place for place, letter in cells.items() if letter == "@")
    keys = {place for place, letter in cells.items() if letter in "Krb"}
    found, seen = [(start, frozenset(), 0)], set()
    for (x, y), used, steps in found:
        letters = [cells[place] for place in used]
        for place in cells.keys() & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}:
            letter = "." if place in used else cells[place]
            is_open = {"D": letters.count("K") > letters.count("D"), "R": "r" in letters, "B": "b" in letters}
            if letter == "X" and keys <= used:
                return steps + 1
            state = place, used | {place} if letter in "KrbD" else used
            if letter != "X" and is_open.get(letter, True) and state not in seen:
                seen.add(state)
                found.append((*state, steps + 1))
    return 0


@pytest.mark.parametrize(
    ("dna", "route", "opened"),
    [("@r.B.X", 0, 0), ("@r.R.X", 5, 1), ("@rRRRX", 5, 3), ("@KR.X", 0, 0), ("@rD.X", 0, 0), ("@KrDRDX", 0, 0)],
)
def test_a_named_key_is_kept_and_opens_only_its_own_doors(dna, route, opened):
    metrics = bocage.evaluate_level(bocage.EvaluateRequest(**asked(dna)))["metrics"]
    assert (metrics["solved"], metrics["route"], metrics["doors_opened"]) == (bool(route), route, opened)


def test_the_solver_agrees_with_a_plain_search():
    random, won = Random(1), 0
    for _ in range(60):
        letters = random.sample("@X" + "".join(random.choices("....#KDrrRRbB", k=13)), 15)
        dna = "/".join("".join(letters[at : at + 5]) for at in (0, 5, 10))
        solved = bocage.solve_level(bocage.SolveRequest(**asked(dna)))
        assert len(solved.get("moves") or "") == shortest_win(dna), dna
        won += solved["status"] == "solved"
    assert 10 < won < 50


@pytest.mark.parametrize(("dna", "can_win"), [("@r.R.RX", True), ("@r.B.X", False)])
def test_agents_play_by_the_same_rules(dna, can_win):
    request = bocage.PlaytestRequest(**asked(dna, agent="random", episodes=20, seed=1))
    assert (bocage.playtest_level(request)["success_rate"] > 0) == can_win


def test_a_picture_gives_each_name_its_colour():
    picture = bocage.render_level(bocage.RenderRequest(**asked("@rRbBX", format="svg"))).decode()
    assert picture.count("#de3430") >= 2 and picture.count("#2c70e4") >= 2


@pytest.mark.parametrize("role", ["enemy:red", "key:", "kee:red"])
def test_only_keys_and_doors_have_names(role):
    with pytest.raises(bocage.InvalidField, match=r"legend\.r"):
        bocage.evaluate_level(bocage.EvaluateRequest(**asked("@rX", legend={"r": role})))
