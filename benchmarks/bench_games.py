"""Games: minimax beside easyAI."""

from collections.abc import Iterator
from functools import partial

import bocage
from benchmarks.harness import Row, at_least, duration, timed_in_turn

SIDE = 4
CONNECT_FOUR = {"k": 4, "gravity": True}


def minimax() -> Iterator[Row]:
    request = bocage.SolveRequest(problem="connect", dna=_empty(SIDE, SIDE), options=CONNECT_FOUR)
    assert bocage.solve_level(request)["value"] == _solve_by_peer() == 0
    ours, peer = timed_in_turn(partial(bocage.solve_level, request), _solve_by_peer, repeats=15)
    work = f"Solving {SIDE} x {SIDE} connect four"
    yield Row(work, duration(ours.cpu), f"easyAI {duration(peer.cpu)}", peer.cpu / ours.cpu, at_least(20))


def _empty(width: int, height: int) -> str:
    return "/".join(["." * width] * height)


def _solve_by_peer() -> float:
    from easyAI import Negamax, TranspositionTable

    search = Negamax(SIDE * SIDE, tt=TranspositionTable())
    search(_PeerGame())
    return float(search.alpha)


_CELLS = range(SIDE)
_LINES = [
    *(sum(1 << column * SIDE + row for row in _CELLS) for column in _CELLS),
    *(sum(1 << column * SIDE + row for column in _CELLS) for row in _CELLS),
    sum(1 << at * SIDE + at for at in _CELLS),
    sum(1 << at * SIDE + SIDE - 1 - at for at in _CELLS),
]


class _PeerGame:
    """The game as easyAI is quickest with it: bitboards, moves that are unmade, and a cheap key."""

    def __init__(self) -> None:
        self.mine = self.theirs = 0
        self.heights = [0] * SIDE

    def possible_moves(self) -> list[int]:
        return [column for column in _CELLS if self.heights[column] < SIDE]

    def make_move(self, column: int) -> None:
        self.mine ^= 1 << column * SIDE + self.heights[column]
        self.heights[column] += 1

    def unmake_move(self, column: int) -> None:
        self.heights[column] -= 1
        self.mine ^= 1 << column * SIDE + self.heights[column]

    def switch_player(self) -> None:
        self.mine, self.theirs = self.theirs, self.mine

    def scoring(self) -> int:
        return -100 * any(self.theirs & line == line for line in _LINES)

    def is_over(self) -> bool:
        return sum(self.heights) == SIDE * SIDE or bool(self.scoring())

    def ttentry(self) -> tuple[int, int]:
        return self.mine, self.theirs


BENCHMARKS = [minimax]
