"""Every way that a job can be refused. Each has a stable slug, which the API gives as `urn:bocage:<slug>`."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from bocage.core.diagnostics import Diagnostic, Place, Remedy, diagnostic


class BocageError(Exception):
    """The base of all of Bocage's errors."""

    slug: ClassVar[str] = "error"
    title: ClassVar[str] = "The job failed"

    def __init__(self, detail: str, diagnostics: Sequence[Diagnostic] = (), **extra: Any) -> None:
        super().__init__(detail)
        self.detail = detail
        self.diagnostics = list(diagnostics)
        self.extra = extra

    @classmethod
    def of(cls, diagnostics: Sequence[Diagnostic]) -> Self:
        """The error that leads with the first mistake among these."""
        first, *others = (found for found in diagnostics if found["severity"] == "error")
        more = f" ({len(others)} more in the diagnostics.)" if others else ""
        return cls(f"Line {first['line']}, column {first['column']}: {first['message']}{more}", diagnostics)

    @classmethod
    def at(cls, place: Place, code: str, message: str, hint: str, remedy: Remedy | None = None) -> Self:
        return cls.of([diagnostic("error", code, message, place, hint, remedy)])


class UnreadableBody(BocageError):
    slug = "unreadable-body"
    title = "The body cannot be read"


class BodyTooLarge(BocageError):
    slug = "body-too-large"
    title = "The body is too large"


class NotFound(BocageError):
    slug = "not-found"
    title = "Nothing has that name"


class GrammarChanged(BocageError):
    slug = "grammar-changed"
    title = "The grammar has changed"


class InvalidField(BocageError):
    slug = "invalid-field"
    title = "A field is not valid"

    @classmethod
    def named(cls, field: str, message: str) -> Self:
        return cls(f"`{field}`: {message}".rstrip(), errors=[{"field": field, "message": message.rstrip()}])


class InvalidGrammar(BocageError):
    slug = "invalid-grammar"
    title = "The grammar has a mistake"


class NothingFits(BocageError):
    slug = "nothing-fits"
    title = "No result meets all the conditions"


class LimitExceeded(BocageError):
    slug = "limit-exceeded"
    title = "A limit would be passed"


class SearchExhausted(LimitExceeded):
    """Unlike `NothingFits`, this leaves open whether there is a result."""

    slug = "search-exhausted"
    title = "The search ran out of budget"


class QueueFull(BocageError):
    slug = "queue-full"
    title = "The queue is full"


class DeadlinePassed(BocageError):
    slug = "deadline-passed"
    title = "The deadline passed"


class WorkerDied(BocageError):
    slug = "worker-died"
    title = "The worker died"


class NotReady(BocageError):
    slug = "not-ready"
    title = "The service is not ready"
