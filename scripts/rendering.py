"""Renders GLB files as a game would: with three.js, in headless Chromium."""

import io
import json
import os
import shutil
import subprocess
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from PIL import Image

_PAGE = Path(__file__).with_name("rendering.html")
_THREE = Path(__file__).parent.parent / "tests" / "node" / "node_modules" / "three"
_SECONDS_A_SHOT = 120
_FLAGS = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Shot(NamedTuple):
    glb: bytes
    view: dict[str, Any]
    """Any of the options that `rendering.html` lists."""


def render_all(shots: Sequence[Shot]) -> list[Image.Image]:
    browser = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not browser or not _THREE.is_dir():
        raise SystemExit("This needs Chromium (on PATH, or named by CHROMIUM) and `make tests/node/node_modules`.")
    files = {"/": _PAGE.read_bytes(), "/views.json": json.dumps([shot.view for shot in shots]).encode()}
    files |= {f"/{number}.glb": shot.glb for number, shot in enumerate(shots)}
    posted: Queue[bytes] = Queue()
    with _server(files, posted) as server, TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        command = [browser, *_FLAGS, *as_root, f"--user-data-dir={profile}", f"http://127.0.0.1:{server.server_port}/"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                return [_picture(posted.get(timeout=_SECONDS_A_SHOT)) for _ in shots]
            finally:
                process.terminate()
                server.shutdown()


def _picture(posted: bytes) -> Image.Image:
    if not posted.startswith(b"\x89PNG"):
        raise SystemExit(f"three.js failed: {posted.decode()}")
    return Image.open(io.BytesIO(posted)).convert("RGB")


def _server(files: dict[str, bytes], posted: Queue[bytes]) -> ThreadingHTTPServer:
    modules = {f"/three/{path.relative_to(_THREE).as_posix()}": path for path in _THREE.rglob("*.js")}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path in modules:
                self._answer(200, modules[self.path].read_bytes(), "text/javascript")
            else:
                self._answer(200 if self.path in files else 404, files.get(self.path, b""))

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self._answer(200, b"")
            posted.put(body)

        def _answer(self, status: int, body: bytes, media_type: str = "text/html") -> None:
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """Silent."""

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)
