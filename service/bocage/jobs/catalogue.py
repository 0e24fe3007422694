"""What the library holds."""

import re
from contextlib import suppress
from copy import deepcopy
from typing import NotRequired

from typing_extensions import TypedDict

from bocage.core.cache import CACHE
from bocage.core.errors import NotFound
from bocage.language.files import GrammarFiles, description, kind_of, parameters_of
from bocage.language.library import Library, bundled_library
from bocage.language.parameters import ParameterInfo
from bocage.language.syntax import Kind

_BYTES_A_PARAMETER = 1000
_DNA_FOR = re.compile(r"\bDNA for the `?(\w+)`? problem", re.IGNORECASE)


class GrammarSummary(TypedDict):
    """A library grammar. Its description is the comment on its first line.

    A text grammar whose description says "DNA for the `course` problem" writes levels, and has that as its `problem`.
    """

    name: str
    kind: Kind
    description: str
    params: list[ParameterInfo]
    problem: NotRequired[str]


class GrammarList(TypedDict):
    """Every grammar in the library, by name."""

    grammars: list[GrammarSummary]


class GrammarDetails(GrammarSummary):
    """A library grammar, with its text."""

    source: str
    grammar_sha256: str


def list_grammars(*, library: Library | None = None) -> GrammarList:
    """Every grammar in the library. A file that cannot be read is left out, and says why when it is asked for."""
    library = library or bundled_library()
    grammars = []
    for name in library.names():
        with suppress(NotFound):
            grammars.append(_summary(name, library.files(name)))
    return {"grammars": grammars}


def describe_grammar(name: str, *, library: Library | None = None) -> GrammarDetails:
    """One library grammar, with its text."""
    files = (library or bundled_library()).files(name)
    return {**_summary(name, files), "source": files.text, "grammar_sha256": files.sha256}


def _summary(name: str, files: GrammarFiles) -> GrammarSummary:
    key = ("summary", files.sha256)
    if (known := CACHE.get(key)) is None:
        known = kind_of(files.text), parameters_of(files)
        CACHE.put(key, known, (1 + len(known[1])) * _BYTES_A_PARAMETER)
    kind, parameters = known
    summary = GrammarSummary(name=name, kind=kind, description=description(files.text), params=deepcopy(parameters))
    if kind == "quest" and (found := _DNA_FOR.search(summary["description"])):
        summary["problem"] = found[1].lower()
    return summary
