"""The playground at `/` and the reference at `/docs`, served from this process so that they work with no internet."""

import hashlib
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from string import Template

import rcssmin
import rjsmin
from fastapi import FastAPI, HTTPException, Request, Response

_PLAYGROUND = Path(__file__).parents[2] / "playground"
_SWAGGER = Path(str(files("fastapi_swagger.resources")))

# Not `mimetypes`: on some systems it calls a script plain text, which a browser then refuses to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png"}

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def add_pages(app: FastAPI) -> None:
    # The assets' address has their fingerprint, so a page that was open before an upgrade never loads a newer tab.
    # It is relative, so that it holds behind a proxy that adds a prefix.
    assets = f"playground/{_fingerprint(_PLAYGROUND)}"
    _add_page(app, "/", _PLAYGROUND / "index.html", assets)
    _add_page(app, "/docs", _PLAYGROUND / "reference.html", assets)
    _add_folder(app, f"/{assets}", _PLAYGROUND, _minified)
    _add_folder(app, "/docs/assets", _SWAGGER, Path.read_bytes)


def _add_page(app: FastAPI, route: str, template: Path, assets: str) -> None:
    html = Template(template.read_text(encoding="utf-8")).substitute(assets=assets).encode()

    async def page(request: Request) -> Response:
        return _revalidated(request, html, "text/html")

    app.add_route(route, page, include_in_schema=False)


def _add_folder(app: FastAPI, route: str, folder: Path, read: Callable[[Path], bytes]) -> None:
    # It reads files, so it is not `async`: it runs in a thread.
    def asset(request: Request) -> Response:
        path = _assets_in(folder).get(request.path_params["name"])
        if path is None:
            raise HTTPException(404)
        return _revalidated(request, read(path), _MEDIA_TYPES[path.suffix])

    app.add_route(f"{route}/{{name:path}}", asset, include_in_schema=False)


def _assets_in(folder: Path) -> dict[str, Path]:
    """A request's name is looked up among these, and never made into a path."""
    return {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.suffix in _MEDIA_TYPES}


def _minified(path: Path) -> bytes:
    """Comments and indentation are over a quarter of the source, and of no use to a browser."""
    minify = {".js": rjsmin.jsmin, ".css": rcssmin.cssmin}.get(path.suffix, bytes)
    return bytes(minify(path.read_bytes()))


def _revalidated(request: Request, body: bytes, media_type: str) -> Response:
    """The tag is of the content, since an installer may give two versions of a file the same date."""
    tag = f'"{_digest(body)}"'
    headers = _HEADERS | {"ETag": tag}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(body, media_type=media_type, headers=headers)


def _fingerprint(folder: Path) -> str:
    return _digest(b"".join(path.read_bytes() for _, path in sorted(_assets_in(folder).items())))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
