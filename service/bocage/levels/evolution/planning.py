"""From a spec to an algorithm and its budget, with the defaults that suit the problem's cost."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from bocage.core.errors import InvalidField
from bocage.levels.evolution.algorithm import Algorithm
from bocage.levels.evolution.archive import BinnedAxis, usual_range
from bocage.levels.evolution.breeders import GeneBreeder
from bocage.levels.evolution.genetic import Generational, MapElites, SteadyState, selection_named
from bocage.levels.evolution.learnt_dna import LearntBreeder
from bocage.levels.evolution.local_search import Anneal, Gradient, HillClimb
from bocage.levels.evolution.run import Run, samples_of
from bocage.levels.evolution.setup import RunSetup
from bocage.levels.evolution.spec import AxisSpec, EvolveSpec, RunSpec, SearchSpec
from bocage.levels.genomes import Reals
from bocage.levels.problem import Problem

_EVALUATIONS_TO_FIND, _EVALUATIONS_TO_IMPROVE, _EVALUATIONS_TO_SEARCH = 400_000, 50_000, 1_000_000
_FEWEST_GENERATIONS, _MOST_GENERATIONS_BY_DEFAULT = 8, 20_000
_SMALLEST_POPULATION, _USUAL_POPULATION = 4, 100
_LEVELS_FOR_EACH_ELITE = 50
_PATIENCE = 20_000
"""In children."""
_EVALUATIONS_WORTH_A_STEP = 16
"""With fewer neighbours than this, a step costs more than its evaluations do."""
_TRIES_FOR_EACH_GENE, _FEWEST_TRIES, _MOST_TRIES = 100, 500, 10_000
_GRADIENT_PATIENCE = 8
_LATENT_GRAIN = 0.2
"""A smaller step in a GAN's latent space would change no tile, and so would find no slope."""
_LATENT_SPACING = 7
"""About one number for each column is moved, since to probe them all would spend the budget on three steps."""


class RunPlan(NamedTuple):
    """A new run, and how far to take it: by generations, or by evaluations."""

    run: Run
    stops_early: bool
    generations: int | None = None
    evaluations: int | None = None


