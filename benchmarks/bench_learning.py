"""Q-learning: the table beside a plain Python loop."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

import bocage
from benchmarks.harness import Row, at_least, rate, timed_in_turn
from bocage.levels.agents.q_learning import QLearningSettings
from bocage.levels.problems.dungeon import Dungeon

EPISODES, MAX_STEPS = 500, 300
STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0))

Position = tuple[int, int, bool]


def table() -> Iterator[Row]:
    def learn() -> int:
        answer = _learn(problem="dungeon", dna=Dungeon.example, episodes=EPISODES)
        assert answer["success_rate"] > 0.8
        return sum(map(sum, answer["heatmap"])) - EPISODES

    peer = partial(_learn_in_python, Dungeon.example.split("/"), QLearningSettings())
    our_time, their_time = timed_in_turn(learn, peer, repeats=3)
    ours, theirs = learn() / our_time.cpu, peer() / their_time.cpu
    work = "Steps of tabular Q-learning in a dungeon, each with 8 more from the replay memory"
    yield Row(work, rate(ours), f"Plain Python: {rate(theirs)}", ours / theirs, at_least(20))


def _learn(**fields: Any) -> Any:
    return bocage.playtest_level(bocage.PlaytestRequest(agent="q_learning", seed=1, **fields))


def _learn_in_python(rows: list[str], settings: QLearningSettings) -> int:
    """The same rules, rewards and updates, for a dungeon with one key. It gives the steps played."""
    tiles = {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row)}
    start = next((x, y, False) for (x, y), tile in tiles.items() if tile == "@")
    values: dict[Position, list[float]] = defaultdict(lambda: [0.0] * len(STEPS))
    memory: list[tuple[Position, int, Position, bool]] = []
    random, steps, wins = Random(1), 0, 0
    epsilon, share, discount, size, batch = (
        getattr(settings, name) for name in ("epsilon", "rate", "discount", "memory", "batch")
    )
    for _ in range(EPISODES):
        position = start
        for _ in range(MAX_STEPS):
            worths, (x, y, has_key) = values[position], position
            least = -float("inf") if random.random() < epsilon else max(worths)
            move = random.choice([move for move, worth in enumerate(worths) if worth >= least])
            x, y = x + STEPS[move][0], y + STEPS[move][1]
            tile = tiles.get((x, y), "#")
            is_won = tile == "X" and has_key
            after = position if tile in "#X" and not is_won else (x, y, has_key or tile == "K")
            step = position, move, after, is_won
            memory[steps % size : steps % size + 1] = [step]
            for before, made, reached, has_won in (step, *random.choices(memory, k=batch)):
                target = (1 if has_won else discount * max(values[reached])) - 0.01
                values[before][made] += share * (target - values[before][made])
            position, steps, wins = after, steps + 1, wins + is_won
            if is_won:
                break
    assert wins > 0.8 * EPISODES
    return steps


BENCHMARKS = [table]
