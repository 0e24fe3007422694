"""`python tasks.py serve` and `python tasks.py test`, on any system. Each first sets up what it needs, in `.venv`.

Anything after the task's name goes to `bocage serve`, or to pytest.
"""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent
VENV = ROOT / os.environ.get("VENV", ".venv")
BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")
OUTSIDE = "sweeps or node or browser or engines or clients or install or deploy"
"""The markers of the tests that need other programs, or minutes. The Makefile has a target for each."""


def serve(*arguments: str) -> None:
    """pip is the installer that knows of a studio's own mirror."""
    if _is_stale(".run", "requirements.txt"):
        _run("python", "-m", "pip", "install", "-q", "--require-hashes", "-r", "requirements.txt")
        _run("python", "-m", "pip", "install", "-q", "--no-deps", "-e", ".")
        (VENV / ".run").touch()
    command = [str(BIN / "bocage"), "serve", *arguments]
    if sys.platform != "win32":  # So that a signal reaches the service.
        os.execv(command[0], command)
    sys.exit(subprocess.call(command))


def install() -> None:
    """The development tools too. uv takes seconds where pip takes a minute."""
    if _is_stale(".dev", "requirements-dev.txt"):
        uv = re.findall(r"^uv==\S+", (ROOT / "requirements-dev.txt").read_text(), re.MULTILINE)
        _run("python", "-m", "pip", "install", "-q", *uv)
        _run("uv", "pip", "install", "-q", "--python", str(VENV), "--require-hashes", "-r", "requirements-dev.txt")
        _run("uv", "pip", "install", "-q", "--python", str(VENV), "--no-deps", "-e", ".")
        (VENV / ".dev").touch()
        (VENV / ".run").touch()


def lint() -> None:
    install()
    _run("ruff", "check", ".")
    _run("ruff", "format", "--check", ".")
    _run("lint-imports")
    _run("mypy")


def test(*arguments: str) -> None:
    # Many images set this. Then each of the tests' many processes would parse all that it imports, from the source.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    install()
    # Kernels do not check their indexes, so the tests use a build that does. `make test-node` uses the one that ships.
    # It is optimised less, too, which saves a fifth of the compiling.
    os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_OPT="1", PYTHONUTF8="1", OPENBLAS_NUM_THREADS="1")
    with subprocess.Popen([sys.executable, __file__, "lint"]) as linting:  # It fills a core while other steps wait.
        if _is_stale(".kernels", *(ROOT / "service").rglob("*.py")):
            _run("python", "-m", "scripts.compile_kernels")
            (VENV / ".kernels").touch()
        _run("pytest", "-q", "-n2", "--dist=worksteal", "-p", "no:schemathesis", "-m", f"not ({OUTSIDE})", *arguments)
    if linting.returncode:
        sys.exit("The tests pass, but a linter, above, does not.")


def _is_stale(stamp: str, *sources: str | Path) -> bool:
    if not BIN.is_dir():
        _require_a_supported_python()
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    changed = max((ROOT / name).stat().st_mtime for name in (*sources, "pyproject.toml"))
    return not (VENV / stamp).exists() or (VENV / stamp).stat().st_mtime < changed


def _require_a_supported_python() -> None:
    if tuple(map(int, platform.python_version_tuple()[:2])) < (3, 11):
        sys.exit("Bocage needs Python 3.11 or later: `python3.12 tasks.py ...`, or `make PYTHON=python3.12`.")
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        sys.exit("numba has no build for Intel Macs. Use the image, with `docker compose up`; see docs/operating.md.")


def _run(program: str, *arguments: str) -> None:
    if code := subprocess.call([BIN / program, *arguments], cwd=ROOT):
        sys.exit(code)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("serve", "install", "lint", "test"):
        sys.exit(__doc__)
    globals()[sys.argv[1]](*sys.argv[2:])
