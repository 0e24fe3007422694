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
from bocage.quests.derive.results import id_of, json_of, quest_of, text_of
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
    """Each result is a `Quest`, unless `describe` makes something else of its derivation."""
    results: list[Any] = []
    with no_full_collections() if spec.count > _MANY else nullcontext(), deriver_for(spec, context) as deriver:
        last = _derive(spec, deriver, describe, _Tally(spec, deriver, results.extend))
    return _page(results, last, deriver)


def write(
    spec: QuestSpec, context: Context, keep: Callable[[list[bytes]], object], *, as_json: bool, with_kernel: bool
) -> Page:
    """Hands the results to `keep` as they are made, in lines of text or of JSON. The kernel gives the same bytes."""
    describe = json_of if as_json else text_of
    with deriver_for(spec, context) as deriver:
        tally = _Tally(spec, deriver, keep)
        if with_kernel and _suits_the_kernel(spec, deriver):
            return _page([], _derive_in_batches(spec, deriver, describe, tally), deriver)
        return _page([], _derive(spec, deriver, describe, tally), deriver)


class _Tally:
    """Passes the results on, and refuses an answer that is too large, or will be."""

    def __init__(self, spec: QuestSpec, deriver: Deriver, keep: Callable[[list[Any]], object]) -> None:
        self.count = self.size = 0
        self._spec, self._deriver, self._keep = spec, deriver, keep
        self._forecast = None if spec.exclude or spec.unique_ids else Forecast(deriver.budget)

    def add(self, results: list[Any], size: int, last_number: int) -> None:
        self.count += len(results)
        self.size += size
        limits, spec = self._deriver.budget.limits, self._spec
        if self.size > limits.max_output_bytes:
            raise limits.refusal("max_output_bytes", f"The answer is too large after {self.count:,} results.")
        if self.count % BLOCK == 0 and self._forecast:
            self._forecast.note(self.size, results_left(self._deriver, spec.mode, spec.count - self.count, last_number))
        self._keep(results)
        self._deriver.renew_effort()


def _derive(spec: QuestSpec, deriver: Deriver, describe: Describe[Any], tally: _Tally) -> int | None:
    """The number of the last result, if more follow it."""
    excluded, passed_over = set(spec.exclude), 0
    redrawer = Redrawer(deriver, spec.redraw) if spec.redraw else None
    for number, scope, is_last in MODES[spec.mode](deriver, spec.offset):
        identity = id_of(deriver, scope) if scope and (excluded or spec.unique_ids) else ""
        if scope is None or identity in excluded:
            passed_over += 1
            cause = f"After {tally.count:,} results, {passed_over:,} were passed over as excluded or impossible."
            deriver.search_effort.spend(1 + deriver.expander.steps // 8, f"{cause} `unique` can tell if any are left.")
            continue
        if spec.unique_ids:
            excluded.add(identity)
        result = redrawer.redrawn(scope, number, describe) if redrawer else describe(deriver, scope, number)
        tally.add([result], len(result) if isinstance(result, bytes) else len(scope.text), number)
        if tally.count == spec.count:
            return None if is_last else number
    return None


def _suits_the_kernel(spec: QuestSpec, deriver: Deriver) -> bool:
    is_plain = spec.mode == "weighted" and not (spec.exclude or spec.unique_ids or spec.redraw or spec.with_tree)
    has_parts = any(rule.scope for rule in deriver.variant.rules)
    return is_plain and not has_parts and deriver.facts is None and deriver.translator is None


def _derive_in_batches(spec: QuestSpec, deriver: Deriver, describe: Describe[bytes], tally: _Tally) -> int:
    from bocage.quests.batch.runner import runner_for  # It loads numba.

    with runner_for(deriver, as_json=describe is json_of) as runner:
        while tally.count < spec.count:
            number, count = spec.offset + tally.count, min(BLOCK - tally.count % BLOCK, spec.count - tally.count)
            results = runner.results(number, count, deriver.budget.limits.max_output_bytes - tally.size)
            results = results or [describe(deriver, deriver.weighted(number), number)]
            tally.add(results, sum(map(len, results)), number + len(results) - 1)
    return spec.offset + spec.count - 1


def _page(results: list[Any], last: int | None, deriver: Deriver) -> Page:
    warnings = deriver.variant.program.warnings
    if last is None or last < MAX_SEED:
        return Page(results, None if last is None else last + 1, warnings)
    return Page(results, None, [*warnings, _OUT_OF_NUMBERS])
