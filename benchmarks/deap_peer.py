"""The peer for evolution: DEAP's `eaSimple` and stock operators, with fitness in plain Python."""

import random
from collections import deque
from collections.abc import Callable
from typing import Any

from deap import algorithms, base, creator, tools

creator.create("Higher", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Higher)


def breed_mazes(side: int, population: int, generations: int) -> int:
    """Gives the number of mazes that were scored."""
    random.seed(1)
    toolbox = _toolbox(lambda cells: _maze_fitness(cells, side), tools.cxTwoPoint, tools.mutFlipBit, 2 / side**2, 3)
    mazes = [creator.Individual(random.choices((0, 1), k=side * side)) for _ in range(population)]
    _, log = algorithms.eaSimple(mazes, toolbox, cxpb=0.5, mutpb=1, ngen=generations, verbose=False)
    return sum(log.select("nevals"))


def solve_queens(n: int, seed: int, *, population: int, tournament: int, crossing: float, mutating: float) -> None:
    random.seed(seed)
    toolbox = _toolbox(_queens_fitness, tools.cxPartialyMatched, tools.mutShuffleIndexes, 1 / n, tournament)
    boards = [creator.Individual(random.sample(range(n), n)) for _ in range(population)]
    while not any(board.fitness.valid and board.fitness.values[0] == 0 for board in boards):
        algorithms.eaSimple(boards, toolbox, cxpb=crossing, mutpb=mutating, ngen=1, verbose=False)


def _toolbox(fitness: Callable[[list[int]], float], mate: Any, mutate: Any, gene_rate: float, tournament: int) -> Any:
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genes: (fitness(genes),))
    toolbox.register("mate", mate)
    toolbox.register("mutate", mutate, indpb=gene_rate)
    toolbox.register("select", tools.selTournament, tournsize=tournament)
    return toolbox


def _queens_fitness(columns: list[int]) -> float:
    rising, falling, pairs = [0] * 2 * len(columns), [0] * 2 * len(columns), 0
    for row, column in enumerate(columns):
        pairs += rising[row + column] + falling[row - column]
        rising[row + column] += 1
        falling[row - column] += 1
    return -pairs


def _maze_fitness(cells: list[int], side: int) -> float:
    """One region, and a long path by two sweeps of each."""
    seen: set[int] = set()
    regions = path = 0
    for cell, is_floor in enumerate(cells):
        if is_floor and cell not in seen:
            region = _distances(cells, side, cell)
            seen.update(region)
            regions += 1
            path = max(path, *_distances(cells, side, max(region, key=region.__getitem__)).values())
    return 1 / max(regions, 1) + path / (2 * side)


def _distances(cells: list[int], side: int, start: int) -> dict[int, int]:
    steps, queue = {start: 0}, deque([start])
    while queue:
        cell = queue.popleft()
        row, column = divmod(cell, side)
        for down, across in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if 0 <= down < side and 0 <= across < side and cells[to := down * side + across] and to not in steps:
                steps[to] = steps[cell] + 1
                queue.append(to)
    return steps
