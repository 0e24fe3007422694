"""The routes and the commands for one level, and what they refuse."""

import json
from xml.etree import ElementTree

import pytest
from PIL import Image
from typer.testing import CliRunner

import bocage
from bocage.cli import app


def test_the_problems_are_listed(client):
    assert client.get("/v1/levels/problems").json() == bocage.list_problems()


def test_a_file_and_a_query_are_read_as_json_is(client):
    fields = {"problem": "maze", "options": {"diagonal": True}, "targets": {"path": None}, "dna": ".#/#."}
    by_file = client.post(
        "/v1/levels/evaluate?problem=maze&options.diagonal=true&targets.path=null", content=".#\n#.\n"
    )
    assert by_file.json() == client.post("/v1/levels/evaluate", json=fields).json()
    assert by_file.json()["feasible"]


def test_a_picture_says_whether_it_has_a_solution(client):
    answer = client.post("/v1/levels/render?problem=dungeon&solution=true", content="@.DKX")
    assert (answer.headers["content-type"], answer.headers["x-solution"]) == ("image/png", "unsolvable")


@pytest.mark.parametrize(
    ("job", "fields", "said"),
    [
        ("evaluate", {"dna": "../.Z"}, "Row 2, column 2: `Z` is not a tile"),
        ("evaluate", {"dna": ".\t."}, "U+0009"),
        ("evaluate", {"dna": "../."}, "Row 2 has 1 tiles"),
        ("evaluate", {"dna": ""}, "empty"),
        ("evaluate", {"dna": "." * 70_000}, "max_cells"),
        ("evaluate", {"problem": "mase"}, "Did you mean `maze`?"),
        ("evaluate", {"preset": "braid"}, "Did you mean `braided`?"),
        ("evaluate", {"options": {"widht": 2}}, "Did you mean `width`?"),
        ("evaluate", {"options": {"width": 3}}, "`dna` makes it 2"),
        ("evaluate", {"options": {"width": [1]}}, "`options.width`"),
        ("evaluate", {"legend": {"WW": "wall"}}, "one printable character"),
        ("evaluate", {"legend": {"W": "wal"}}, "Did you mean `wall`?"),
        ("evaluate", {"legend": {"#": "floor"}}, "from the role `wall`"),
        ("evaluate", {"targets": {"pth": {"min": 1}}}, "Did you mean `path`?"),
        ("evaluate", {"targets": {"path": {"min": 2, "max": 1}}}, "below `min`"),
        ("evaluate", {"targets": {"": {"min": 1}}}, "Nothing is written"),
        ("evaluate", {"maximize": "path +"}, "Something is missing"),
        ("evaluate", {"maximize": '"far"'}, "A number is needed"),
        ("evaluate", {"maximize": 'count("Z")'}, "`Z` is not a tile"),
        ("evaluate", {"maximize": "count(path)"}, "tiles in quotes"),
        ("evaluate", {"problem": "queens", "dna": "1 3"}, "Number 2 is `3`"),
        ("evaluate", {"problem": "queens", "dna": "2,4,1,3"}, "Put spaces between"),
        ("evaluate", {"targets": {"path": 30}}, "`targets.path`: It must be an object with `min`, `max`"),
        ("evaluate", {"problem": "platformer", "dna": "XXX"}, "two rows"),
        ("evaluate", {"problem": "course", "dna": "_", "options": {"jumps": [[[1]]]}}, "`options.jumps.0.0`"),
        ("solve", {"problem": "queens", "dna": "1"}, "These have one: `maze`"),
        ("solve", {"problem": "sokoban", "dna": "@@$."}, "one player"),
        ("solve", {"problem": "dungeon", "dna": "KX"}, "one start"),
        ("solve", {"max_nodes": 10**12}, "BOCAGE_MAX_NODES"),
        ("render", {"dna": "/".join(["." * 99] * 99), "tile_size": 256}, "max_pixels"),
        ("render", {"problem": "custom"}, "`alphabet`"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(client, job, fields, said):
    answer = client.post(f"/v1/levels/{job}", json={"problem": "maze", "dna": ".."} | fields)
    assert answer.status_code == 422
    assert said in answer.json()["detail"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.xsb").write_text("; 1\n#####\n#@$.#\n#####\n\n; 2\n######\n#. $@#\n######\n")
    return lambda *words, **options: CliRunner().invoke(app, ["levels", *words], catch_exceptions=False, **options)


def test_the_command_solves_each_puzzle_of_a_collection_or_the_one_that_is_named(run):
    assert [json.loads(line)["moves"] for line in run("solve", "sokoban", "two.xsb").stdout.splitlines()] == ["R", "LL"]
    assert json.loads(run("evaluate", "sokoban", "two.xsb", "--level", "2").stdout)["metrics"]["pushes"] == 2
    assert "has 2" in run("solve", "sokoban", "two.xsb", "--level", "3").stderr
    assert "Choose one" in run("render", "sokoban", "two.xsb").stderr


def test_the_command_keeps_the_spaces_of_an_evolved_board(run):
    assert json.loads(run("solve", "sokoban", "-", input="    \n+ $ \n").stdout)["length"] == 7


def test_the_command_writes_a_tileset_beside_a_map(run, tmp_path):
    assert run("render", "sokoban", "two.xsb", "--level", "1", "-o", "one.tmx").exit_code == 0
    assert 'source="sokoban-tiles.png"' in (tmp_path / "one.tmx").read_text()
    assert (tmp_path / "sokoban-tiles.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("title", ["", "; Open\n"])
def test_the_command_keeps_the_rows_of_a_collection_that_have_no_wall(run, title):
    boards = ["    \n+ $ ", "#   \n@$ .\n    "]
    ran = run("evaluate", "sokoban", "-", input="\n".join(f"{title}{board}\n" for board in boards))
    assert [json.loads(line)["dna"] for line in ran.stdout.splitlines()] == boards


def test_a_mistyped_row_of_a_collection_is_refused_with_its_place(run):
    ran = run("solve", "sokoban", "-", input="; 1\n#####\n#@$.#\n# x #\n#####\n")
    assert ran.exit_code == 1 and "Line 4, column 3: `x` is not a tile" in ran.stderr


def test_a_puzzle_without_a_player_keeps_its_number_in_a_collection(run):
    collection = "; 1\n#####\n# $.#\n#####\n\n; 2\n#####\n#@$.#\n#####\n"
    assert "one player" in run("solve", "sokoban", "-", "--level", "1", input=collection).stderr
    assert json.loads(run("solve", "sokoban", "-", "--level", "2", input=collection).stdout)["moves"] == "R"


def test_a_tileset_that_is_there_is_kept_and_a_map_that_it_does_not_fit_gets_its_own(run, tmp_path):
    def tileset_of(*flags):
        run("render", "sokoban", "two.xsb", "--level", "1", "-o", "one.tmx", *flags)
        return tmp_path / ElementTree.parse(tmp_path / "one.tmx").find("tileset/image").get("source")

    painted = tileset_of().read_bytes() + b"painted"
    (tmp_path / "sokoban-tiles.png").write_bytes(painted)
    assert tileset_of().read_bytes() == painted
    assert Image.open(tileset_of("--tile-size", "16")).height == 16
    assert (tmp_path / "sokoban-tiles.png").read_bytes() == painted
