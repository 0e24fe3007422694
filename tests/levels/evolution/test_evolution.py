"""Evolution and local search find levels that the slow checkers accept."""

from itertools import combinations

import pytest

from tests.levels import checkers
from tests.support.corpus import example
from tests.support.runs import candidates_of, contents, evolve, refusal, search

PLAYABLE = ["maze", "dungeon", "sokoban", "platformer", "course"]
ROOM = "/".join(["???????????", "?#####?????", "?#.@.#?????", "?#....?????", "?#####?????", *["???????????"] * 2])


def population(answer):
    return contents(answer["state"])["members"]["dna"]


@pytest.mark.parametrize("problem", PLAYABLE)
def test_default_settings_give_a_feasible_level_on_every_seed(problem):
    for seed in range(20):
        answer = evolve(problem=problem, seed=seed)
        assert answer["stopped"] == "found" and checkers.is_feasible(problem, answer["best"]["dna"]), seed


def test_a_dungeon_has_a_route_of_30_to_40_on_every_seed():
    for seed in range(20):
        dna = evolve(problem="dungeon", targets={"route": {"min": 30, "max": 40}}, seed=seed)["best"]["dna"]
        assert 30 <= checkers.dungeon_metrics(dna)["route"] <= 40 and checkers.is_feasible("dungeon", dna), seed


@pytest.mark.parametrize(
    ("problem", "tiles_apart"), [("maze", 25), ("dungeon", 15), ("sokoban", 6), ("platformer", 40), ("course", 10)]
)
def test_ten_levels_really_differ(problem, tiles_apart):
    dnas = [level["dna"] for level in evolve(problem=problem, count=10, seed=1)["levels"]]
    assert len(dnas) == 10 and all(checkers.is_feasible(problem, dna) for dna in dnas)
    assert min(sum(map(str.__ne__, one, other)) for one, other in combinations(dnas, 2)) >= tiles_apart


def test_levels_that_are_hard_to_find_are_no_near_copies_either():
    answer = evolve(problem="queens", options={"n": 20}, count=10, seed=1)
    boards = [level["dna"].split() for level in answer["levels"]]
    assert answer["stopped"] == "found" and len(boards) == 10
    assert min(sum(map(str.__ne__, one, other)) for one, other in combinations(boards, 2)) >= 10


@pytest.mark.parametrize(
    ("job", "algorithm", "n"),
    [
        (evolve, "genetic", 8),
        (evolve, "steady_state", 8),
        (evolve, "map_elites", 8),
        (evolve, "genetic", 64),
        (search, "anneal", 50),
        (search, "hill_climb", 50),
    ],
)
def test_queens_are_solved(job, algorithm, n):
    for seed in range(3):
        dna = job(problem="queens", options={"n": n}, algorithm=algorithm, seed=seed)["best"]["dna"]
        assert len(dna.split()) == n and checkers.queens_metrics(dna) == {"conflicts": 0}


@pytest.mark.parametrize(("job", "budget"), [(evolve, {"generations": 20}), (search, {"max_evaluations": 2000})])
def test_maximize_raises_a_metric_among_feasible_levels_for_the_whole_budget(job, budget):
    answer = job(problem="maze", maximize="path", seed=1, **budget)
    best, history = answer["best"], answer["history"]
    assert answer["stopped"] == "budget" and checkers.is_feasible("maze", best["dna"])
    assert best["score"] == checkers.maze_metrics(best["dna"])["path"] == history[-1]["best_score"]
    assert best["score"] > history[0]["best_score"]


def test_the_history_shows_a_population_that_improves_and_draws_together():
    answer = evolve(problem="queens", options={"n": 100}, generations=20, seed=1)
    first, last = answer["history"][0], answer["history"][-1]
    assert first["mean"] < first["best"] < last["mean"] < last["best"] == answer["best"]["fitness"]
    assert first["diversity"] > 0.9 > 0.5 > last["diversity"] > 0
    assert last["evaluations"] == answer["evaluations"] == 100 + 20 * 98, "elites are not scored again"


def test_annealing_goes_downhill_at_times_and_hill_climbing_never_does():
    def falls(algorithm):
        fields = {"problem": "queens", "options": {"n": 30}, "algorithm": algorithm, "neighbours": 2, "seed": 1}
        state, conflicts = None, []
        for _ in range(80):
            answer = search(**fields, max_evaluations=2, state=state)
            state = answer["state"]
            conflicts.append(checkers.queens_metrics(population(answer)[0])["conflicts"])
        return sum(map(int.__lt__, conflicts, conflicts[1:]))

    assert falls("anneal") > falls("hill_climb") == 0


def test_hill_climbing_starts_again_when_it_is_stuck():
    answer = search(problem="queens", options={"n": 3}, algorithm="hill_climb", max_evaluations=2000, seed=1)
    assert contents(answer["state"])["starts"] > 1


def test_a_search_starts_from_the_dna_that_it_is_given():
    assert search(problem="queens", dna="1 5 8 6 3 7 2 4", seed=1)["evaluations"] == 1
    broken = "...#...#/.#.#.#.#/.#.#.#.#/.#...#.."
    mended = search(problem="maze", dna=broken, algorithm="hill_climb", seed=1)["best"]
    assert mended["feasible"] and sum(map(str.__ne__, mended["dna"].replace("\n", "/"), broken)) <= 6


