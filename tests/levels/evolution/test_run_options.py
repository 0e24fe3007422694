"""What a request asks of a run is either kept to or refused."""

import pytest

from bocage.core.errors import InvalidField
from tests.levels import checkers
from tests.support.runs import evolve


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("doors", "preset"), [(0, None), (1, None), (2, None), (3, "locks")])
def test_a_dungeon_has_the_doors_that_are_asked_for_and_a_key_for_each(doors, preset, seed):
    answer = evolve(problem="dungeon", options={"doors": doors}, preset=preset, seed=seed)
    dna = answer["best"]["dna"]
    assert (answer["stopped"], dna.count("D"), dna.count("K")) == ("found", doors, max(doors, 1))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("crates", [1, 3])
def test_a_puzzle_has_the_crates_that_are_asked_for(crates, seed):
    answer = evolve(problem="sokoban", options={"crates": crates}, seed=seed)
    assert (answer["stopped"], sum(map(answer["best"]["dna"].count, "$*"))) == ("found", crates)


@pytest.mark.parametrize("seed", range(3))
def test_a_maze_has_the_chambers_that_are_asked_for(seed):
    assert (
        checkers.shape_metrics(evolve(problem="maze", options={"chambers": 3}, seed=seed)["best"]["dna"])["rooms"] >= 3
    )


def test_a_template_that_contradicts_the_symmetry_is_refused_with_the_cell():
    with pytest.raises(InvalidField, match="Row 1, column 4 differs from row 1, column 1"):
        evolve(problem="maze", fixed="#??./????", symmetry="left_right")


def test_what_stands_on_the_floor_may_mirror_plain_floor():
    answer = evolve(problem="dungeon", fixed="@??./????", symmetry="left_right", seed=1, generations=0)
    assert answer["best"]["dna"][0:4:3] == "@."
