"""The named grammars: the bundled ones, and those in an operator's folders, which shadow them."""

import os
import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Generic, TypeVar

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import NotFound, UnreadableBody
from bocage.language import tables
from bocage.language.files import GrammarFiles, gather
from bocage.language.source import decode, normalise
from bocage.language.tracery.files import has_origin

Content = TypeVar("Content")

_SUFFIXES = (".grammar", ".json")
_COMPANIONS = (tables.SUFFIX, ".po")
"""Files that serve a grammar, and are known by their whole names."""
_TRACERY = ".tracery"
_PACKAGE = Path(__file__).parent.parent
_BUNDLED = next(folder for folder in (_PACKAGE / "grammars", _PACKAGE.parent.parent / "grammars") if folder.is_dir())
_SETTLES_NS = 2_000_000_000


def read_grammar(path: str | os.PathLike[str]) -> str:
    """The text of a grammar file, in whichever encoding it was saved."""
    return normalise(decode(Path(path).read_bytes()))


class _Watched(Generic[Content]):
    """What was read from some paths, read again when any of them changes."""

    def __init__(self, read: Callable[[], tuple[Content, list[Path]]], *, changes: bool) -> None:
        self._read = read
        self.changes = changes
        self._known: tuple[Content, list[Path], object] | None = None

    def get(self) -> Content:
        known = self._known
        if known is None or (self.changes and (known[2] is None or known[2] != _stamps(known[1]))):
            content, paths = self._read()
            known = self._known = content, paths, _stamps(paths)
        return known[0]


def _stamps(paths: list[Path]) -> object:
    """None for a change so recent that another could follow within the resolution of the file system's clock."""
    try:
        stats = [path.stat() for path in paths]
    except OSError:
        return None
    if any(abs(time.time_ns() - stat.st_ctime_ns) < _SETTLES_NS for stat in stats):
        return None
    return [(stat.st_ctime_ns, stat.st_mtime_ns, stat.st_size, stat.st_ino) for stat in stats]


def _read_file(path: Path) -> tuple[str | None, list[Path]]:
    """None for JSON that is no grammar. It may be anything, such as settings with a password, and is never served."""
    if path.suffix.lower() != ".json" or path.stem.lower().endswith(_TRACERY):
        return read_grammar(path), [path]
    try:
        text = read_grammar(path)
    except (PermissionError, UnreadableBody):
        return None, [path]
    return text if has_origin(text) else None, [path]


def _read_bundled(path: Path) -> tuple[str | None, list[Path]]:
    return normalise(path.read_text(encoding="utf-8")), [path]


def _list_folder(top: Path) -> tuple[dict[str, list[Path]], list[Path]]:
    files: dict[str, list[Path]] = {}
    folders = [top]
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        folders += (Path(folder, name) for name in inner)
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in _SUFFIXES:
                files.setdefault(normalise(path.stem).removesuffix(_TRACERY), []).append(path)
            elif path.name.endswith(_COMPANIONS):
                files.setdefault(normalise(path.name), []).append(path)
    return files, folders


class Library:
    """A grammar's name is its file's stem. Earlier folders shadow later ones, and changes show at once."""

    def __init__(self, folders: Iterable[str | os.PathLike[str]] | os.PathLike[str] = ()) -> None:
        folders = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
        if missing := [os.fspath(folder) for folder in folders if not Path(folder).is_dir()]:
            raise NotFound(f"There is no folder {listing(missing)}.")
        self._folders = {Path(top): _Watched(partial(_list_folder, Path(top)), changes=True) for top in folders}
        self._folders.setdefault(_BUNDLED, _Watched(partial(_list_folder, _BUNDLED), changes=False))
        self._texts: dict[Path, _Watched[str | None]] = {}
        self._gathered: dict[str, GrammarFiles] = {}
        self._may_change = bool(folders)

    def names(self) -> list[str]:
        named = ((name, top) for top, folder in self._folders.items() for name in folder.get())
        return sorted({name for name, top in named if not name.endswith(_COMPANIONS) and self._grammars(name, top)})

    def paths(self, name: str) -> list[Path]:
        """The files that have this name, in any folder."""
        return [path for folder in self._folders.values() for path in folder.get().get(name.removesuffix(_TRACERY), ())]

    def find(self, name: str) -> str | None:
        """The text of a grammar, if there is one of that name."""
        return None if name.endswith(_COMPANIONS) else self._text(name)

    def translation(self, grammar: str, locale: str, name: str | None = None) -> str | None:
        """The gettext file of the library's grammar that has this name, or else this text. `de` serves for `de_AT`."""
        for file in (f".{tag}.po" for tag in (locale, locale.replace("_", "-"), locale.partition("_")[0])):
            files = (one for folder in self._folders.values() for one in folder.get() if one.endswith(file))
            for owner in (one.removesuffix(file) for one in files):
                if owner == name or (name is None and self.find(owner) == grammar):
                    return self._text(owner + file)
        return None

    def _included(self, name: str) -> str | None:
        return self._text(name) if name.endswith(tables.SUFFIX) else self.find(name)

    def _text(self, name: str) -> str | None:
        for top in self._folders:
            found = self._grammars(name.removesuffix(_TRACERY), top)
            if len(found) > 1:
                paths = " and ".join(f"`{path.relative_to(top).as_posix()}`" for path in found)
                raise NotFound(f"`{name}` is the name of more than one file in the library: {paths}. Rename one.")
            for text in found.values():
                if isinstance(text, NotFound):
                    raise text
                return text
        return None

    def _grammars(self, name: str, top: Path) -> dict[Path, str | NotFound]:
        """Those of one folder that have this name: the text of each, or why it cannot be read."""
        found: dict[Path, str | NotFound] = {}
        for path in self._folders[top].get().get(name, ()):
            if path not in self._texts:
                changes = self._folders[top].changes
                self._texts[path] = _Watched(partial(_read_file if changes else _read_bundled, path), changes=changes)
            try:
                if (text := self._texts[path].get()) is not None:
                    found[path] = text
            except FileNotFoundError:
                continue
            except (OSError, UnreadableBody) as error:
                reason = error.detail if isinstance(error, UnreadableBody) else error.strerror
                found[path] = NotFound(f"The library's file for `{name}` cannot be read. {reason}")
        return found

    def files(self, name: str) -> GrammarFiles:
        """A library grammar, with all that it includes."""
        if not self._may_change and name in self._gathered:
            return self._gathered[name]
        text = self.find(name if name.isascii() else normalise(name))
        if text is None:
            hint = did_you_mean(name, self.names(), f"It has {listing(self.names(), most=30)}.")
            if self.paths(name):
                hint = "A `.json` file is one only if it has an `origin` rule, or its name ends in `.tracery.json`."
            raise NotFound(f"The library has no grammar `{excerpt(name)}`. {hint}")
        known = self._gathered.get(name)
        if (
            known
            and known.text == text
            and not known.library_names
            and all(self._included(other) == own for other, own in known.included.items())
        ):
            return known
        files = self._gathered[name] = self.gather(text)
        return files

    def gather(self, text: str) -> GrammarFiles:
        """Any normalised grammar, with all that it includes."""
        return gather(text, self._included, self.names)


@cache
def bundled_library() -> Library:
    return Library()
