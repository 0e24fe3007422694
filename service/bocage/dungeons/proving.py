"""Finds a mission that passes its proof."""

from collections.abc import Iterator, Sequence

from bocage.core.errors import NothingFits
from bocage.core.limits import Limits
from bocage.dungeons.mission.dna import write_dna
from bocage.dungeons.mission.graph import mission_of
from bocage.dungeons.mission.steps import ACTIONS, Step, steps_of, styled
from bocage.dungeons.proof.guarantees import require_no_trap, require_planar, require_whole
from bocage.dungeons.proof.states import StateSpace
from bocage.quests.derive.bare_actions import require_brackets
from bocage.quests.derive.deriver import Deriver
from bocage.quests.expand.derivation import Scope

_MOST_RESULTS, _MOST_STEPS = 200, 20_000
"""How many of a grammar's results are tried, and how many steps in all."""


def proved(steps: Sequence[Step], limits: Limits, most_nodes: int | None = None) -> StateSpace:
    """Raises `NothingFits` for a mission that cannot be built, or that can strand a player."""
    mission = mission_of(steps, limits)
    require_whole(mission)
    require_planar(mission)
    space = StateSpace(mission, limits, most_nodes)
    require_no_trap(space)
    return space


def steps_from(deriver: Deriver, scope: Scope, style: str | None = None) -> list[Step]:
    require_brackets(scope, ACTIONS, deriver.variant.program)
    return styled(steps_of(scope), style or deriver.variant.program.style)


def trials(deriver: Deriver, style: str | None = None) -> Iterator[StateSpace | NothingFits]:
    """The proof of each of a grammar's first results, or why it has none."""
    failures: dict[str, NothingFits] = {}
    steps_taken = 0
    for number in range(_MOST_RESULTS):
        steps = steps_from(deriver, deriver.weighted(number), style)
        deriver.renew_effort()
        try:
            yield (failures and failures.get(write_dna(steps))) or proved(steps, deriver.budget.limits)
        except NothingFits as failure:
            failures[write_dna(steps)] = failure
            yield failure
        steps_taken += len(steps)
        if steps_taken > _MOST_STEPS:
            return


def passing(deriver: Deriver, style: str | None = None) -> Iterator[StateSpace]:
    """If none passes, raises the error of the first."""
    failures, tried = [], 0
    for trial in trials(deriver, style):
        tried += 1
        if isinstance(trial, NothingFits):
            failures.append(trial)
        else:
            yield trial
    if len(failures) == tried:
        first = failures[0]
        detail = f"{first.detail} None of the {tried:,} results that were tried can be used."
        raise NothingFits(detail, first.diagnostics, **first.extra)