def test_an_archive_has_each_elite_in_the_cell_that_its_metrics_name():
    axes = [{"metric": "path", "min": 0, "max": 100, "bins": 10}, 'count("#")']
    archive = evolve(problem="maze", algorithm="map_elites", axes=axes, generations=10, stop_early=False, seed=1)[
        "archive"
    ]
    cells = [tuple(elite["cell"]) for elite in archive["elites"]]
    assert len(set(cells)) == len(cells) > 15
    walls = archive["axes"][1]
    for elite in archive["elites"]:
        share = (elite["dna"].count("#") - walls["min"]) / (walls["max"] - walls["min"])
        assert elite["cell"] == [min(checkers.maze_metrics(elite["dna"])["path"] // 10, 9), min(int(share * 12), 11)]


def test_a_fixed_room_is_in_every_level():
    answer = evolve(problem="dungeon", fixed=ROOM, crossover_rate=0.5, generations=5, stop_early=False, seed=1)
    assert checkers.is_feasible("dungeon", answer["best"]["dna"])
    for dna in population(answer):
        assert all(wanted in ("?", tile) for wanted, tile in zip(ROOM, dna.replace("\n", "/"), strict=True))


def test_a_fixed_queen_stays_and_the_rest_is_still_a_permutation():
    answer = evolve(problem="queens", fixed="* * 1 * * * * * * 4 * *", free="*", crossover="order", seed=1)
    assert checkers.queens_metrics(answer["best"]["dna"]) == {"conflicts": 0}
    for columns in map(str.split, [*population(answer), answer["best"]["dna"]]):
        assert (columns[2], columns[9], len(set(columns))) == ("1", "4", 12)


@pytest.mark.parametrize("symmetry", ["left_right", "top_bottom", "both"])
@pytest.mark.parametrize("problem", ["maze", "dungeon", "sokoban"])
def test_symmetry_mirrors_the_walls_of_a_feasible_level(problem, symmetry):
    dna = evolve(problem=problem, symmetry=symmetry, seed=1)["best"]["dna"]
    walls = [[tile == "#" for tile in row] for row in dna.split("\n")]
    assert checkers.is_feasible(problem, dna)
    assert symmetry == "top_bottom" or walls == [row[::-1] for row in walls]
    assert symmetry == "left_right" or walls == walls[::-1]


def test_symmetry_mirrors_what_is_fixed():
    fields = {"problem": "custom", "options": {"alphabet": "abc"}, "fixed": "?????c?", "symmetry": "left_right"}
    for dna in candidates_of(len, 2, population=20, seed=1, **fields)[-1]:
        assert dna == dna[::-1] and dna[1] == "c"


def test_the_example_grammar_breeds_courses():
    answer = evolve(problem="course", grammar=example("platform-dna.grammar"), count=3, seed=1)
    assert [checkers.is_feasible("course", level["dna"]) for level in answer["levels"]] == [True] * 3


@pytest.mark.parametrize("difficulty", [1, 2, 3])
def test_the_library_grammar_breeds_courses(difficulty):
    answer = evolve(problem="course", library="foothills", params={"difficulty": difficulty}, count=3, seed=1)
    assert [checkers.is_feasible("course", level["dna"]) for level in answer["levels"]] == [True] * 3


@pytest.mark.parametrize(
    ("job", "fields", "words"),
    [
        (search, {"problem": "maze", "algorithm": "gradient"}, "These suit it: `hill_climb`, `anneal`"),
        (evolve, {"problem": "custom", "options": {"permutation": 4}, "algorithm": "map_elites"}, "`genetic`, `steady"),
        (evolve, {"problem": "queens", "crossover": "uniform"}, "`partially_mapped`"),
        (evolve, {"problem": "maze", "mutation": "gaussian"}, "`features`"),
        (evolve, {"problem": "maze", "fixed": "???/?Z?"}, "`fixed`: Row 2, column 2: `Z`"),
        (search, {"problem": "maze", "dna": "..../...!"}, "`dna`: Row 2, column 4: `!`"),
        (search, {"problem": "maze", "dna": "../..", "fixed": "???/???"}, "Row 1 has 2 tiles"),
        (search, {"problem": "queens", "dna": "1 1 2 3"}, "a number twice"),
        (evolve, {"problem": "queens", "fixed": "1 1 ? ?"}, "a number twice"),
        (evolve, {"problem": "maze", "fixed": "../.."}, "Nothing is free"),
        (evolve, {"problem": "queens", "symmetry": "both"}, "cannot have `both`"),
        (evolve, {"problem": "course", "library": "foothills", "fixed": "??"}, "all DNA is a result"),
        (evolve, {"problem": "maze", "params": {"width": 3}}, "go in `options`"),
        (evolve, {"problem": "maze", "elites": 100}, "below `population`"),
        (evolve, {"problem": "maze", "axes": ["path", "regions"]}, "It is for `map_elites`"),
        (evolve, {"problem": "maze", "algorithm": "map_elites", "axes": ["path", "regoins"]}, "`regions`"),
        (evolve, {"problem": "maze", "population": 10**9}, "`max_population`"),
        (evolve, {"problem": "maze", "population": 10**5, "generations": 10**5}, "`max_evaluations`"),
        (evolve, {"problem": "platformer", "population": 10**5}, "`max_genes`"),
        (evolve, {"problem": "maze", "scores": [1]}, "Send the `state`"),
        (evolve, {"problem": "maze", "scoring": "caller", "maximize": "path"}, "take its place"),
        (evolve, {"problem": "custom"}, "Give an `alphabet`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_request_that_makes_no_sense_is_refused_with_the_cause(job, fields, words):
    assert words in refusal(job, **fields)
