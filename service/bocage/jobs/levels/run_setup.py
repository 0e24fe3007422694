"""What a request to evolve or to search is about: its objective, its DNA and its random key."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from bocage.core.errors import InvalidField
from bocage.jobs.levels.files import entries_of
from bocage.jobs.levels.setup import objective_of
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.quests import text_fields
from bocage.jobs.schemas.runs import RunRequest, SearchRequest
from bocage.levels.evolution.breeders import Breeder, GeneBreeder, suitable
from bocage.levels.evolution.constraints import Constraints
from bocage.levels.evolution.grammar_dna import GrammarBreeder
from bocage.levels.files.reading import template_in
from bocage.levels.genomes import Genomes
from bocage.levels.problem import Setup
from bocage.levels.scoring.objective import Objective
from bocage.quests.derive.recombining import Recombiner
from bocage.quests.loading import TextSpec, deriver_for

_KEY = b"levels"
_USUAL_WORK = 300_000_000
"""In the units of a problem's `cost`: seconds, or tens of them on a busy machine."""
_USUAL_WORK_WITH_AGENTS = 1_000_000_000
"""An agent's `cost` errs on the high side, and so few levels are played that each counts."""
_COST_OF_A_CHOICE = 800


class Stock(NamedTuple):
    objective: Objective
    breeder: Breeder
    key: int
    cost: int = 0
    """Of breeding one level, where that matters beside judging it."""
    start: Genomes | None = None
    """The level that a search starts from."""
    members: int = 0
    """How many levels are alive in the state that the request goes on from."""

    @property
    def affordable(self) -> int:
        """The evaluations that a request makes at most, unless it asks for more."""
        work = _USUAL_WORK_WITH_AGENTS if self.objective.played else _USUAL_WORK
        return max(work // (self.cost + self.objective.cost), 1)

    def require_room(self, prepared: PreparedRequest[RunRequest], levels: int, what: str) -> None:
        prepared.limits.require("max_population", levels, what)
        genes = levels * self.objective.problem.genome.length
        prepared.limits.require("max_genes", genes, f"The number of genes in {levels:,} levels")


@contextmanager
def stock_of(prepared: PreparedRequest[RunRequest]) -> Iterator[Stock]:
    request, limits = prepared.request, prepared.limits
    key, crossover = prepared.randomness.below(2**64, _KEY), getattr(request, "crossover", None)
    if prepared.files is None:
        with ExitStack() as places:
            dna, fixed = _texts_of(prepared, places)
            field, sample = ("dna", dna) if fixed is None else ("fixed", fixed)
            objective = objective_of(request, limits, sample, field)
            if objective.problem.genome.kind == "text":
                message = "Give an `alphabet` and a size, or `genes`, or a `permutation`; or else give a grammar."
                raise InvalidField.named("options", message)
            constraints = Constraints(objective.problem, fixed, request.free, request.symmetry)
            breeder = GeneBreeder(objective.problem, constraints, crossover, request.mutation)
            given = None if dna is None else breeder.restore([dna], "dna")
        yield Stock(objective, breeder, key, start=given)
        return

    suitable("crossover", crossover, ["subtree"])
    suitable("mutation", request.mutation, ["subtree"])
    with deriver_for(TextSpec(**text_fields(prepared)), prepared.context()) as deriver:
        recombiner = Recombiner(deriver)
        first = recombiner.derive([], 0)
        objective = objective_of(request, limits, first.text, "grammar")
        cost = _COST_OF_A_CHOICE * (len(first.choices) + 20)
        yield Stock(objective, GrammarBreeder(recombiner, objective.problem.genome, limits), key, cost)


def _texts_of(prepared: PreparedRequest[RunRequest], places: ExitStack) -> tuple[str | None, str | None]:
    """`dna` and `fixed`, out of their files. While `places` is open, an error in either has its place in the file."""
    request, dna, fixed = prepared.request, None, None
    if isinstance(request, SearchRequest) and request.dna is not None:
        [entry] = entries_of(request, prepared.limits, only_one=True).values()
        places.enter_context(entry.located())
        dna = entry.dna
    if request.fixed is not None:
        setup = Setup(request.options, request.legend, prepared.limits, request.fixed, "fixed")
        entry = template_in(request.problem, setup, request.free)
        places.enter_context(entry.located("fixed"))
        fixed = entry.dna
    return dna, fixed


def is_scored_by_caller(request: RunRequest, objective: Objective) -> bool:
    problem = objective.problem
    if problem.scored_by_caller and request.scoring == "problem":
        raise InvalidField.named("scoring", f"`{problem.name}` has no measures, so only the caller can score it.")
    by_caller = problem.scored_by_caller or request.scoring == "caller"
    if by_caller and request.maximize is not None:
        raise InvalidField.named("maximize", "The caller's `scores` take its place. Leave it out.")
    if request.scores is not None and not by_caller:
        raise InvalidField.named("scores", 'They are for a run that has `"scoring": "caller"`.')
    return by_caller
