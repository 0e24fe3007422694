"""`make image-test`: builds the image, runs it, and calls every generator in it."""

import argparse
import json
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from scripts.engines import Engine, available
from scripts.tour import tour

# inflect and lemminflect are left out: importing them takes seconds that Bocage does not spend.
IMPORTS = (
    "import fastapi, lark, networkx, numba, numpy, orjson, PIL.Image, prometheus_client, pydantic_settings, "
    "pydelatin, pymunk, scipy.sparse.csgraph, shapely, typer, uvicorn"
)
MOST_TIMES_THE_IMPORTS = 5
MOST_IDLE_BYTES = 350e6

_MOST_SECONDS_TO_START = 300
_IS_CONFINED = "import os, sys; sys.exit(os.geteuid() == 0 or not os.statvfs('/').f_flag & os.ST_RDONLY)"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.image_test", description=__doc__)
    parser.add_argument("--base", help="the base image; with buildah, the default is one made by debootstrap")
    parser.add_argument("--folder", type=Path, help="where buildah works, and keeps Debian for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="bocage-image-") as scratch:
        folder = (arguments.folder or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        engine = available(folder)
        try:
            engine.build(arguments.base)
            check(engine, folder / "log")
        finally:
            engine.clean_up()


def check(engine: Engine, log: Path) -> None:
    config, port = engine.config(), _free_port()
    _seconds_to_run(engine, _IS_CONFINED, port, log)
    print(f"ok: It runs as user {config['User']}, with a read-only root.")
    overhead = min(_seconds_to_run(engine, "pass", port, log) for _ in range(2))
    importing = min(_seconds_to_run(engine, IMPORTS, port, log) for _ in range(2)) - overhead

    started = time.perf_counter()
    with _serving(engine, [*config["Entrypoint"], *config["Cmd"]], port, log) as (client, process):
        starting = time.perf_counter() - started - overhead
        idle = heavy_worker_bytes(client)
        engine.run_beside(config["Healthcheck"]["Test"][1:], port)
        print("ok: Its health check passes.")
        print(f"ok: It answers {tour(client)} calls, which cover every generator.")
        _require(client.get("/").is_success and client.get("/docs").is_success, "It serves its pages.")

    _require(process.returncode == 0, "SIGTERM ends it with code 0.")
    messages = [json.loads(line)["message"] for line in log.read_text().splitlines() if line.startswith("{")]
    _require("request" in messages and "compiling" not in log.read_text(), "It logs JSON, and compiles nothing.")
    _require(
        0 < idle < MOST_IDLE_BYTES, f"A warm worker idles at {idle / 1e6:.0f} MB, under {MOST_IDLE_BYTES / 1e6:.0f}."
    )
    # A busy machine can miss this, so it is reported and fails nothing.
    print(
        f"{'ok' if starting <= MOST_TIMES_THE_IMPORTS * importing else 'MISSED'}: It is ready in {starting:.1f} s, "
        f"{starting / importing:.1f} times the {importing:.1f} s of its imports (at most {MOST_TIMES_THE_IMPORTS})."
    )


@contextmanager
def _serving(
    engine: Engine, command: list[str], port: int, log: Path
) -> Iterator[tuple[httpx.Client, subprocess.Popen[bytes]]]:
    stop_at = time.monotonic() + _MOST_SECONDS_TO_START
    with log.open("wb") as output, httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
        client.timeout, client.follow_redirects = httpx.Timeout(90), True
        process = engine.start(command, port, output)
        try:
            while not _is_ready(client):
                if process.poll() is not None or time.monotonic() > stop_at:
                    raise SystemExit(f"FAILED: It did not start.\n{log.read_text()}")
                time.sleep(0.1)
            yield client, process
        finally:
            process.terminate()
            process.wait(60)


def _is_ready(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/readyz").is_success
    return False


def _seconds_to_run(engine: Engine, code: str, port: int, log: Path) -> float:
    started = time.perf_counter()
    with log.open("wb") as output:
        if engine.start(["python", "-c", code], port, output).wait():
            raise SystemExit(f"FAILED: `{code}` fails.\n{log.read_text()}")
    return time.perf_counter() - started


def heavy_worker_bytes(client: httpx.Client) -> float:
    families = {family.name: family for family in text_string_to_metric_families(client.get("/metrics").text)}
    return next(one.value for one in families["bocage_workers_resident_bytes"].samples if one.labels["lane"] == "heavy")


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _require(holds: bool, claim: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


if __name__ == "__main__":
    main()
