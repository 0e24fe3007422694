"""Two ways to build and run the image: Docker, and buildah for a machine that has no engine."""

import json
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

ROOT = Path(__file__).parent.parent

_IMAGE = "localhost/bocage-image-test"
_USER = 10001
_CERTIFICATES = Path("etc/ssl/certs/ca-certificates.crt")


class Engine(Protocol):
    def build(self, base: str | None) -> None: ...

    def config(self) -> dict[str, Any]:
        """The image's `User`, `Entrypoint`, `Cmd` and `Healthcheck`."""

    def start(self, command: list[str], port: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
        """Runs a command in a container, whose service answers on this port of loopback."""

    def run_beside(self, command: list[str], port: int) -> None:
        """Runs a command in the container that has been started."""

    def stop(self, started: subprocess.Popen[bytes]) -> None:
        """Sends it SIGTERM."""

    def files_written(self) -> list[str]:
        """What the containers wrote outside /tmp."""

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

    def stop(self, started: subprocess.Popen[bytes]) -> None:
        started.terminate()  # `docker run` passes it on.

    def files_written(self) -> list[str]:
        return []  # The root was mounted read-only.

    def clean_up(self) -> None:
        subprocess.run(["docker", "rm", "--force", self._name], capture_output=True)
        subprocess.run(["docker", "rmi", _IMAGE], capture_output=True)


class Buildah:
    """A chroot, with its storage in a folder of its own. It cannot mount the root read-only, so it looks afterwards."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        storage = [f"--root={folder}/storage", f"--runroot={folder}/run", "--storage-driver=vfs"]
        self._buildah = ["env", "BUILDAH_ISOLATION=chroot", "buildah", *storage]
        self._container = ""

    def build(self, base: str | None) -> None:
        arguments = _build_arguments(base or self._stand_in_base())
        subprocess.run([*self._buildah, "build", "--format=docker", *arguments], check=True)
        self._container = _output(*self._buildah, "from", "--pull-never", _IMAGE)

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
        return dict(json.loads(_output(*self._buildah, "inspect", "--type=image", _IMAGE))["Docker"]["config"])

    def start(self, command: list[str], port: int, log: IO[bytes]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self._run(command, port), stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def run_beside(self, command: list[str], port: int) -> None:
        _output(*self._run(command, port))

    def _run(self, command: list[str], port: int) -> list[str]:
        settings = ["--env=BOCAGE_HOST=127.0.0.1", f"--env=BOCAGE_PORT={port}", "--env=BOCAGE_WORKERS=1"]
        return [*self._buildah, "run", *settings, self._container, "--", *command]

    def stop(self, started: subprocess.Popen[bytes]) -> None:
        """buildah would answer a signal by killing the service, so the signal goes to the service itself."""
        with suppress(psutil.NoSuchProcess):
            for process in psutil.Process(started.pid).children(recursive=True):
                if process.name() == "bocage":
                    process.terminate()

    def files_written(self) -> list[str]:
        root = _output(*self._buildah, "mount", self._container)
        return _output("find", root, "-path", f"{root}/tmp", "-prune", "-o", "-uid", str(_USER), "-print").splitlines()

    def clean_up(self) -> None:
        subprocess.run([*self._buildah, "rm", "--all"], capture_output=True)
        subprocess.run([*self._buildah, "rmi", "--all", "--force"], capture_output=True)