def plan_for(spec: EvolveSpec | SearchSpec, setup: RunSetup) -> RunPlan:
    by_caller = _is_scored_by_caller(spec, setup.objective.problem)
    wants_to_stop = spec.algorithm != "map_elites" if spec.stop_early is None else spec.stop_early  # An archive fills.
    stops_early, limits = wants_to_stop and spec.maximize is None, setup.limits

    if isinstance(spec, SearchSpec):
        algorithm = _local_search(spec, setup)
        setup.require_room(max(algorithm.offspring, spec.count), "The number of levels in one step")
        step = min(algorithm.offspring, _EVALUATIONS_WORTH_A_STEP)
        usual = _EVALUATIONS_TO_SEARCH * step // _EVALUATIONS_WORTH_A_STEP
        evaluations = spec.max_evaluations or min(usual, setup.affordable, limits.max_evaluations)
        limits.require("max_evaluations", evaluations, "`max_evaluations`")
        run = Run(algorithm, setup.objective, setup.key, spec.count, start=setup.start, by_caller=by_caller)
        return RunPlan(run, stops_early, evaluations=evaluations)

    setup.require_room(spec.population or _USUAL_POPULATION, "`population`")
    axes = [*_axes(spec, setup)] if spec.algorithm == "map_elites" else []
    algorithm = _genetic_algorithm(spec, setup, prod(axis.bins for axis in axes))
    setup.require_room(algorithm.offspring, "`offspring`")
    setup.require_room(max(algorithm.most_members, spec.count), "The number of levels to keep")
    if (generations := spec.generations) is None:
        usual = _EVALUATIONS_TO_FIND if stops_early else _EVALUATIONS_TO_IMPROVE
        allowed = min(usual, setup.affordable, max(limits.max_evaluations - algorithm.initial_size, 0))
        generations = min(allowed // algorithm.offspring, _MOST_GENERATIONS_BY_DEFAULT)
    evaluations = algorithm.initial_size + (0 if by_caller else generations * algorithm.offspring)
    limits.require("max_evaluations", evaluations, "The number of levels to score")
    run = Run(algorithm, setup.objective, setup.key, spec.count, axes=axes, by_caller=by_caller)
    return RunPlan(run, stops_early, generations)


def _is_scored_by_caller(spec: RunSpec, problem: Problem) -> bool:
    if problem.scored_by_caller and spec.scoring == "problem":
        raise InvalidField.named("scoring", f"`{problem.name}` has no measures, so only the caller can score it.")
    by_caller = problem.scored_by_caller or spec.scoring == "caller"
    if by_caller and spec.maximize is not None:
        raise InvalidField.named("maximize", "The caller's `scores` take its place. Leave it out.")
    if spec.scores is not None and not by_caller:
        raise InvalidField.named("scores", 'They are for a run that has `"scoring": "caller"`.')
    return by_caller


def _local_search(spec: SearchSpec, setup: RunSetup) -> Algorithm:
    breeder, problem, neighbours = setup.breeder, setup.objective.problem, spec.neighbours
    if spec.algorithm == "anneal":
        return Anneal(breeder, neighbours, neighbours, 1, spec.patience)
    if spec.algorithm == "hill_climb":
        tries = min(max(_TRIES_FOR_EACH_GENE * problem.genome.length, _FEWEST_TRIES), _MOST_TRIES)
        return HillClimb(breeder, neighbours, neighbours, 1, spec.patience or tries // neighbours + 1)
    if isinstance(breeder, GeneBreeder) and isinstance(problem.genome, Reals):
        return Gradient(breeder, problem.genome, breeder.constraints.free, spec.patience or _GRADIENT_PATIENCE)
    if isinstance(breeder, LearntBreeder) and (latent := breeder.latent):
        probed = np.arange(0, latent.length, _LATENT_SPACING)
        return Gradient(breeder, latent, probed, spec.patience or _GRADIENT_PATIENCE, _LATENT_GRAIN)
    message = f"`gradient` needs real-valued genes, and this `{problem.name}` has none."
    raise InvalidField.named("algorithm", f"{message} These suit it: `hill_climb`, `anneal`.")


def _genetic_algorithm(spec: EvolveSpec, setup: RunSetup, cells: int) -> Algorithm:
    population = spec.population or _usual_population(spec, setup)
    elites = max(population // _LEVELS_FOR_EACH_ELITE, 1) if spec.elites is None else spec.elites
    kind, selection, offspring, most_members = {
        "genetic": (Generational, "tournament", population - elites, population),
        "steady_state": (SteadyState, "roulette", spec.offspring or max(population // 4, 1), population),
        "map_elites": (MapElites, "uniform", spec.offspring or population, cells),
    }[spec.algorithm]
    return kind(
        breeder=setup.breeder,
        initial_size=population,
        offspring=offspring,
        most_members=most_members,
        select=selection_named(spec.selection or selection, spec.tournament_size or setup.breeder.tournament_size),
        crossover_rate=setup.breeder.crossover_rate if spec.crossover_rate is None else spec.crossover_rate,
        mutation_rate=spec.mutation_rate,
        patience=spec.patience or max(min(_PATIENCE, setup.affordable // 5) // offspring, 50),
    )


def _usual_population(spec: EvolveSpec, setup: RunSetup) -> int:
    """Where agents play each level, the usual population could use up the whole budget before it has bred."""
    if not setup.objective.played or spec.elites is not None:
        return _USUAL_POPULATION
    # A state keeps its population, even where a later release reckons the cost differently.
    stored = len(spec.state.members.dna) if spec.state and spec.algorithm != "map_elites" else 0
    return min(max(setup.affordable // _FEWEST_GENERATIONS, _SMALLEST_POPULATION, stored), _USUAL_POPULATION)


def _axes(spec: EvolveSpec, setup: RunSetup) -> Iterator[BinnedAxis]:
    problem = setup.objective.problem
    if not (axes := spec.axes or [AxisSpec(axis.metric) for axis in problem.axes]):
        message = f'`map_elites` needs `axes`, such as `count("x")`, since `{problem.name}` has none of its own.'
        raise InvalidField.named("algorithm", f"{message} These suit it as it is: `genetic`, `steady_state`.")
    samples = setup.breeder.rows(samples_of(setup.breeder, setup.key))
    for number, axis in enumerate(axes):
        quantity = setup.objective.quantity(axis.metric, f"axes.{number}")
        low, high = usual_range(quantity, setup.objective, samples)
        low, high = low if axis.min is None else axis.min, high if axis.max is None else axis.max
        if high <= low:
            raise InvalidField.named(f"axes.{number}", f"It runs from {low:g} to {high:g}. Give a `max` above `min`.")
        yield BinnedAxis(quantity, low, high, axis.bins)
