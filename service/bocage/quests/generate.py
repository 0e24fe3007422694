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
_WORTH_TABULATING = 256
"""Until a variant has been asked for this many results, Python is quicker than filling the kernel's tables."""
_WORTH_LOADING = 50_000
_KERNEL: list[Callable[[Deriver], Any]] = []
"""`BatchRunner`, once it is loaded."""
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


def write(spec: QuestSpec, context: Context, keep: Callable[[list[bytes]], object], *, as_json: bool) -> Page:
    """Hands the results to `keep` as they are made, in lines of text or of JSON. The kernel gives the same bytes."""
    describe = json_of if as_json else text_of
    with deriver_for(spec, context) as deriver:
        tally = _Tally(spec, deriver, keep)
        derive = _derive_by_kernel if _is_for_the_kernel(spec, deriver) else _derive
        return _page([], derive(spec, deriver, describe, tally), deriver)


def load_kernel() -> None:
    """It takes a second, or longer to compile. Until then, all is made in Python."""
    with no_full_collections():
        from bocage.quests.batch.runner import BatchRunner

        BatchRunner.load()
    _KERNEL[:] = [BatchRunner]


class _Tally:
    """Passes the results on, and refuses an answer that is too large, or will be."""

    def __init__(self, spec: QuestSpec, deriver: Deriver, keep: Callable[[list[Any]], object]) -> None:
        self.count = self.size = 0
        self._spec, self._deriver, self._keep = spec, deriver, keep
        may_run_out = spec.unique_ids or (spec.exclude and spec.mode == "unique")
        self._forecast = None if may_run_out else Forecast(deriver.budget)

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


def _is_for_the_kernel(spec: QuestSpec, deriver: Deriver) -> bool:
    if spec.mode != "weighted" or spec.exclude or spec.unique_ids or spec.redraw or spec.with_tree:
        return False
    if deriver.variant.has_parts or deriver.facts is not None or deriver.translator:
        return False
    deriver.variant.results_asked += spec.count
    if spec.count >= _WORTH_LOADING and not _KERNEL:
        load_kernel()
    return bool(_KERNEL) and deriver.variant.results_asked >= _WORTH_TABULATING


def _derive_by_kernel(spec: QuestSpec, deriver: Deriver, describe: Describe[bytes], tally: _Tally) -> int:
    """The runner is taken from the variant meanwhile, so that another thread makes its own."""
    runners = deriver.variant.runners
    try:
        runner = runners.pop()
    except IndexError:
        runner = _KERNEL[0](deriver)
    try:
        while tally.count < spec.count:
            number, count = spec.offset + tally.count, min(BLOCK - tally.count % BLOCK, spec.count - tally.count)
            room = deriver.budget.limits.max_output_bytes - tally.size
            results = runner.results(deriver, number, count, room, as_json=describe is json_of)
            results = results or [describe(deriver, deriver.weighted(number), number)]
            tally.add(results, sum(map(len, results)), number + len(results) - 1)
    finally:
        runners[:], deriver.variant.runner_bytes = [runner], runner.footprint
    return spec.offset + spec.count - 1


def _page(results: list[Any], last: int | None, deriver: Deriver) -> Page:
    warnings = deriver.variant.program.warnings
    if last is None or last < MAX_SEED:
        return Page(results, None if last is None else last + 1, warnings)
    return Page(results, None, [*warnings, _OUT_OF_NUMBERS])
