"""Quests, names and other text, from a text grammar."""

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from bocage.core.collector import no_full_collections
from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.streams import MAX_SEED
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.forecast import BLOCK, Forecast
from bocage.quests.derive.modes import MODES, Mode, results_left
from bocage.quests.derive.redrawing import Redrawer
from bocage.quests.derive.results import id_of, quest_of
from bocage.quests.expand.derivation import Scope
from bocage.quests.loading import TextSpec, deriver_for

Result = TypeVar("Result")
Describe = Callable[[Deriver, Scope, int], Result]

_MANY = 1000
_OUT_OF_NUMBERS = diagnostic(
    "warning",
    "out-of-numbers",
    "There may be more results, but their numbers pass 2^53, so there is no next page.",
    TOP,
    "Ask for more at once, or use `unique`.",
)


@dataclass(frozen=True)
class QuestSpec(TextSpec):
    count: int = 1
    offset: int = 0
    mode: Mode = "weighted"
    exclude: Collection[str] = ()
    unique_ids: bool = False
    redraw: Mapping[str, int] = field(default_factory=dict)


class Page(NamedTuple):
    results: list[Any]
    next_offset: int | None
    warnings: list[Diagnostic]


def generate(spec: QuestSpec, context: Context, describe: Describe[Any] = quest_of) -> Page:
    """Each result is a `Quest`, unless `describe` makes something else of its derivation, such as a line of a file."""
    with no_full_collections() if spec.count > _MANY else nullcontext(), deriver_for(spec, context) as deriver:
        results, last = _derive(spec, deriver, describe)
    warnings = deriver.variant.program.warnings
    if last is None or last < MAX_SEED:
        return Page(results, None if last is None else last + 1, warnings)
    return Page(results, None, [*warnings, _OUT_OF_NUMBERS])


def _derive(spec: QuestSpec, deriver: Deriver, describe: Describe[Result]) -> tuple[list[Result], int | None]:
    """The results, and the number of the last one if more follow it."""
    limits, excluded, forecast = deriver.budget.limits, set(spec.exclude), Forecast(deriver.budget)
    results: list[Result] = []
    size = passed_over = 0
    redrawer = Redrawer(deriver, spec.redraw) if spec.redraw else None
    for number, scope, is_last in MODES[spec.mode](deriver, spec.offset):
        identity = id_of(deriver, scope) if scope and (excluded or spec.unique_ids) else ""
        if scope is None or identity in excluded:
            passed_over += 1
            cause = f"After {len(results):,} results, {passed_over:,} were passed over as excluded or impossible."
            deriver.search_effort.spend(1 + deriver.expander.steps // 8, f"{cause} `unique` can tell if any are left.")
            continue
        if spec.unique_ids:
            excluded.add(identity)
        result = redrawer.redrawn(scope, number, describe) if redrawer else describe(deriver, scope, number)
        results.append(result)
        size += len(result) if isinstance(result, bytes) else len(scope.text)
        if size > limits.max_output_bytes:
            raise limits.refusal("max_output_bytes", f"The answer is too large after {len(results):,} results.")
        if len(results) % BLOCK == 0 and not excluded:
            forecast.note(size, results_left(deriver, spec.mode, spec.count - len(results), number))
        if len(results) == spec.count:
            return results, None if is_last else number
        deriver.renew_effort()
    return results, None
