"""Two ways to build and run the image: Docker, and buildah for a machine that has no engine."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import IO, Any, Protocol

ROOT = Path(__file__).parent.parent

_IMAGE = "localhost/bocage-image-test"
_CERTIFICATES = Path("etc/ssl/certs/ca-certificates.crt")
_CONFINE = """
root=$1; shift
mount --bind -o ro "$root" "$root"
mount -t tmpfs tmpfs "$root/tmp"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
exec unshare --root="$root" "$@"
"""


class Engine(Protocol):
    def build(self, base: str | None) -> None: ...

    def config(self) -> dict[str, Any]:
        """The image's `User`, `Entrypoint`, `Cmd`, `Healthcheck` and so on."""

    def start(self, command: list[str], port: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
        """Runs a command in a container with a read-only root, whose service answers on this port of loopback.

        A signal to the process reaches the command.
        """

    def run_beside(self, command: list[str], port: int) -> None:
        """Runs a command in the container that has been started."""

    def clean_up(self) -> None: ...


def available(folder: Path) -> Engine:
    if shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0:
        return Docker()
    if shutil.which("buildah"):
        return Buildah(folder)
    raise SystemExit("This needs a Docker engine, or else buildah, debootstrap and root.")


def _output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def _build_arguments(base: str | None) -> list[str]:
    return [*(["--build-arg", f"BASE_IMAGE={base}"] if base else []), "--tag", _IMAGE, str(ROOT)]


class Docker:
    def __init__(self) -> None:
        self._name = f"bocage-image-test-{os.getpid()}"

    def build(self, base: str | None) -> None:
        subprocess.run(["docker", "build", *_build_arguments(base)], check=True)

    def config(self) -> dict[str, Any]:
        return dict(json.loads(_output("docker", "image", "inspect", _IMAGE))[0]["Config"])

    def start(self, command: list[str], port: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
        confined = ["--read-only", "--tmpfs=/tmp:mode=1777", "--cap-drop=ALL", "--security-opt=no-new-privileges"]
        options = ["--rm", f"--name={self._name}", f"--publish=127.0.0.1:{port}:8000", "--env=BOCAGE_WORKERS=1"]
        run = ["docker", "run", *confined, *options, "--entrypoint", command[0], _IMAGE, *command[1:]]
        return subprocess.Popen(run, stdout=log, stderr=log)

    def run_beside(self, command: list[str], port: int) -> None:
        _output("docker", "exec", self._name, *command)

    def clean_up(self) -> None:
        subprocess.run(["docker", "rm", "--force", self._name], capture_output=True)
        subprocess.run(["docker", "rmi", _IMAGE], capture_output=True)


class Buildah:
    """Its storage is in a folder of its own. `buildah run` cannot make the root read-only, so `unshare` runs it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        storage = [f"--root={folder}/storage", f"--runroot={folder}/run", "--storage-driver=vfs"]
        self._buildah = ["env", "BUILDAH_ISOLATION=chroot", "buildah", *storage]
        self._root = ""
        self._config: dict[str, Any] = {}

    def build(self, base: str | None) -> None:
        arguments = _build_arguments(base or self._stand_in_base())
        subprocess.run([*self._buildah, "build", "--format=docker", *arguments], check=True)
        self._root = _output(*self._buildah, "mount", _output(*self._buildah, "from", "--pull-never", _IMAGE))
        self._config = json.loads(_output(*self._buildah, "inspect", "--type=image", _IMAGE))["Docker"]["config"]

    def _stand_in_base(self) -> str:
        """Debian with its Python, and with this machine's certificates, so that no registry is needed."""
        system = self._folder / "debian"
        if not system.exists():
            _output("debootstrap", "--variant=minbase", "--include=python3-venv,ca-certificates", "bookworm", system)
        container = _output(*self._buildah, "from", "scratch")
        _output(*self._buildah, "add", container, system, "/")
        if (certificates := "/" / _CERTIFICATES).exists():
            _output(*self._buildah, "add", container, certificates, certificates)
        _output(*self._buildah, "config", f"--env=PATH={os.defpath}:/usr/sbin", container)
        return _output(*self._buildah, "commit", "--quiet", "--rm", container)

    def config(self) -> dict[str, Any]:
        return self._config

    def start(self, command: list[str], port: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self._run(command, port), stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def run_beside(self, command: list[str], port: int) -> None:
        _output(*self._run(command, port))

    def _run(self, command: list[str], port: int) -> list[str]:
        user, _, group = self._config["User"].partition(":")
        options = [f"--wd={self._config['WorkingDir']}", f"--setuid={user}", f"--setgid={group}"]
        variables = [*self._config["Env"], "BOCAGE_HOST=127.0.0.1", f"BOCAGE_PORT={port}", "BOCAGE_WORKERS=1"]
        inside = ["env", "--ignore-environment", *variables, *command]
        return ["unshare", "--mount", "sh", "-ec", _CONFINE, "sh", self._root, *options, *inside]

    def clean_up(self) -> None:
        subprocess.run([*self._buildah, "rm", "--all"], capture_output=True)
        subprocess.run([*self._buildah, "rmi", "--all", "--force"], capture_output=True)
