"""The files that no test can run are held against their schemas, and against the service's own settings."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bocage.core.limits import setting
from bocage.runtime.settings import Settings

pytestmark = pytest.mark.deploy

ROOT = Path(__file__).parents[2]
MANIFESTS = sorted((ROOT / "deploy" / "kubernetes").glob("*.yaml"))
FRONT_BYTES = 1 << 30


def read(path):
    import yaml  # Only the `outside` extra has it, and every test is collected without.

    return yaml.safe_load(path.read_text())


def settings_of(variables):
    """A variable that Bocage does not know would be ignored, so it fails here."""
    names = {setting(name): name for name in Settings.model_fields}
    given = {name: value for name, value in variables.items() if value is not None}
    values = {names[name]: re.sub(r"\$\{\w+:-(.*)\}", r"\1", str(value)) for name, value in given.items()}
    return Settings(**{name: value for name, value in values.items() if value and name != "grammars"})


def holds_its_jobs(settings, *, grace_seconds, gibibytes):
    assert settings.deadline <= settings.drain_seconds < grace_seconds - settings.notice_seconds - 1
    assert (settings.workers + 1) * settings.max_worker_bytes + FRONT_BYTES <= gibibytes << 30
    return True


@pytest.mark.parametrize(
    "command",
    [
        ["hadolint", "Dockerfile"],
        ["check-jsonschema", "--builtin-schema", "vendor.compose-spec", "docker-compose.yml"],
        ["kubernetes-validate", "--strict", *MANIFESTS],
    ],
    ids=lambda command: command[0],
)
def test_a_file_passes_its_checker(command):
    ran = subprocess.run([Path(sys.executable).with_name(command[0]), *command[1:]], cwd=ROOT, capture_output=True)
    assert ran.returncode == 0 and b"WARN" not in ran.stdout, ran.stdout + ran.stderr


def test_compose_itself_reads_its_file():
    command = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(command[0]) or subprocess.run([*command, "version"], capture_output=True).returncode:
        pytest.skip("Compose is not installed.")
    ran = subprocess.run([*command, "config", "--quiet"], cwd=ROOT, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_compose_gives_a_replica_the_time_and_the_memory_that_its_settings_need():
    service = read(ROOT / "docker-compose.yml")["services"]["bocage"]
    memory = re.search(r"(\d+)g", service["deploy"]["resources"]["limits"]["memory"])[1]
    grace = service["stop_grace_period"].removesuffix("s")
    assert holds_its_jobs(settings_of(service["environment"]), grace_seconds=int(grace), gibibytes=int(memory))


def test_kubernetes_does_too_and_all_of_its_parts_mean_the_same_pods():
    parts = {part["kind"]: part["spec"] for part in map(read, MANIFESTS)}
    template = parts["Deployment"]["template"]
    pod, (container,) = template["spec"], template["spec"]["containers"]
    limits = container["resources"]["limits"]
    variables = {one["name"]: one.get("value", "") for one in container["env"]} | {"BOCAGE_WORKERS": limits["cpu"]}
    grace, memory = pod["terminationGracePeriodSeconds"], int(limits["memory"].removesuffix("Gi"))
    assert holds_its_jobs(settings_of(variables), grace_seconds=grace, gibibytes=memory)
    selectors = [parts[kind]["selector"]["matchLabels"] for kind in ("Deployment", "PodDisruptionBudget")]
    assert [*selectors, parts["Service"]["selector"]] == [template["metadata"]["labels"]] * 3
