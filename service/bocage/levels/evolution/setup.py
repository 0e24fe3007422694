"""What every algorithm works with: an objective, a way to breed DNA, and a random key."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from bocage.core.context import Context
from bocage.core.diagnostics import Diagnostic
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.levels.evolution.breeders import Breeder, GeneBreeder, suitable
from bocage.levels.evolution.constraints import Constraints
from bocage.levels.evolution.grammar_dna import GrammarBreeder, recombiner_for, usual_grammar
from bocage.levels.evolution.learnt_dna import LearntBreeder
from bocage.levels.evolution.spec import EvolveSpec, RunSpec, SearchSpec
from bocage.levels.files.reading import chosen_entries, template_in
from bocage.levels.genomes import Genomes
from bocage.levels.learning.model import Model
from bocage.levels.learning.setup import Canvas, judge_for, sampler_for, size_in
from bocage.levels.scoring.objective import Objective
from bocage.quests.loading import deriver_for

_USUAL_WORK = 300_000_000
"""In the units of a problem's `cost`: seconds, or tens of them on a busy machine."""
_USUAL_WORK_WITH_AGENTS = 1_000_000_000
"""An agent's `cost` errs on the high side, and so few levels are played that each counts."""
_COST_OF_A_CHOICE = 800


class RunSetup(NamedTuple):
    objective: Objective
    breeder: Breeder
    key: int
    limits: Limits
    cost: int = 0
    """Of breeding one level, where that matters beside judging it."""
    start: Genomes | None = None
    """The level that a search starts from."""
    warnings: Sequence[Diagnostic] = ()

    @property
    def affordable(self) -> int:
        """The evaluations that a run makes at most, unless it is asked for more."""
        work = _USUAL_WORK_WITH_AGENTS if self.objective.played else _USUAL_WORK
        return max(work // (self.cost + self.objective.cost), 1)

    def require_room(self, levels: int, what: str) -> None:
        self.limits.require("max_population", levels, what)
        genes = levels * self.objective.problem.genome.length
        self.limits.require("max_genes", genes, f"The number of genes in {levels:,} levels")


@contextmanager
def setup_for(spec: RunSpec, context: Context) -> Iterator[RunSetup]:
    """A grammar is held for as long as this is open."""
    key, limits = context.randomness.below(2**64, b"levels"), context.limits
    crossover = spec.crossover if isinstance(spec, EvolveSpec) else None
    if spec.model:
        yield _with_model(spec, spec.model, key, limits)
        return
    grammar = spec.grammar or usual_grammar(spec)
    if grammar is None:
        yield _with_genes(spec, crossover, key, limits)
        return
    suitable("crossover", crossover, ["subtree"])
    suitable("mutation", spec.mutation, ["subtree"])
    with deriver_for(grammar, context) as deriver:
        recombiner = recombiner_for(spec.problem, deriver)
        first = recombiner.derive([], 0)
        problem = spec.problem_for(limits, first.text, "grammar")
        objective, cost = Objective(spec, problem, limits), _COST_OF_A_CHOICE * (len(first.choices) + 20)
        yield RunSetup(objective, GrammarBreeder(recombiner, problem.genome, limits), key, limits, cost)


def _with_model(spec: RunSpec, model: Model, key: int, limits: Limits) -> RunSetup:
    dna, warnings = spec.dna if isinstance(spec, SearchSpec) else None, list[Diagnostic]()
    if dna is not None and model.weights is not None:
        raise InvalidField.named("dna", "A GAN's search starts from a latent vector. To keep a part, give `fixed`.")
    size = size_in(spec, "width"), size_in(spec, "height")
    if dna is not None:  # It sets the size, and must itself be made of the model's patterns.
        start = Canvas(*size, dna, "", "dna").tiles(model, limits, warnings)
        sampler_for(model, start, limits, warnings, "dna")
        size = start.shape[1], len(start)
    fixed = Canvas(*size, spec.fixed, spec.free).tiles(model, limits, warnings)
    judge, sampler = judge_for(spec, model, fixed.shape, limits, warnings), sampler_for(model, fixed, limits, warnings)
    breeder = LearntBreeder(model, sampler, judge, limits)
    first = None if dna is None else breeder.restore([dna], "dna")
    return RunSetup(judge.objective, breeder, key, limits, sampler.cost, first, warnings)


def _with_genes(spec: RunSpec, crossover: str | None, key: int, limits: Limits) -> RunSetup:
    with ExitStack() as places:  # While it is open, an error in `dna` or `fixed` has its place in the file.
        dna = fixed = None
        if isinstance(spec, SearchSpec) and spec.dna is not None:
            [entry] = chosen_entries(spec.problem, spec.setup(limits, spec.dna), spec.level).values()
            places.enter_context(entry.located())
            dna = entry.dna
        if spec.fixed is not None:
            entry = template_in(spec.problem, spec.setup(limits, spec.fixed, "fixed"), spec.free)
            places.enter_context(entry.located("fixed"))
            fixed = entry.dna
        problem = spec.problem_for(limits, dna) if fixed is None else spec.problem_for(limits, fixed, "fixed")
        objective = Objective(spec, problem, limits)
        if problem.name == "mission":
            raise InvalidField.named("problem", "A mission is bred from a grammar: no `dna`, `fixed` or `symmetry`.")
        if problem.genome.kind == "text":
            message = "Give an `alphabet` and a size, or `genes`, or a `permutation`; or else give a grammar."
            raise InvalidField.named("options", message)
        breeder = GeneBreeder(problem, Constraints(problem, fixed, spec.free, spec.symmetry), crossover, spec.mutation)
        return RunSetup(objective, breeder, key, limits, start=None if dna is None else breeder.restore([dna], "dna"))
