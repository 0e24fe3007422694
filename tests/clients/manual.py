"""The blocks of docs/calling.md, aimed at a test's server. A fence names its file after its language."""

import os
import subprocess
import sys
from pathlib import Path

from tests.test_docs import ROOT, blocks

PAGE = ROOT / "docs" / "calling.md"
PYTHON_GENERATOR, TYPESCRIPT_GENERATOR = "openapi-python-client", "openapi-typescript"


def aimed(text, server):
    return text.replace("localhost:8000", f"127.0.0.1:{server.port}")


def blocks_of(language, server):
    return {block["name"]: aimed(block["body"], server) for block in blocks(PAGE, language)}


def commands_of(tool):
    """Without `npm install`: those packages are in tests/node."""
    (body,) = (block["body"] for block in blocks(PAGE, "sh") if tool in block["body"])
    return " && ".join(line for line in body.splitlines() if not line.startswith("npm install"))


def run(command, folder, server):
    """What it prints. It must succeed."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    no_proxy = ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]))
    ran = subprocess.run(
        aimed(command, server),
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path, "no_proxy": no_proxy},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout
    return ran.stdout
