"""Another generator can breed and play a level without making a request."""

import bocage
from bocage.core.context import Context
from bocage.levels.analysis import playtest, solve
from bocage.levels.evolution.spec import EvolveSpec
from bocage.levels.generate import generate
from bocage.levels.problem import Range
from bocage.levels.scoring.playtester import AgentSpec
from tests.support.runs import evolve

CELLAR = EvolveSpec("dungeon", targets={"route": Range(20, 25)}, population=20)


def test_a_root_context_gives_what_a_request_does():
    asked = evolve(problem="dungeon", targets={"route": {"min": 20, "max": 25}}, population=20, seed=4)
    assert generate(CELLAR, Context.root(4)).levels[0].dna == asked["best"]["dna"]


def test_a_level_from_a_child_context_depends_only_on_its_path():
    town = Context.root(4)
    first, second = (generate(CELLAR, town.child("cellar", number)) for number in range(2))
    [alone] = generate(CELLAR, Context.root(4).child("cellar", 1)).levels
    assert first.levels[0].dna != second.levels[0].dna == alone.dna
    assert 20 <= len(solve(second.problem, alone.dna, None, bocage.Limits()).moves) <= 25
    assert len(playtest(CELLAR, alone.dna, AgentSpec("random", episodes=3), town).result.won) == 3
