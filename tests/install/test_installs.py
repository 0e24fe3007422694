"""A wheel, and the repository by its URL, each installed far from the checkout, on the oldest and the newest Python.

No job here needs a kernel, since each new install would take minutes to compile its own.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.goldens.store import FOLDER, stored
from tests.install.pythons import UV, find_python
from tests.support.assets import as_served
from tests.support.server import serving

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
IMPORT_EVERYTHING = """
import bocage, importlib, pkgutil
for module in pkgutil.walk_packages(bocage.__path__, "bocage."):
    if module.name != "bocage.__main__":
        importlib.import_module(module.name)
print(bocage.__file__)
"""


@dataclass
class Install:
    environment: Path
    source: Path
    """The files from which it was made."""


def run(*command):
    ran = subprocess.run([*map(str, command)], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def from_a_wheel(python, folder):
    """Built by way of the source distribution. The dependencies that it declares must be enough."""
    run(*UV, "build", "--python", python, "--out-dir", folder / "dist", ROOT)
    run(*UV, "pip", "install", "--python", python, *folder.glob("dist/*.whl"))
    assert Path(run(python, "-c", IMPORT_EVERYTHING)).is_relative_to(folder)
    return ROOT


def from_git(python, folder):
    """By pip itself. For speed, uv has put the dependencies in place."""
    if not (ROOT / ".git").exists():
        pytest.skip("This copy is not a git repository.")
    run("git", "clone", "--quiet", ROOT, folder / "committed")
    run(*UV, "pip", "install", "--python", python, "--requirements", ROOT / "requirements.txt")
    run(python, "-m", "pip", "install", "--no-compile", f"git+{(folder / 'committed').as_uri()}")
    return folder / "committed"


@pytest.fixture(
    scope="module",
    params=[(version, way) for version in ("3.11", "3.13") for way in (from_a_wheel, from_git)],
    ids=lambda param: f"{param[0]}-{param[1].__name__}",
)
def install(request, tmp_path_factory):
    version, way = request.param
    base = find_python(version) or pytest.skip(f"There is no Python {version} on PATH, under pyenv, or known to uv.")
    folder = tmp_path_factory.mktemp("install")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("PYTHONPATH", raising=False)
        patch.setenv("BOCAGE_KERNEL_CACHE", str(folder / "kernels"))
        run(*UV, "venv", "--seed", "--python", base, folder / "venv")
        yield Install(folder / "venv", way(folder / "venv" / "bin" / "python", folder))


@pytest.fixture(scope="module")
def client(install):
    command = [install.environment / "bin" / "bocage"]
    with serving(command=command, until="/healthz", notice_seconds=0, deadline=600, log_level="error") as running:
        yield running.client


def test_it_serves_every_file_of_the_playground(install, client):
    (assets,) = set(re.findall(r'"(playground/\w+)/', client.get("/").text))
    folder = install.source / "service" / "bocage" / "playground"
    files = [path for path in folder.rglob("*.*") if path.suffix != ".html"]
    assert len(files) > 10
    for path in files:
        assert client.get(f"/{assets}/{path.relative_to(folder).as_posix()}").content == as_served(path), path


def test_it_serves_the_reference(client):
    addresses = re.findall(r'(?:src|href)="([^"]+)', client.get("/docs").text)
    assert addresses and all(client.get(f"/{address}").status_code == 200 for address in addresses)
    assert "/v1/quests" in client.get("/openapi.json").json()["paths"]


def test_it_serves_the_whole_library(install, client):
    listed = [grammar["name"] for grammar in client.get("/v1/grammars").json()["grammars"]]
    served = {name: client.get(f"/v1/grammars/{name}").json()["source"] for name in listed}
    grammars = [path for path in install.source.glob("grammars/*/*") if path.suffix != ".po"]
    assert served == {path.stem: path.read_text(encoding="utf-8") for path in grammars}
    assert client.get("/v1/quests/village?locale=de").status_code == 200


def test_it_gives_the_quests_that_were_stored(client):
    golden = next(one for one in stored("quests") if one["name"] == "caravan-weighted")
    fields = golden["request"] | {"library": None, "grammar": (FOLDER / "grammars/caravan.grammar").read_text("utf-8")}
    texts = [quest["text"] for quest in client.post("/v1/quests", json=fields).json()["quests"]]
    assert texts == [quest["text"] for quest in golden["result"]["quests"]]
    assert client.get("/v1/quests/village").json()["quests"]
