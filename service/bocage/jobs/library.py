"""The named grammars: the bundled ones, and those in an operator's folders, which shadow them."""

import os
import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Generic, TypeVar

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import NotFound, UnreadableBody
from bocage.language.files import GrammarFiles, gather
from bocage.language.source import decode, normalise

Content = TypeVar("Content")

_SUFFIXES = (".grammar", ".json")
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
        self._changes = changes
        self._known: tuple[Content, list[Path], object] | None = None

    def get(self) -> Content:
        known = self._known
        if known is None or (self._changes and (known[2] is None or known[2] != _stamps(known[1]))):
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


def _read_file(path: Path) -> tuple[str, list[Path]]:
    return read_grammar(path), [path]


def _list_folder(top: Path) -> tuple[dict[str, Path], list[Path]]:
    files: dict[str, Path] = {}
    folders = [top]
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        folders += (Path(folder, name) for name in inner)
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in _SUFFIXES:
                files.setdefault(normalise(path.stem), path)
    return files, folders


class Library:
    """A grammar's name is its file's stem. Earlier folders shadow later ones, and changes show at once."""

    def __init__(self, folders: Iterable[str | os.PathLike[str]] | os.PathLike[str] = ()) -> None:
        folders = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
        if missing := [os.fspath(folder) for folder in folders if not Path(folder).is_dir()]:
            raise NotFound(f"There is no folder {listing(missing)}.")
        self._folders = [_Watched(partial(_list_folder, Path(folder)), changes=True) for folder in folders]
        self._folders.append(_Watched(partial(_list_folder, _BUNDLED), changes=False))
        self._texts: dict[Path, _Watched[str]] = {}
        self._gathered: dict[str, GrammarFiles] = {}

    def names(self) -> list[str]:
        return sorted({name for folder in self._folders for name in folder.get()})

    def find(self, name: str) -> str | None:
        """The text of a grammar, if there is one of that name."""
        for folder in self._folders:
            if path := folder.get().get(name):
                if path not in self._texts:
                    self._texts[path] = _Watched(partial(_read_file, path), changes=folder is not self._folders[-1])
                try:
                    return self._texts[path].get()
                except FileNotFoundError:
                    continue
                except (OSError, UnreadableBody) as error:
                    reason = error.detail if isinstance(error, UnreadableBody) else error.strerror
                    raise NotFound(f"The library's file for `{name}` cannot be read. {reason}") from None
        return None

    def files(self, name: str) -> GrammarFiles:
        """A library grammar, with all that it includes."""
        text = self.find(name if name.isascii() else normalise(name))
        if text is None:
            hint = did_you_mean(name, self.names(), f"It has {listing(self.names(), most=30)}.")
            raise NotFound(f"The library has no grammar `{excerpt(name)}`. {hint}")
        known = self._gathered.get(name)
        if (
            known
            and known.text == text
            and not known.library_names
            and all(self.find(other) == own for other, own in known.included.items())
        ):
            return known
        files = self._gathered[name] = self.gather(text)
        return files

    def gather(self, text: str) -> GrammarFiles:
        """Any normalised grammar, with all that it includes."""
        return gather(text, self.find, self.names)


@cache
def bundled_library() -> Library:
    return Library()
