"""Selection, crossover, mutation, and the random numbers under them."""

from itertools import pairwise

import numpy as np
import pytest

from bocage.core.kernel_random import ArrayRng
from bocage.levels.evolution.crossovers import CROSSOVERS
from bocage.levels.evolution.genetic import roulette, tournament
from bocage.levels.evolution.mutations import MUTATIONS
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Grid, Letters, Permutation, Reals
from tests.support.runs import contents, evolve

GENOMES = [
    Grid(20, "abc", 3, 5, 4),
    Letters(12, "abc", 3),
    Permutation(9),
    Reals(4, np.full(4, -1.0), np.full(4, 2.0)),
    Letters(1, "a", 1),
    Permutation(1),
]


def cases(table):
    return [pytest.param(one, way, id=f"{one.kind}-{name}") for one in GENOMES for name, way in table[one.kind].items()]


def shares(select, fitness, score=(0, 0, 0, 0)):
    members = Scored(np.zeros((4, 1)), np.array(fitness, float), np.array(score, float), np.zeros(4, int))
    return np.bincount(select(ArrayRng(1), members, 40_000), minlength=4) / 40_000


def is_well_formed(genome, rows):
    if genome.kind == "permutation" and (np.sort(rows) != np.arange(genome.length)).any():
        return False
    return (genome.read([*map(genome.write, rows)]) == rows).all()


def test_draws_are_splitmix64():
    def word(key, number):
        mixed = (key + (number + 1) * 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        return mixed ^ mixed >> 31

    draws, key = ArrayRng(2**64 - 5, 3), word(2**64 - 5, 3)
    assert [*draws.random(2), *draws.random(3)] == [(word(key, number) >> 11) / 2**53 for number in range(5)]
    assert set(draws.integers(-2, 3, size=200)) == {-2, -1, 0, 1, 2}


def test_roulette_is_a_uniform_choice_when_every_fitness_is_0():
    assert shares(roulette, [0, 0, 0, 0]) == pytest.approx([0.25] * 4, abs=0.01)


def test_roulette_follows_fitness_and_then_the_score():
    assert shares(roulette, [0, 0.2, 0.2, 0.6]) == pytest.approx([0, 0.2, 0.2, 0.6], abs=0.01)
    assert shares(roulette, [1] * 4, [-np.inf, -3, -2, 0]) == pytest.approx([0, 0, 0.25, 0.75], abs=0.01)


def test_a_tournament_has_the_odds_of_the_best_of_so_many():
    assert shares(tournament(3), [0.1, 0.2, 0.3, 0.4]) == pytest.approx(np.array([1, 7, 19, 37]) / 64, abs=0.01)


@pytest.mark.parametrize(("genome", "cross"), cases(CROSSOVERS))
def test_a_child_has_the_form_of_its_parents_so_two_permutations_give_a_permutation(genome, cross):
    draws = ArrayRng(2)
    mothers, fathers = genome.random(draws, 300), genome.random(draws, 300)
    children = cross(genome, draws, mothers, fathers)
    assert is_well_formed(genome, children)
    assert (cross(genome, draws, mothers, mothers) == mothers).all()
    is_new = (children != mothers).any(axis=1) & (children != fathers).any(axis=1)
    assert is_new.mean() > 0.5 or genome.length == 1


@pytest.mark.parametrize(("genome", "mutate"), cases(MUTATIONS))
def test_a_mutant_has_the_form_of_its_parent_and_changes_only_where_it_may(genome, mutate):
    draws, free = ArrayRng(3), np.arange(genome.length)[genome.length > 1 :]
    parents = genome.random(draws, 300)
    mutants = mutate(genome, draws, parents, free)
    assert is_well_formed(genome, mutants)
    assert (mutants[:, 0] == parents[:, 0]).all()
    assert (mutants != parents).any(axis=1).mean() > 0.5 or genome.length == 1


def test_with_one_elite_and_every_child_mutated_the_best_never_falls_and_scores_the_same_again():
    def conflicts(dna):
        columns = [*map(int, dna.split())]
        return sum(
            abs(one - other) == row - above
            for row, one in enumerate(columns)
            for above, other in enumerate(columns[:row])
        )

    fields = {"problem": "queens", "options": {"n": 30}, "population": 6, "elites": 1, "mutation_rate": 1, "seed": 4}
    fields |= {"selection": "uniform", "generations": 1}
    answer, fewest = evolve(**fields), []
    for _ in range(40):
        answer = evolve(**fields, state=answer["state"])
        fewest.append(min(map(conflicts, contents(answer["state"])["members"]["dna"])))
        assert answer["best"]["metrics"]["conflicts"] == conflicts(answer["best"]["dna"]) == fewest[-1]
    assert all(after <= before for before, after in pairwise(fewest)) and fewest[-1] < fewest[0]
