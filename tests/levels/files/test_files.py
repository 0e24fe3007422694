"""Level files, as people save them, are read alike by Python and over HTTP."""

import json

import pytest

import bocage
from bocage.core.errors import InvalidField
from bocage.jobs.schemas.common import validated
from tests.support.runs import evolve, search

THREE = "First\n#####\n#@$.#\n#####\n\nSecond\n2(3#)|#.-$@#|6#\n\nThird\n7#|#@$2-.#|7#\n"
NOTES = "######\n#@$ .#\n######\nComment:\nDo not do this:\n###\n#@$#\n###\nComment-End:\n\n#####\n#.$@#\n#####\n"
SLC = """<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels>
 <LevelCollection>
  <Level Id="Été" Width="6" Height="3">
   <L>######</L>
   <L>#@$ .#</L>
   <L>######</L>
  </Level>
 </LevelCollection>
</SokobanLevels>
"""
UNDER = "Title: My set\n\n#####\n#@$.#\n#####\nTitle: One\nAuthor: Ann\n\n#####\n#.$@#\n#####\nTitle: Two\n"
PUZZLE = "  ####\n###  #\n#@$ .#\n######"
CELLAR = "@..#..X\n.#.#.##\nK#....."


def evaluate(problem, dna, **fields):
    return bocage.evaluate_level(validated(bocage.EvaluateRequest, {"problem": problem, "dna": dna, **fields}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (THREE, [("First", "R"), ("Second", "LL"), ("Third", "RRR")]),
        (NOTES, [(None, "RR"), (None, "L")]),
        (SLC, [("Été", "RR")]),
        (UNDER, [("One", "R"), ("Two", "L")]),
        ("Level 1\n#####\n#@$.#\n#####\nLevel 2\n#####\n#.$@#\n#####", [("Level 1", "R"), ("Level 2", "L")]),
        ("#1\n#####\n#@$.#\n#####\n     \n#####\n#.$@#\n#####\n-----\n", [("1", "R"), (None, "L")]),
        ("5#|#@$.#|5#\n5#|#.$@#|5#", [(None, "R"), (None, "L")]),
        ("#####\n#pb.#\n#####", [(None, "R")]),
        ("16#\n#@$11-.#\n16#", [(None, "R" * 12)]),
    ],
)
def test_every_puzzle_of_a_collection_is_answered_with_its_title(client, text, expected):
    lines = client.post("/v1/levels/solve?problem=sokoban&format=jsonl", content=text.encode()).text.splitlines()
    assert [(one.get("title"), one["moves"]) for one in map(json.loads, lines)] == expected
    last = bocage.solve_level(bocage.SolveRequest(problem="sokoban", dna=text, level=len(expected)))
    assert last == json.loads(lines[-1])


@pytest.mark.parametrize("job", ["evaluate", "solve", "render", "playtest", "search"])
def test_a_request_about_one_level_lists_those_of_a_collection(client, job):
    answer = client.post(f"/v1/levels/{job}", json={"problem": "sokoban", "dna": THREE})
    assert answer.status_code == 422 and "3 levels: `First`, `Second` and `Third`" in answer.json()["detail"]
    assert answer.json()["levels"][1] == {"level": 2, "title": "Second", "line": 7}


def each_line(text, form):
    return "".join(form.format(line) for line in text.split("\n"))


SAVED = {
    "indented": lambda text: each_line(text, "    {}\n"),
    "indented by a tab": lambda text: each_line(text, "\t{}\n"),
    "trailing spaces": lambda text: each_line(text, "{}  \n"),
    "windows": lambda text: "\ufeff" + each_line(text, "{}\r\n") + "\x1a",
    "lines of spaces round it": lambda text: f"   \n\n{text}\n  \n",
    "a comment": lambda text: f"; By Ann\n{text}\n",
    "a title": lambda text: f"My first level\n\n{text}\n",
    "a fence": lambda text: f"```\n{text}\n```\n",
}
CLEAN = {one["name"]: one["example"] for one in bocage.list_problems()["problems"] if one["name"] != "custom"}


@pytest.mark.parametrize(("problem", "dna"), (CLEAN | {"sokoban": PUZZLE}).items(), ids=list(CLEAN))
def test_a_file_as_people_save_it_is_the_clean_level(problem, dna):
    clean = evaluate(problem, dna)
    for name, saved in SAVED.items():
        assert evaluate(problem, saved(dna)) | {"title": name} == clean | {"title": name}


@pytest.mark.parametrize(("problem", "dna"), [("dungeon", CELLAR), ("sokoban", PUZZLE)])
def test_a_line_of_spaces_within_a_level_does_not_part_it(problem, dna):
    rows = dna.split("\n")
    assert evaluate(problem, "\n".join([*rows[:2], "  ", *rows[2:]])) == evaluate(problem, dna)


