"""Finds another Python: on PATH, through uv, or under pyenv."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

UV = [sys.executable, "-m", "uv"]


def find_python(version):
    """None if there is none. Each is run, because pyenv leaves shims on PATH for versions that it then refuses."""
    return next((path for path in _candidates(version) if path and _is_version(path, version)), None)


def _candidates(version):
    yield shutil.which(f"python{version}")
    yield _printed(*UV, "python", "find", "--no-project", "--no-python-downloads", version)
    yield from Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv").glob(f"versions/{version}.*/bin/python")


def _is_version(path, version):
    return _printed(path, "--version").startswith(f"Python {version}.")


def _printed(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()
