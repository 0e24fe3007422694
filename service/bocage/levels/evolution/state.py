"""A run as a string that a client keeps: `bocage1.`, deflated JSON, a dot, and a checksum, both in URL-safe base64.

States are stored, so every release reads this format. The checksum only tells damage: anyone can forge a state, so all
that one holds is checked, and its levels are measured again. It holds DNA, and none of the engine's own arrays.
"""

import re
from functools import reduce
from typing import Annotated

import numpy as np
import orjson
from pydantic import BaseModel, ConfigDict, Field

from bocage.core.errors import BocageError, InvalidField
from bocage.core.limits import Limits
from bocage.core.streams import MAX_SEED
from bocage.levels.evolution.algorithm import AlgorithmState
from bocage.levels.evolution.run import Run
from bocage.levels.evolution.scored import Scored
from bocage.levels.genomes import Genomes
from bocage.levels.tokens import TokenFormat

_FORMAT = TokenFormat("state", "bocage", "1", most_bytes=128 << 20, effort=1)
_MOST_NUMBERS = 25_000_000
_SPARE_LEVELS = 2000
"""Room for the hall and the names of the fields, beside the members and the candidates."""
_TEXT = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
_LONGEST_RUN = MAX_SEED // 2
"""No run counts so far, and one that goes on from there can still write its counts in a state."""

_Count = Annotated[int, Field(ge=0, le=MAX_SEED)]
_Dna = Annotated[list[str | Annotated[list[int], Field(fail_fast=True)]], Field(fail_fast=True)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Levels(_Part):
    dna: _Dna = []
    scores: list[float] = Field(default=[], fail_fast=True)
    """Only the caller's are kept."""


class RunState(_Part):
    request: str
    """A hash of all in the request that may not change."""
    seed: _Count
    generation: _Count
    judged: _Count
    evaluations: _Count
    stale: _Count
    starts: _Count
    members: _Levels
    memory: list[Annotated[float, Field(ge=-MAX_SEED, le=MAX_SEED)]] = Field(fail_fast=True)
    hall: _Levels
    candidates: _Dna


def encode(state: RunState) -> str:
    return _FORMAT.encode(state.model_dump_json().encode())


def decode(text: str, limits: Limits) -> RunState:
    try:
        # Not pydantic's own parser, which copies the whole input into each of its errors.
        return RunState.model_validate(orjson.loads(_small_enough(_FORMAT.decode(text), limits)))
    except ValueError:
        raise _forged() from None


def _small_enough(written: bytes, limits: Limits) -> bytes:
    """A few kilobytes can inflate to millions of values, so they are counted before any is built."""
    most_levels = 2 * limits.max_population + _SPARE_LEVELS
    frame, texts = _TEXT.subn(b"", written, most_levels + 1)
    if texts + frame.count(b"[") + frame.count(b"{") > most_levels:
        raise limits.refusal("max_population", "The `state` holds too many levels.")
    if frame.count(b",") > _MOST_NUMBERS:
        raise _forged()
    return written


def captured(run: Run, candidates: Genomes | None) -> RunState:
    """`request` and `seed` are left for whoever hands the state to a client."""

    def kept(levels: Scored | None) -> _Levels:
        if levels is None:
            return _Levels()
        return _Levels(dna=run.breeder.store(levels.genomes), scores=levels.score.tolist() if run.by_caller else [])

    return RunState(
        request="",
        seed=0,
        generation=run.generation,
        judged=run.judged,
        evaluations=run.evaluations,
        stale=run.stale,
        starts=run.starts,
        members=kept(run.algorithm_state.members if run.algorithm_state else None),
        memory=list(run.algorithm_state.memory if run.algorithm_state else ()),
        hall=kept(run.hall.levels),
        candidates=[] if candidates is None else run.breeder.store(candidates),
    )


def resume(run: Run, state: RunState) -> Genomes | None:
    """Puts a new run where a state left off, and gives the candidates that wait for their scores."""
    if not _could_come_from(run, state):
        raise _forged()

    def restored(levels: _Levels) -> Scored:
        scores = np.array(levels.scores) if run.by_caller else None
        return run.judge(run.breeder.restore(levels.dna, "state"), scores)

    run.generation, run.judged, run.evaluations = state.generation, state.judged, state.evaluations
    run.stale, run.starts = state.stale, state.starts
    if state.members.dna:
        run.algorithm_state = AlgorithmState(restored(state.members).ranked(), tuple(state.memory))
    if state.hall.dna:
        hall = restored(state.hall)
        each = (run.confirmed(hall.at([level])) for level in range(hall.size))
        run.hall.levels = reduce(Scored.then, each).ranked()
    if run.judged and run.judged >= len(run.ask()):
        raise _forged()
    return run.breeder.restore(state.candidates, "state") if state.candidates else None


def _could_come_from(run: Run, state: RunState) -> bool:
    algorithm, members, waiting = run.algorithm, len(state.members.dna), len(state.candidates)
    is_sound = len(state.hall.dna) > 0 or not (state.generation or state.judged or state.evaluations or members)
    return (
        max(state.generation, state.evaluations, state.stale, state.starts, *state.memory) <= _LONGEST_RUN
        and all(len(levels.scores) == len(levels.dna) * run.by_caller for levels in (state.members, state.hall))
        and (waiting > 0 and not state.judged if run.by_caller else not waiting and is_sound)
        and len(state.hall.dna) <= run.hall.capacity
        and members <= algorithm.most_members
        and (algorithm.could_ask_for(waiting, tuple(state.memory)) if members else waiting <= algorithm.initial_size)
    )


def _forged() -> BocageError:
    return InvalidField.named("state", "It is damaged: it does not hold what a run of this request leaves.")
