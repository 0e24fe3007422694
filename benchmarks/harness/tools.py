"""What comes from outside this checkout: Node, wrk, the corpus and the last release."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks.harness.server import Server

_NODE_FOLDER = Path(__file__).parent.parent / "node"
_WRK_SCRIPT = Path(__file__).with_name("seeds.lua")
_RELEASE, _RELEASE_COMMIT = "0.2.0", "1806ddd"


class Unavailable(Exception):
    """Something that a benchmark needs is missing. The table says what, and the other benchmarks go on."""


def corpus_file(*parts: str) -> Path | None:
    """A file in the folder that BOCAGE_TEST_CORPUS names, if it is there."""
    folder = os.environ.get("BOCAGE_TEST_CORPUS")
    return path if folder and (path := Path(folder, *parts)).is_file() else None


def released_python() -> str:
    """An interpreter that has the last release, installed from its commit. Run it with `-I`, to keep this code out."""
    folder = Path(sys.prefix, f"bocage-{_RELEASE}")
    python, source = folder / "bin" / "python", folder / "source"
    if not (folder / "bin" / "bocage").exists():
        uv = [sys.executable, "-m", "uv", "-q"]
        try:
            for command in (
                [*uv, "venv", "--clear", "--python", sys.executable, folder],
                ["git", "clone", "-q", "--no-checkout", Path(__file__).parents[2], source],
                ["git", "-C", source, "checkout", "-q", _RELEASE_COMMIT],
                [*uv, "pip", "install", "--python", python, "-r", source / "requirements.txt"],
                [*uv, "pip", "install", "--python", python, "--no-deps", source],
            ):
                subprocess.run(command, check=True)
        except subprocess.CalledProcessError as failure:
            raise Unavailable(f"{_RELEASE} could not be installed from its commit: {failure}") from None
    return str(python)


def run_node(script: str, given: object) -> Any:
    """Gives JSON to a script in benchmarks/node, and reads the JSON that it prints last. See `harness.mjs` there."""
    if not shutil.which("node"):
        raise Unavailable("Node is not installed.")
    if not (_NODE_FOLDER / "node_modules").is_dir():
        raise Unavailable("the Node peers are not installed; `make bench` installs them.")
    return _last_json(["node", str(_NODE_FOLDER / script)], json.dumps(given))


def run_wrk(server: Server, path: str, *, seconds: int, connections: int = 16) -> tuple[float, float]:
    """Requests a second, and the server's CPU seconds a request. Each request has another `seed`."""
    if not shutil.which("wrk"):
        raise Unavailable("wrk is not installed (`apt install wrk`, or `brew install wrk`).")
    cpu_before = server.cpu_seconds()
    counts = _last_json(["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", str(_WRK_SCRIPT), server.url + path])
    if counts["failed"]:
        raise RuntimeError(f"{counts['failed']:,} of {counts['requests']:,} requests to {path} failed.")
    return counts["requests"] / counts["seconds"], (server.cpu_seconds() - cpu_before) / counts["requests"]


def _last_json(command: list[str], given: str = "") -> Any:
    printed = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(printed.rstrip("\n").rpartition("\n")[2])
