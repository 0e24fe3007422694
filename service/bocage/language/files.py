"""A grammar together with what it includes, and what can be told of it without parsing it."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from bocage.core.diagnostics import TOP, Place, did_you_mean, excerpt
from bocage.core.errors import InvalidGrammar
from bocage.language import syntax, tables
from bocage.language.bounds import DEFAULT_BOUNDS, Bounds
from bocage.language.dialects.books import respelled
from bocage.language.document import Document, read_parameters
from bocage.language.guessing import guess_kind
from bocage.language.parameters import ParameterInfo, ParameterSet
from bocage.language.report import Report
from bocage.language.source import Source, composed
from bocage.language.syntax import Kind, Scalar
from bocage.language.tracery.files import is_tracery

Read = TypeVar("Read", bound=Document)

_INCLUDE = re.compile(r'^[^\S\n]*+include[^\S\n]*+:?[^\S\n]*+["“„]([^"“”\n]*)["”“]', re.IGNORECASE | re.MULTILINE)
_KIND = re.compile(r"^[^\S\n]*+kind[^\S\n]*+[:=][^\S\n]*+[\"“]?(\w+)(?!.*(?:->|→|=>))", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r'("[^"\n]*")|#.*')
_WORD, _QUOTED = re.compile(r"\w+(?:-\w+)*"), re.compile(r'"([^"\n]*)"')
_OF_EVERY_WORLD = ("buildings", "lanes", "street_names", "world_names")
_MOST_MISSING = 100
"""No more mistakes than this are reported, so no more names need be looked for."""

ANY_NAME = ""
"""Among a document's broken names, it says that an include is missing, which might have defined any name."""
KINDS: dict[str, Kind] = {
    "quest": "quest",
    "quests": "quest",
    "text": "quest",
    "dungeon": "dungeon",
    "dungeons": "dungeon",
    "tree": "tree",
    "trees": "tree",
    "roads": "roads",
    "road": "roads",
    "world": "world",
}


@dataclass(frozen=True)
class GrammarFiles:
    """All the text that a job needs, so that whoever runs it needs no library."""

    text: str
    included: Mapping[str, str]
    sha256: str
    size: int
    library_names: tuple[str, ...] = ()
    """For a hint, when something that is included was not found."""
    bounds: Bounds = DEFAULT_BOUNDS


def gather(text: str, find: Callable[[str], str | None], names: Callable[[], list[str]]) -> GrammarFiles:
    """A normalised grammar with the library grammars that it includes, directly or not."""
    included: dict[str, str] = {}
    missing: set[str] = set()
    unread, is_world = [text], declared_kind(text) == "world"
    while unread:
        for name in _INCLUDE.findall(unread.pop()):
            if name in included or name in missing or len(missing) == _MOST_MISSING:
                continue
            if not name.endswith(tables.SUFFIX) and (found := find(name)) is not None:
                included[name] = found
                unread.append(found)
            elif (table := find(name + tables.SUFFIX)) is not None:
                included[name + tables.SUFFIX] = table
            else:
                missing.add(name)
    for name in _named_by_a_world([text, *included.values()], names()) if is_world else ():
        if name not in included and (found := find(name)) not in (None, text):
            included |= {name: found or "", **gather(found or "", find, list).included}
    everything = "\0".join([text, *(f"{name}\0{included[name]}" for name in sorted(included))]).encode()
    digest = hashlib.sha256(everything).hexdigest()
    return GrammarFiles(text, included, digest, len(everything), tuple(names()) if missing or is_world else ())


def _named_by_a_world(texts: list[str], names: list[str]) -> list[str]:
    """Those that it may name, which cannot be told without running it, and those that every world uses."""
    code = _COMMENT.sub(lambda found: found[1] or "", "\n".join(texts))
    words = {*_WORD.findall(code), *_QUOTED.findall(code), *_OF_EVERY_WORLD}
    return [name for name in names if name in words]


