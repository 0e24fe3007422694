"""Levels, by local search."""

from collections.abc import Callable
from dataclasses import replace

from bocage.core.limits import Limits
from bocage.jobs.levels.runs import answer_to
from bocage.jobs.levels.runs import respond as respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.levels.runs import Moment, RunAnswer, SearchRequest
from bocage.language.library import Library


def search_levels(
    request: SearchRequest,
    *,
    library: Library | None = None,
    limits: Limits | None = None,
    progress: Callable[[Moment], None] | None = None,
) -> RunAnswer:
    """The answer that `POST /v1/levels/search` gives. `progress` is called with each entry of the history."""
    return answer_to(replace(prepare(request, library, limits), report=progress))
