"""The examples in the README and the manual run, and print what they are shown to print.

A block fenced as `grammar NAME` is a file, a `console` block has commands with their output, and `python` is run.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest
from PIL import Image
from typer.testing import CliRunner

from bocage.cli import app
from bocage.levels.problems import PROBLEMS
from tests.support.server import wait_until_ready

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(?P<sort>\w+) ?(?P<name>\S*)\n(?P<body>.*?)^```", re.MULTILINE | re.DOTALL)
_STAGE = re.compile(r"""(?:'[^']*'|"[^"]*"|[^|'"])+""")


def blocks(page, sort):
    return [block for block in BLOCK.finditer(page.read_text(encoding="utf-8")) if block["sort"] == sort]


def write_files(folder):
    Image.radial_gradient("L").resize((64, 64)).save(folder / "hills.png")
    for block in (
        block for page in PAGES for block in (*blocks(page, "grammar"), *blocks(page, "csv")) if block["name"]
    ):
        (folder / block["name"]).write_text(block["body"], encoding="utf-8")


def printed_by(command, folder, port):
    """A new Python process is slow to start, so each `bocage` of a pipe runs in this one."""
    piped = said = b""
    for stage in _STAGE.findall(command):
        if re.fullmatch(r"bocage [^&;<>$*]*", stage := stage.strip()):
            with chdir(folder):
                ran = CliRunner().invoke(app, shlex.split(stage)[1:], input=piped, catch_exceptions=False)
            piped, said = ran.stdout_bytes, said + ran.stderr_bytes
        else:
            piped, said = (ran := in_a_shell(stage, piped, folder, port)).stdout, said + ran.stderr
    return "\n".join(line.rstrip() for line in (said + piped).decode().splitlines())


def in_a_shell(command, piped, folder, port):
    if sys.platform == "win32":
        pytest.skip("The manual's commands are for a POSIX shell.")
    command = command.replace("curl ", "curl -sS --noproxy '*' ").replace("localhost:8000", f"127.0.0.1:{port}")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, shell=True, cwd=folder, env=environment, input=piped, capture_output=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, server, tmp_path):
    wait_until_ready(server.client)  # Or a command would print what it compiles.
    write_files(tmp_path)
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block["body"], flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            assert printed_by(command, tmp_path, server.port) == shown.rstrip("\n"), command
    for block in blocks(page, "python"):
        with chdir(tmp_path), patch.dict(PROBLEMS):  # One example adds a problem.
            exec(block["body"], {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text("utf-8"))
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