def named_grammar(files: GrammarFiles, name: str, kind: Kind, at: Place = TOP, otherwise: str = "") -> GrammarFiles:
    """A library grammar that a world names."""
    if (text := files.included.get(name)) is None:
        usual = "Write its name whole." if name in files.library_names else "`GET /v1/grammars` lists them."
        hint = did_you_mean(name, set(files.library_names) - {name}, otherwise or usual)
        raise InvalidGrammar.at(at, "unknown-grammar", f"The library has no {kind} grammar `{excerpt(name)}`.", hint)
    if (found := kind_of(text)) != kind:
        message = f"`{name}` is a {found} grammar, and a {kind} grammar is needed."
        raise InvalidGrammar.at(at, "wrong-kind", message, otherwise or "Name another.")
    return replace(gather(text, files.included.get, list), bounds=files.bounds)


def read_all(files: GrammarFiles, read: Callable[[Source, Report], Read], report: Report) -> Iterator[Read]:
    """The grammar's own document, then that of each grammar that it includes, once each."""
    unread, report.text = [Source(files.text, files.bounds)], files.text
    seen = {name for name, text in files.included.items() if text == files.text}
    while unread:
        document = read(source := unread.pop(0), report)
        for include in document.includes:
            name = composed(include.name)
            if (table := name + tables.SUFFIX) in files.included:
                if table not in seen:
                    seen.add(table)
                    _add_table(document, include, files, report)
            elif name not in files.included or name.endswith(tables.SUFFIX):
                hint = did_you_mean(
                    name,
                    files.library_names,
                    "Name a library grammar, with no path or extension. `--grammars` adds a folder.",
                )
                report.error(include.at, "unknown-include", f"The library has no grammar `{name}`.", hint)
                document.broken.add(ANY_NAME)
            elif files.included[name] == source.text:
                hint = "This file shadows any other of its name. To build on that one, rename this."
                report.warn(include.at, "includes-itself", f"`{name}` is this very grammar.", hint)
            elif name not in seen:
                seen.add(name)
                unread.append(Source(files.included[name], files.bounds, name=name, included_at=Place(*include.at[:2])))
        yield document


def _add_table(document: Document, include: syntax.Name, files: GrammarFiles, report: Report) -> None:
    name = composed(include.name)
    file = name + tables.SUFFIX
    try:
        rows = tables.read_table(files.included[file], files.text)
    except tables.BadTable as mistake:
        report.error(include.at, "bad-table", f"`{file}`: {mistake}", "Mend it in the spreadsheet, and save it again.")
        document.broken.add(name)
        return
    alternatives = []
    for number, text, tags, weight in rows:
        at = include.at._replace(within=f"`{file}`, row {number}")
        pieces = (syntax.QuotedText((text,), at),)
        alternatives.append(syntax.Alternative(pieces, at, text, syntax.Number(float(weight), at), tags))
    document.rules.append(syntax.Rule(syntax.Head(name, alternatives[0].at), tuple(alternatives)))


def declared_kind(text: str) -> Kind | None:
    if is_tracery(text):
        return "quest"
    found = _KIND.search(text)
    return KINDS.get(found[1].lower()) if found else None


def kind_of(text: str) -> Kind:
    """The kind that a grammar declares, or else the one that it looks like."""
    return declared_kind(text) or guess_kind(text)


def parameters_of(files: GrammarFiles, given: Mapping[str, Scalar] | None = None) -> list[ParameterInfo]:
    """The parameters of a grammar, even of one that has mistakes elsewhere."""
    try:
        read = read_parameters if kind_of(files.text) in ("quest", "world", "dungeon") else _read_defines
        documents = list(read_all(files, read, Report()))
        lets = (let for document in documents for let in document.lets)
        return ParameterSet(lets, Report()).described_under(given or {})
    except InvalidGrammar:
        return []


def _read_defines(source: Source, report: Report) -> Document:
    return read_parameters(respelled(source)[0], report)


def description(text: str) -> str:
    """The comment on the first line."""
    first = text.lstrip().partition("\n")[0]
    return first.lstrip("#/").strip() if first.startswith(("# ", "// ")) else ""
