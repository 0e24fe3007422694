"""`bocage levels evolve` and `bocage levels search`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from rich.console import Console

from bocage.cli import messages
from bocage.jobs.table import EVOLVE, SEARCH
from tests.levels import checkers
from tests.support.runs import evolve

LONG = ("levels", "evolve", "maze", "--maximize", "path", "--seed", "1", "--population", "10")


@pytest.fixture(autouse=True, scope="module")
def compiled_kernels():
    """A first start says on standard error what it compiles."""
    EVOLVE.warm_up()
    SEARCH.warm_up()


def test_evolve_prints_the_levels_that_the_function_gives(run):
    ran = run("levels", "evolve", "dungeon", "-n", "2", "--seed", "3", "-t", "route=30..40", "-O", "width=13")
    answer = evolve(
        problem="dungeon", count=2, seed=3, targets={"route": {"min": 30, "max": 40}}, options={"width": 13}
    )
    assert (ran.stdout, ran.stderr) == ("\n\n".join(level["dna"] for level in answer["levels"]) + "\n", "")


def test_search_mends_a_level_from_a_file(run):
    Path("board.txt").write_text("1 2 3 4 5 6 7 8 9\n")
    ran = run("levels", "search", "queens", "--dna", "board.txt")
    assert len(ran.stdout.split()) == 9 and checkers.queens_metrics(ran.stdout) == {"conflicts": 0}
    assert ran.stderr.startswith("seed: ")


def test_a_state_file_carries_a_run_on(run):
    for _ in range(2):
        run(*LONG, "--generations", "4", "--state", "run.state", "-o", "resumed.json")
    whole = json.loads(run(*LONG, "--generations", "8", "-f", "json").stdout)
    assert json.loads(Path("resumed.json").read_text())["state"] == whole["state"]


def test_a_library_grammar_is_bred_by_its_name(run):
    ran = run("levels", "evolve", "course", "--grammar", "foothills", "-p", "difficulty=1", "--population", "20")
    assert checkers.is_feasible("course", ran.stdout.strip())


@pytest.mark.parametrize("generations", ["0", "12"])
def test_the_history_is_plotted(run, generations):
    for name in ("history.svg", "history.png"):
        run(*LONG, "--generations", generations, "--plot", name)
    words = {element.text for element in ElementTree.parse("history.svg").iter()}
    assert {"best", "mean", "diversity", "best score", "generation"} <= words
    assert len(Image.open("history.png").convert("RGB").getcolors(1 << 20)) > 10


def test_a_terminal_is_shown_a_progress_bar_on_standard_error(run, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(messages, "errors", Console(stderr=True, force_terminal=True, width=120))
    ran = run(*LONG, "--generations", "5")
    assert "generation 5: fitness 1.000" in ran.stderr and set(ran.stdout) == set("#.\n")


def test_a_target_that_is_missed_is_named(run):
    ran = run("levels", "evolve", "maze", "-t", "path=500..", "--generations", "2", "--seed", "1")
    assert "0 feasible" in ran.stderr and "The best misses path=500.., with " in ran.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["mase"], 1, "`maze`"),
        (["maze", "-t", "path=long"], 1, "targets.path"),
        (["maze", "-t", "path"], 2, "no target"),
        (["maze", "-t", "path=30-40"], 2, "path=30..40"),
        (["maze", "--algorithm", "anneal"], 1, "/v1/levels/search"),
        (["maze", "--plot", "a.gif"], 2, ".png"),
        (["maze", "-o", "a.png"], 2, "text or json"),
        (["maze", "-o", "a.gif"], 2, "text or json"),
        (["maze", "--state", "nowhere/run.state"], 1, "no such folder"),
        (["maze", "--state", "run.state", "--watch"], 2, "--watch"),
    ],
)
def test_a_mistake_is_explained(run, arguments, code, words):
    ran = run("levels", "evolve", *arguments)
    assert ran.exit_code == code and words in ran.stderr


def test_search_says_where_a_genetic_algorithm_belongs(run):
    assert "/v1/levels/evolve" in run("levels", "search", "maze", "--algorithm", "genetic").stderr


@pytest.mark.parametrize("problem", ["dungeon", "maze", "sokoban", "platformer", "course", "queens"])
def test_several_evolved_levels_are_read_back(run, problem):
    run("levels", "evolve", problem, "-n", "2", "--seed", "1", "-o", "two.txt")
    evolved = [level.get("xsb", level["dna"]) for level in evolve(problem=problem, count=2, seed=1)["levels"]]
    assert [
        json.loads(line)["dna"] for line in run("levels", "evaluate", problem, "two.txt").stdout.splitlines()
    ] == evolved
    assert json.loads(run("levels", "evaluate", problem, "two.txt", "--level", "2").stdout)["dna"] == evolved[1]


def test_a_level_is_mended_in_place_or_from_standard_input(run):
    Path("board.txt").write_text("1 2 3 4 5 6 7 8\n")
    piped = run("levels", "search", "queens", "--seed", "1", "--dna", "-", input="1 2 3 4 5 6 7 8\n")
    run("levels", "search", "queens", "--seed", "1", "--dna", "board.txt", "-o", "board.txt")
    assert Path("board.txt").read_text() == piped.stdout
    assert checkers.queens_metrics(piped.stdout) == {"conflicts": 0}


CELLARS = (
    b"; Mine\r\nFirst\r\n@..K..X\r\n.e...e.\r\n\r\nSecond\r\n@.K.X..\r\n.......\r\n.......\r\n\r\nThird\r\n@KX\r\n"
)
MEND = ("levels", "search", "dungeon", "--seed", "1", "--dna", "d.txt", "--level", "2", "--max-evaluations", "3000")


def test_a_level_is_not_replaced_by_one_that_misses_its_targets(run):
    Path("d.txt").write_bytes(CELLARS)
    ran = run(*MEND, "-t", "route=500..600", "-o", "d.txt")
    assert ran.exit_code == 1 and "`d.txt` is as it was" in ran.stderr
    assert Path("d.txt").read_bytes() == CELLARS


def test_mending_a_level_keeps_the_rest_of_its_file(run):
    Path("d.txt").write_bytes(CELLARS)
    mended = run(*MEND).stdout
    assert run(*MEND, "-o", "./d.txt").exit_code == 0 and checkers.dungeon_metrics(mended.strip())["route"] >= 10
    old = b"@.K.X..\r\n.......\r\n.......\r\n"
    assert Path("d.txt").read_bytes() == CELLARS.replace(old, mended.replace("\n", "\r\n").encode())


@pytest.mark.parametrize(
    "words",
    [
        "evolve course --grammar g.txt -o g.txt",
        "evolve course --grammar g.txt --state g.txt",
        "evolve maze --fixed f.txt -o f.txt",
        "evolve maze --fixed f.svg --plot f.svg",
        "evolve maze --state run -o run",
        "evolve maze --state new.svg --plot new.svg",
        "search maze --dna d.txt --fixed f.txt -o f.txt",
        "search maze --dna d.txt --state d.txt",
        "search maze --dna d.txt -o d.txt -f json",
        "search maze --dna d.txt -o d.txt -n 2",
        "search maze --dna d.txt -o d.txt --set scoring=caller",
        "search sokoban --dna s.slc -o s.slc",
        "evaluate maze d.txt -f json -o d.txt",
        "solve maze d.txt -f json -o d.txt",
        "playtest maze d.txt -f json -o d.txt",
        "render maze d.txt -o d.txt",
    ],
)
def test_no_input_is_lost(run, words):
    files = {"g.txt": 'c -> "___"', "f.txt": "??\n??", "f.svg": "??\n??", "d.txt": "..\n..", "run": "bocage1"}
    files["s.slc"] = "<SokobanLevels><Level><L>#@$.#</L></Level></SokobanLevels>"
    for name, text in files.items():
        Path(name).write_text(text)
    assert run("levels", *words.split()).exit_code == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_an_evolved_puzzle_is_walled_in_and_outlives_an_editor_that_trims_spaces(run):
    run("levels", "evolve", "sokoban", "-n", "5", "--seed", "1", "-o", "five.xsb")
    puzzles = [puzzle.split("\n") for puzzle in Path("five.xsb").read_text().strip().split("\n\n")]
    assert {tile for rows in puzzles for tile in rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)} == {
        "#"
    }
    solved = [json.loads(line)["length"] for line in run("levels", "solve", "sokoban", "five.xsb").stdout.splitlines()]
    assert solved == [level["metrics"]["moves"] for level in evolve(problem="sokoban", count=5, seed=1)["levels"]]
    run("levels", "render", "sokoban", "-", "-o", "one.xsb", input="+ $ \n    \n")
    assert Path("one.xsb").read_text() == "######\n#+ $ #\n#    #\n######\n"


def test_a_games_own_extension_gets_text_and_a_word_of_warning(run):
    ran = run("levels", "evolve", "queens", "-o", "one.lvl")
    assert "`.lvl`" in ran.stderr
    assert checkers.queens_metrics(Path("one.lvl").read_text()) == {"conflicts": 0}


def test_plain_text_is_not_written_under_the_name_of_an_xml_collection(run):
    ran = run("levels", "evolve", "sokoban", "-o", "e.slc")
    assert ran.exit_code == 2 and ".xsb" in ran.stderr and not Path("e.slc").exists()