@pytest.mark.parametrize("mark", ",;\t ")
def test_a_grid_from_a_spreadsheet_is_the_clean_level(mark):
    assert evaluate("dungeon", "\n".join(map(mark.join, CELLAR.split()))) == evaluate("dungeon", CELLAR)


def test_a_banner_is_no_puzzle_and_a_puzzle_in_other_letters_is_not_passed_over():
    assert evaluate("sokoban", f"#########\n# Hello #\n#########\n\n{PUZZLE}")["metrics"]["solved"]
    with pytest.raises(InvalidField, match="2 levels"):
        evaluate("sokoban", f"#####\n#&ox#\n#####\n\n{PUZZLE}")


def test_the_space_outside_a_puzzles_walls_is_no_room():
    assert evaluate("sokoban", PUZZLE)["metrics"]["regions"] == 1


def test_a_crate_outside_the_walls_is_decoration_only_where_the_puzzle_is_whole_without_it():
    assert evaluate("sokoban", "$ ######\n  #@$..#\n  ######")["metrics"]["crates"] == 2


def test_a_space_that_the_legend_makes_a_tile_is_kept():
    assert evaluate("maze", "  # \n    \n  # ", legend={" ": "floor"})["metrics"]["openness"] == 10 / 12


def test_a_template_is_read_as_a_level_is():
    fields = {"problem": "maze", "seed": 1, "generations": 0}
    assert (
        evolve(**fields, fixed="; Mine\r\n  #???  \r\n  ???.\r\n")["best"]
        == evolve(**fields, fixed="#???/???.")["best"]
    )


@pytest.mark.parametrize(
    ("problem", "text", "line", "column", "said"),
    [
        ("sokoban", "######\n#@ . #\n#  4 #\n######", 3, 4, "Row 3, column 4: `4` is not a tile"),
        ("sokoban", "######/#@$.2 /######", 1, 12, "`2` is not a tile"),
        ("sokoban", "; One\n\n#####\n#@$.#\n##x##", 5, 3, "`x` is not a tile"),
        ("sokoban", "#####\n#@$.#\n####3", 3, 5, "no tile or group"),
        ("dungeon", "@,.,K\n.,Z,X", 2, 3, "`Z` is not a tile"),
        ("sokoban", "5#|#@$.#|(5#", 1, 10, "no tile or group"),
        ("sokoban", SLC.replace("$ .", "$x."), 6, 10, "`x` is not a tile"),
        ("sokoban", SLC.replace("</Level>", ""), 9, 4, "not valid XML"),
        ("sokoban", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', 1, 25, "entity"),
        ("dungeon", "@.K/.ZX", 1, 6, "Row 2, column 2: `Z`"),
        ("dungeon", "The cellar\n\n  @.K\n  .ZX", 4, 4, "`Z` is not a tile"),
        ("dungeon", "WWWWW\n@.K.X", 1, 1, "`W` is not a tile"),
        ("dungeon", "@.K\n.@X", 2, 2, "one start"),
        ("maze", "..\n...\n...", 1, 3, "Row 1 has 2 tiles"),
        ("platformer", "@-M\nXXX", 1, 3, "second start"),
        ("course", "\n__z_", 2, 3, "`z` is not a tile"),
        ("queens", "; Four\n2 4 9 3", 2, 5, "Number 3 is `9`"),
        ("sticks", "3  x", 1, 4, "Pile 2"),
        ("connect", "xxx\nooo\nx..", 2, 1, "A line starts here"),
        ("track", "x y width\n0 0 8\n9 O 8\n9 9 8", 3, 3, "`y` is `O`"),
        ("siege", "# A hut\ntarget 0 0.35 0.7 0.7 / blok 5 1 1 2", 2, 25, "`blok`"),
    ],
)
def test_a_mistake_has_its_place_in_the_text_as_data(client, problem, text, line, column, said):
    route = "evaluate" if problem in ("queens", "track") else "solve"
    answer = client.post(f"/v1/levels/{route}", json={"problem": problem, "dna": text}).json()
    [found] = answer["diagnostics"]
    assert (found["line"], found["column"]) == (line, column) and said in answer["detail"]


@pytest.mark.parametrize(("run", "field"), [(evolve, "fixed"), (search, "dna")])
def test_a_runs_own_text_has_places_too(run, field):
    with pytest.raises(InvalidField, match=f"`{field}`: Line 3, column 2") as refused:
        run(problem="maze", **{field: "; Mine\n...\n.Z."})
    assert refused.value.diagnostics[0]["line"] == 3


def test_run_lengths_cannot_make_a_vast_level():
    with pytest.raises(bocage.BocageError, match="max_cells"):
        evaluate("sokoban", "@$.|99999(99999(99999#))")
