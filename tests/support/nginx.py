"""nginx on loopback, with the committed configuration."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.server import free_port, wait_until

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@dataclass
class Proxy:
    client: httpx.Client
    port: int
    log_path: Path


@contextmanager
def proxying(ports, folder, *, dns_port=None):
    """Only the addresses are changed. With `dns_port`, the replicas are looked up there, which needs a newer nginx."""
    nginx = os.environ["NGINX_WITH_RESOLVE"] if dns_port else NGINX
    assert nginx, "These tests need nginx."
    port, text = free_port(), CONFIGURATION.read_text()
    upstream = next(line for line in text.splitlines() if "server bocage:8000" in line)
    if dns_port:
        text = text.replace("127.0.0.11", f"127.0.0.1:{dns_port}").replace("bocage:8000", f"bocage:{ports[0]}")
    else:
        fixed = (upstream.replace("bocage:8000 resolve", f"127.0.0.1:{one}") for one in ports)
        text = text.replace(upstream, "\n".join(fixed))
    assert text.count("listen 8080;") == 1
    (folder / "nginx.conf").write_text(text.replace("listen 8080;", f"listen 127.0.0.1:{port};"))
    command = [nginx, "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"]
    if os.geteuid() == 0:  # Or its workers would be nobody, who cannot enter the folder.
        command += ["-g", "user root;"]

    def listens():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(httpx.TransportError):
            return client.get("/metrics")

    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
    with (folder / "log").open("ab") as log, client, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            wait_until(listens)
            yield Proxy(client, port, folder / "log")
        finally:
            process.terminate()
