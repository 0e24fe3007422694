"""`bocage levels evaluate`, `solve`, `render` and `playtest`, and the files that they read."""

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import bocage
from bocage.levels.problems import PROBLEMS

MAZE = "...\n##.\n...\n"
FORT = "# The keep\nblock -1 1 0.4 2\nblock 1 1 0.4 2\n\n# Its lord\ntarget 0 0.35 0.7 0.7\n"
TRACK = "0 0 8\n100 0 8\n100 100 8\n0 100 8\n"


def answers(ran):
    assert ran.exit_code == 0, ran.stderr
    return [json.loads(line) for line in ran.stdout.splitlines()]


@pytest.mark.parametrize("problem", ["sticks", "connect", "track", "siege"])
def test_evolved_levels_are_piped_to_the_other_commands(run, problem):
    evolve = ("levels", "evolve", problem, "-n", "2", "--seed", "1", "--population", "8", "--generations", "0")
    dnas = [level["dna"] for level in json.loads(run(*evolve, "-f", "json").stdout)["levels"]]
    printed = run(*evolve).stdout.replace("\n", "\r\n")
    assert len(dnas) == 2
    assert [one["dna"] for one in answers(run("levels", "evaluate", problem, "-", input=printed))] == dnas
    assert run("levels", "render", problem, "-", "--level", "2", input=printed).stdout.strip() == dnas[1]

    effort = {"track": {"max_steps": 5}, "siege": {"simulations": 20}}.get(problem, {}) | {"episodes": 1, "seed": 1}
    flags = [f"--set={name}={value}" for name, value in effort.items()]
    assert answers(run("levels", "playtest", problem, "-", *flags, input=printed)) == [
        json.loads(bocage.export_playtest(bocage.PlaytestRequest(problem=problem, dna=dna, **effort))) for dna in dnas
    ]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_problems_example_is_one_level(run, problem):
    assert len(answers(run("levels", "evaluate", problem, "-", input=f"{PROBLEMS[problem].example}\n"))) == 1


@pytest.mark.parametrize(
    ("problem", "text", "count"),
    [
        ("siege", FORT, 1),
        ("siege", "# Two forts\n\n" + " \n".join([FORT.replace("\n\n", "\n")] * 2), 2),
        ("track", TRACK.replace("\n", "\n\n"), 1),
        ("track", f"\n{TRACK}\t\n{TRACK}\n", 2),
        ("sticks", "3 5 7\r \r1 2\r", 2),
        ("connect", "...\r...\r\r....\r....\r", 2),
    ],
)
def test_an_empty_line_parts_only_whole_levels(run, problem, text, count):
    assert len(answers(run("levels", "evaluate", problem, "-", input=text))) == count


def test_a_mistake_names_its_level_and_its_line_and_no_file_is_written(run):
    ran = run("levels", "evaluate", "track", "-", "-o", "a.jsonl", input=f"{TRACK}\n{TRACK.replace('0 100', 'x 100')}")
    assert ran.exit_code == 1 and "level 2: `dna`: Line 8" in ran.stderr
    assert not Path("a.jsonl").exists()


@pytest.mark.parametrize("name", ["a.json", "a.png"])
def test_a_format_that_holds_one_level_asks_which(run, name):
    ran = run("levels", "playtest", "maze", "-", "-o", name, input=f"{MAZE}\n{MAZE}")
    assert ran.exit_code == 1 and "`--level`: The file has 2 levels" in ran.stderr


def test_options_and_targets_are_given_as_to_evolve(run):
    [two] = answers(run("levels", "evaluate", "connect", "-", "-O", "k=2", "-t", "free=20..", input="...\n...\n..."))
    assert two["metrics"]["value"] == 1
    assert {"target": "free", "value": 9, "min": 20} in two["missed"]


@pytest.mark.parametrize(
    ("format", "picture"), [("png", "curve"), ("png", "heatmap"), ("svg", "failures"), ("gif", "replay")]
)
def test_playtest_draws_each_picture(run, format, picture):
    name = f"play.{format}"
    ran = run("levels", "playtest", "maze", "-", "--episodes", "30", "--picture", picture, "-o", name, input=MAZE)
    seed = int(ran.stderr.rpartition("seed: ")[2])
    drawn = Path(name).read_bytes()
    asked = bocage.PlaytestRequest(problem="maze", dna=MAZE, episodes=30, picture=picture, format=format, seed=seed)
    assert drawn == bocage.export_playtest(asked)
    kind = ElementTree.fromstring(drawn).tag[-3:] if format == "svg" else Image.open(io.BytesIO(drawn)).format
    assert kind.lower() == format


@pytest.mark.parametrize(("problem", "dna"), [("maze", MAZE), ("sticks", "1 2")])
def test_the_moves_of_a_solution_are_a_demonstration(run, problem, dna):
    [solved] = answers(run("levels", "solve", problem, "-", input=dna))
    moves = solved["moves"]
    flags = (
        "--seed",
        "1",
        "--episodes",
        "3",
        "--demonstration",
        moves if isinstance(moves, str) else json.dumps(moves),
    )
    asked = bocage.PlaytestRequest(problem=problem, dna=dna, seed=1, episodes=3, demonstrations=[moves])
    assert answers(run("levels", "playtest", problem, "-", *flags, input=dna)) == [bocage.playtest_level(asked)]
