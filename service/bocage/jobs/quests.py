"""Quests, names and other text, from a text grammar."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from typing import Any, Generic, NamedTuple, TypeVar

import orjson

from bocage.core.collector import no_full_collections
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.limits import Budget, Limits
from bocage.core.streams import MAX_SEED
from bocage.core.version import ENGINE
from bocage.jobs.compiled import start_of, text_variant
from bocage.jobs.library import Library
from bocage.jobs.orders import Encoded, Order, prepare, to_json, warning_headers
from bocage.jobs.schemas.quests import QuestsAnswer, QuestsRequest
from bocage.quests import english
from bocage.quests.derivation import Scope
from bocage.quests.deriver import Deriver
from bocage.quests.forecast import BLOCK, Forecast
from bocage.quests.modes import MODES, results_left
from bocage.quests.results import id_of, quest_of

Result = TypeVar("Result")

_MANY = 1000
_OUT_OF_NUMBERS = diagnostic(
    "warning",
    "out-of-numbers",
    "There may be more results, but their numbers pass 2^53, so there is no next page.",
    TOP,
    "Ask for more at once, or use `unique`.",
)


class _Page(NamedTuple, Generic[Result]):
    results: list[Result]
    next_offset: int | None
    warnings: list[Diagnostic]


def generate_quests(
    request: QuestsRequest, *, library: Library | None = None, limits: Limits | None = None
) -> QuestsAnswer:
    """The answer that `POST /v1/quests` gives as JSON. Raises a `BocageError` where that would give an error."""
    order = prepare(request, library, limits)
    return _answer(order, _page(order, quest_of))


def respond(order: Order[QuestsRequest], watch: Callable[[], None] | None = None) -> Encoded:
    if order.request.format == "json":
        page = _page(order, _json, watch)
        return Encoded(to_json(_answer(order, page) | {"quests": orjson.Fragment(b"[%b]" % b",".join(page.results))}))
    page = _page(order, _text_line if order.request.format == "text" else _json_line, watch)
    headers = {} if page.next_offset is None else {"X-Next-Offset": str(page.next_offset)}
    return Encoded(b"".join(page.results), headers | warning_headers(page.warnings))


def warm_up() -> None:
    english.warm_up()
    generate_quests(QuestsRequest(grammar="ready -> yes"))


def _answer(order: Order[QuestsRequest], page: _Page[Any]) -> QuestsAnswer:
    return {
        "quests": page.results,
        "next_offset": page.next_offset,
        "seed": order.seed,
        "engine": ENGINE,
        "grammar_sha256": order.grammar.sha256,
        "warnings": [*map(deepcopy, page.warnings)],
    }


def _page(
    order: Order[QuestsRequest],
    describe: Callable[[Deriver, Scope, int], Result],
    watch: Callable[[], None] | None = None,
) -> _Page[Result]:
    request, limits = order.request, order.limits
    limits.require("max_count", request.count, "`count`")
    limits.require("max_steps", request.max_steps, "`max_steps`")
    with no_full_collections() if request.count > _MANY else nullcontext(), text_variant(order) as variant:
        start, budget = start_of(variant.program, request), Budget(limits, watch)
        deriver = Deriver(variant, start, order.randomness, budget, request.max_steps, with_tree=request.tree)
        excluded = set(request.exclude)
        results: list[Result] = []
        forecast = Forecast(budget)
        size = passed_over = 0
        for number, scope, is_last in MODES[request.mode](deriver, request.offset):
            identity = id_of(deriver, scope) if scope and (excluded or request.unique_ids) else ""
            if scope is None or identity in excluded:
                passed_over += 1
                cause = f"After {len(results):,} results, {passed_over:,} were passed over as excluded or impossible."
                deriver.search_effort.spend(
                    1 + deriver.expander.steps // 8, f"{cause} `unique` can tell if any are left."
                )
                continue
            if request.unique_ids:
                excluded.add(identity)
            results.append(result := describe(deriver, scope, number))
            size += len(result) if isinstance(result, bytes) else len(scope.text)
            if size > limits.max_output_bytes:
                raise limits.refusal("max_output_bytes", f"The answer is too large after {len(results):,} results.")
            if len(results) % BLOCK == 0 and not excluded:
                forecast.note(size, results_left(deriver, request.mode, request.count - len(results), number))
            if len(results) == request.count:
                if is_last or number < MAX_SEED:
                    return _Page(results, None if is_last else number + 1, variant.program.warnings)
                return _Page(results, None, [*variant.program.warnings, _OUT_OF_NUMBERS])
            deriver.renew_effort()
        return _Page(results, None, variant.program.warnings)


def _text_line(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return scope.text.replace("\n", "\\n").replace("\r", "\\r").encode() + b"\n"


def _json_line(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return _json(deriver, scope, number) + b"\n"


def _json(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return to_json(quest_of(deriver, scope, number))
