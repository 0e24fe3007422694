"""The levels that a request's `dna` holds, since it may be a whole file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from bocage.core.diagnostics import listing
from bocage.core.errors import BocageError, InvalidField
from bocage.core.limits import Limits
from bocage.jobs.preparing import Encoded, PreparedRequest, to_json
from bocage.jobs.schemas.levels import FileRequest
from bocage.levels.files.entries import Entry
from bocage.levels.files.reading import entries_in
from bocage.levels.problem import Setup

Asked = TypeVar("Asked", bound=FileRequest)
Result = TypeVar("Result")

_MOST_LISTED = 10_000


def entries_of(request: FileRequest, limits: Limits, *, only_one: bool) -> dict[int, Entry]:
    """Those that the request is about, by their numbers in the file."""
    setup = Setup(request.options, request.legend, limits, getattr(request, "dna", None))
    entries = dict(enumerate(entries_in(request.problem, setup), 1))
    if request.level and request.level > len(entries):
        raise _choice(entries, f"It is {request.level:,}, and the file has {len(entries):,}.")
    if only_one and not request.level and len(entries) > 1:
        titles = listing(entry.title for entry in entries.values() if entry.title)
        lead = f"The file has {len(entries):,} levels{f': {titles}' if titles else ''}."
        raise _choice(entries, f"{lead} Choose one by its number, from 1.")
    return {request.level: entries[request.level]} if request.level else entries


def on_one_level(prepared: PreparedRequest[Asked], work: Callable[[PreparedRequest[Asked]], Result]) -> Result:
    """`work` gets an order whose `dna` is just that."""
    [entry] = entries_of(prepared.request, prepared.limits, only_one=True).values()
    return _on(entry, prepared, work)


def answers_for(
    prepared: PreparedRequest[Asked], answer: Callable[[PreparedRequest[Asked]], Any], *, only_one: bool
) -> Iterator[Any]:
    entries = entries_of(prepared.request, prepared.limits, only_one=only_one)
    for number, entry in entries.items():
        try:
            found = _on(entry, prepared, answer)
        except BocageError as refusal:
            if len(entries) > 1:
                refusal.add_note(f"level {number:,}")
                refusal.extra["level"] = number
            raise
        yield found | {"title": entry.title} if entry.title else found


def encoded(answers: Iterable[Any], format: str) -> Encoded:
    return Encoded(b"".join(to_json(answer) + b"\n" * (format == "jsonl") for answer in answers))


def _on(entry: Entry, prepared: PreparedRequest[Asked], work: Callable[[PreparedRequest[Asked]], Result]) -> Result:
    with entry.located():
        return work(replace(prepared, request=prepared.request.model_copy(update={"dna": entry.dna})))


def _choice(entries: dict[int, Entry], message: str) -> InvalidField:
    error = InvalidField.named("level", message)
    listed = list(entries.items())[:_MOST_LISTED]
    error.extra["levels"] = [{"level": at, "title": entry.title, "line": entry.rows[0].number} for at, entry in listed]
    return error
