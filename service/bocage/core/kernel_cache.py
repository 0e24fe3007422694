"""Where compiled kernels are kept between starts.

numba notices an edit only in a kernel's own file, and would serve stale code after one in a file that the kernel
calls. So each module has a folder, named by a hash of its source and of all that it imports from Bocage.
"""

import ast
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

SETTING = "BOCAGE_KERNEL_CACHE"

_SOURCE_ROOT = Path(__file__).parent.parent.parent
_IMPORT = re.compile(r"\b(?:from +[\w.]+ +)?import +(?:\([^)]*\)|(?:[^\n\\;]|\\\n)*)")
NEVER_COMPILED = tuple(
    f"bocage.{name}" for name in ("core.diagnostics", "core.errors", "core.kernel_cache", "core.limits", "formats.")
)
"""No machine code comes from these, as a test holds, so an edit to them compiles nothing again."""
_QUIET_WAIT_SECONDS = 3
_POLL_SECONDS = 0.02


@dataclass
class CompileProgress:
    say: Callable[[str], None] = lambda line: print(f"bocage: {line}", file=sys.stderr, flush=True)
    on_compile: Callable[[], None] = lambda: None
    """Is called as each kernel begins to compile."""
    fetching: Callable[[], AbstractContextManager[object]] = nullcontext
    """Is entered while a kernel is loaded, compiled or waited for. Uses may nest."""
    has_compiled: bool = False


PROGRESS = CompileProgress()


@cache
def folder_for(module: str, variety: str) -> Path:
    """A writable folder for a module's kernels. `variety` is whatever else changes their machine code."""
    digest = hashlib.sha256(variety.encode())
    for path in sorted(sources_of(Path(sys.modules[module].__file__ or ""))):
        digest.update(path.read_bytes())
    name = f"{module}-{digest.hexdigest()[:16]}"
    wanted = _wanted_root() / name
    if _is_writable(wanted):
        return wanted
    # numba will not even read a cache that it cannot write, such as one baked into a read-only image.
    spare = _spare_root() / name
    spare.mkdir(exist_ok=True)
    with held(spare / "lock"):
        for path in wanted.glob("*/*.nb?"):
            if not (copy := spare / path.relative_to(wanted)).exists():
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(path, copy)
    return spare


def sources_of(file: Path) -> set[Path]:
    """A file, and those of Bocage's that it imports, directly or not."""
    unread, found = [file], {file}
    while unread:
        unread += (more := _imported_by(unread.pop()) - found)
        found |= more
    return found


@cache
def _imported_by(file: Path) -> set[Path]:
    """Only the import statements are parsed, wherever they stand, as parsing whole files would slow every start."""
    package = file.parent.relative_to(_SOURCE_ROOT).parts if file.is_relative_to(_SOURCE_ROOT) else ()
    names: list[str] = []
    for written in _IMPORT.findall(file.read_text(encoding="utf-8")):
        with suppress(SyntaxError):  # It was prose.
            match ast.parse(written).body[0]:
                case ast.Import(aliases):
                    names += (alias.name for alias in aliases)
                case ast.ImportFrom(owner, aliases, level):
                    above = package[: len(package) + 1 - level] if level else ()
                    base = ".".join(filter(None, [*above, owner]))
                    names += (base, *(f"{base}.{alias.name}" for alias in aliases))
    own = (name for name in names if name.startswith("bocage.") and not name.startswith(NEVER_COMPILED))
    paths = (_SOURCE_ROOT.joinpath(*name.split(".")) for name in own)
    return {one for path in paths for one in (path.with_suffix(".py"), path / "__init__.py") if one.is_file()}


@contextmanager
def held(file: Path) -> Iterator[None]:
    """One process at a time has a lock, so that one compiles and the others then load what it made."""
    lock = FileLock(file, is_singleton=True)  # A kernel may call itself with other types.
    try:
        lock.acquire(timeout=_QUIET_WAIT_SECONDS, poll_interval=_POLL_SECONDS)
    except Timeout:
        PROGRESS.say("waiting for another process to compile a kernel")
        lock.acquire(poll_interval=_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def _wanted_root() -> Path:
    if chosen := os.environ.get(SETTING):
        return Path(chosen).absolute()
    with suppress(RuntimeError):  # A container's user may have no home.
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bocage", "kernels")
    return _spare_root()


@cache
def _spare_root() -> Path:
    """A cache holds code, so one in the shared temporary folder is used only if nobody else can have written it."""
    if sys.platform != "win32":
        root = Path(tempfile.gettempdir(), f"bocage-kernels-{os.getuid()}")
        with suppress(OSError):
            root.mkdir(mode=0o700, exist_ok=True)
            status = root.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                return root
    return Path(tempfile.mkdtemp(prefix="bocage-kernels-"))


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
