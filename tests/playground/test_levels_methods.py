"""Local search, grammars, legends and stepping through a solution, each judged by the library's own answer."""

import json

import pytest

import bocage
from tests.playground.levels import measures, rows

pytestmark = pytest.mark.browser


def test_a_local_search_is_the_services_and_goes_on(opened):
    levels = opened(problem="maze", maximize="path", count=1, evaluations=300).choose("Algorithm", "Annealing")
    request = bocage.SearchRequest(problem="maze", maximize="path", max_evaluations=600, seed=7)
    assert rows(levels.press("Go on").settle()) == bocage.search_levels(request)["best"]["dna"].splitlines()
    assert levels.value("Evaluations") == "600"
    assert levels.choose("Algorithm", "Gradient, for real genes").banner.inner_text().startswith("Algorithm: ")
    levels.excuse("422")


def test_a_search_starts_from_a_level_of_your_own(opened):
    levels = opened(pasted="@.......\n........\n...K....\n.......X", view="dna")
    assert "Misses" in levels.control("Measures").inner_text()
    found = rows(levels.press("Search from this level").settle())
    assert (len(found[0]), len(found), measures(levels)["solved"][1]) == (8, 4, "1")
    assert '"dna":"@.......' in levels.curl("The run's levels")


def test_a_library_grammar_is_bred_under_its_parameters_and_a_mistake_in_it_is_marked(opened):
    levels = opened().open_from_library("foothills").enter("Generations", 1).enter("difficulty, exactly", 3)
    run = json.loads(levels.download("The run's levels"))
    fields = {"algorithm": "map_elites", "stop_early": False, "count": 4, "generations": 1, "seed": 7}
    request = bocage.EvolveRequest(problem="course", library="foothills", params={"difficulty": 3}, **fields)
    assert run["levels"] == bocage.evolve_levels(request)["levels"]
    assert levels.write(levels.editor.input_value() + "\nact -> (").is_stale
    assert levels.diagnostics.count() == 1


@pytest.mark.parametrize("problem", ["dungeon", "course", "queens"])
def test_a_problem_has_a_grammar_to_start_from(opened, problem):
    levels = opened(problem=problem, generations=1, count=1).choose("Mutate", "A grammar")
    assert (levels.banner.inner_text(), levels.diagnostics.count()) == ("", 0)
    assert '"grammar":' in levels.curl("The run's levels")


def test_a_legend_spells_what_is_bred_and_painted_and_reads_what_is_pasted(opened):
    levels = opened(view="dna", fixed={"0,0": "#", "1,0": "."})
    levels.bench.get_by_text("Legend").click()
    level = "".join(rows(levels.enter("Wall", "W").enter("Floor", "_").enter("Enemy", "OG")))
    assert level.startswith("W_")
    assert set(level) <= set("W_OG@KX$D")
    levels.control("DNA").fill("@_OK\nWG_X")
    assert measures(levels.settle())["enemies"][1] == "2"


def test_an_agent_that_suits_the_level_plays_it(opened):
    puzzle = "########\n#      #\n# $$$$ #\n#@     #\n# .... #\n#      #\n########"
    assert "planner" in opened(problem="sokoban", pasted=puzzle).control("Playtest").inner_text()


def test_a_solution_is_stepped_through_with_its_pushes(opened):
    levels = opened(problem="sokoban", pasted="######\n#@ $.#\n# $ .#\n######", view="solution")
    moves = json.loads(levels.download("Solution"))["moves"]
    said, pictures = [], set()
    for _ in moves:
        said.append(levels.press("Step on").stage.locator(".stepper output").inner_text())
        pictures.add(levels.stage.locator(".position canvas").evaluate("canvas => canvas.toDataURL()"))
    assert (
        "".join(words.split(": ")[1][0].upper() if "push" in words else words.split(": ")[1][0] for words in said)
        == moves
    )
    assert (said[-1].endswith("push 3 of 3"), len(pictures)) == (True, len(moves))
    levels.control("Step").press("Home")
    levels.stage.get_by_role("img", name="The sokoban: Solution").wait_for()


@pytest.mark.parametrize(
    ("problem", "dna"), [("course", "____gg___p___"), ("connect", ".../.../..."), ("sticks", "1 3")]
)
def test_other_solutions_are_stepped_through_to_their_end(opened, problem, dna):
    levels = opened(problem=problem, pasted=dna, view="solution", episodes=10)
    length = json.loads(levels.download("Solution"))["length"]
    levels.control("Step").press("End")
    levels.stage.locator(".position > *").wait_for()
    assert levels.stage.locator(".stepper output").inner_text().startswith(f"Move {length} of {length}")
