"""A request made ready to run anywhere: with its seed, its limits and all of its grammar's text."""

import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from bocage.core.context import Budget, Context
from bocage.core.diagnostics import Diagnostic, excerpt
from bocage.core.errors import GrammarChanged, InvalidField
from bocage.core.json import to_json as to_json
from bocage.core.limits import DEFAULT_LIMITS, Limits
from bocage.core.streams import Randomness, draw_seed
from bocage.core.version import ENGINE
from bocage.jobs.schemas.common import GrammarRequest, Request, SeededRequest
from bocage.jobs.schemas.quests import QuestGrammarRequest, TextRequest, require_few_things
from bocage.language.bounds import Bounds
from bocage.language.files import GrammarFiles
from bocage.language.library import Library, bundled_library
from bocage.language.source import normalise

Asked = TypeVar("Asked", bound=Request, covariant=True)
Given = TypeVar("Given", bound=Request)

_MOST_BYTES_OF_WARNINGS = 2500
"""nginx, by default, takes 4 KB of headers."""


@dataclass(slots=True)
class PreparedRequest(Generic[Asked]):
    request: Asked
    limits: Limits
    seed: int
    files: GrammarFiles | None
    report: Callable[[Any], None] | None = None
    """Takes a long job's progress, as plain data. A job calls it only once it has found the request valid."""
    should_stop: Callable[[], bool] | None = None
    """True once the deadline is near, or the client has left. A job that can answer with its best so far then does."""
    watch: Callable[[], None] | None = None
    """Is called as work is spent, and may raise to call the job off."""
    others: Mapping[str, GrammarFiles] = field(default_factory=dict)
    """The files of the request's `other_grammars`."""
    translation: str | None = None
    """The library's gettext file for the request's grammar and `locale`."""

    @property
    def grammar(self) -> GrammarFiles:
        if self.files is None:
            message = "Give a grammar: as the body, in `grammar`, or by its name in `library`."
            raise InvalidField.named("grammar", message)
        return self.files

    @property
    def randomness(self) -> Randomness:
        return Randomness(self.seed, self.request.key if isinstance(self.request, SeededRequest) else "")

    def context(self) -> Context:
        return Context(self.randomness, Budget(self.limits, self.watch))

    def provenance(self, warnings: Sequence[Diagnostic]) -> dict[str, Any]:
        """How a grammar's JSON answer ends. The warnings are copies, as a compiled grammar keeps its own."""
        warned = [*map(deepcopy, warnings)]
        return {"seed": self.seed, "engine": ENGINE, "grammar_sha256": self.grammar.sha256, "warnings": warned}


@dataclass(slots=True)
class Encoded:
    """An answer in the format that was asked for."""

    body: bytes
    headers: dict[str, str] = field(default_factory=dict)
    """What the format has no room for."""
    warnings: Sequence[Diagnostic] = ()

    @classmethod
    def of(
        cls,
        body: bytes,
        warnings: Sequence[Diagnostic],
        headers: dict[str, str] | None = None,
        *,
        has_them: bool = False,
    ) -> "Encoded":
        """Unless the body `has_them`, the warnings go in headers."""
        return cls(body, (headers or {}) | ({} if has_them else warning_headers(warnings)), warnings)


def warning_headers(warnings: Sequence[Diagnostic]) -> dict[str, str]:
    """For a format that has no room for warnings: how many there are, and as many of them as fit."""
    listed: list[str] = []
    for warning in warnings:
        brief = {name: excerpt(value, 180) if isinstance(value, str) else value for name, value in warning.items()}
        brief.pop("remedy", None)
        written = json.dumps(brief).replace("\x7f", "\\u007f")  # A header is printable ASCII.
        if sum(map(len, listed)) + len(written) > _MOST_BYTES_OF_WARNINGS:
            break
        listed.append(written)
    return {"X-Warnings": str(len(warnings))} | ({"X-Warning-List": f"[{','.join(listed)}]"} if listed else {})


def prepare(request: Given, library: Library | None = None, limits: Limits | None = None) -> PreparedRequest[Given]:
    limits = (limits or DEFAULT_LIMITS).lowered(request.limits)
    if isinstance(request, TextRequest) and request.rules:
        require_few_things(request.rules, limits)
    seed = 0
    if isinstance(request, SeededRequest):
        seed = draw_seed() if request.seed is None else request.seed
    library = library or bundled_library()
    files = _files(request, library, limits) if isinstance(request, GrammarRequest) else None
    others = {use: found for use, one in request.other_grammars().items() if (found := _files(one, library, limits))}
    prepared = PreparedRequest(request, limits, seed, files, others=others)
    if isinstance(request, QuestGrammarRequest) and request.locale and files and not request.translation:
        prepared.translation = library.translation(files.text, request.locale.replace("-", "_"), request.library)
    return prepared


def _files(request: GrammarRequest, library: Library, limits: Limits) -> GrammarFiles | None:
    if request.library is not None:
        files = library.files(request.library)
    elif isinstance(request.grammar, str):
        limits.require("max_grammar_bytes", len(request.grammar), "The grammar's size")
        files = library.gather(normalise(request.grammar))
    else:
        return None
    limits.require("max_grammar_bytes", files.size, "The grammar's size")
    if request.grammar_sha256 and request.grammar_sha256.lower() != files.sha256:
        raise GrammarChanged(f"The grammar's hash is now {files.sha256}.", grammar_sha256=files.sha256)
    return files if files.bounds == (limits.max_rules, limits.max_nesting) else replace(files, bounds=Bounds.of(limits))
