"""Makes the pictures in docs/gallery from its manifest: `python -m scripts.gallery [FILE...]`."""

import io
import json
import sys
import tomllib
from bisect import bisect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont, ImageOps
from pydantic import BaseModel, ConfigDict

from bocage.formats.glb import encode_glb
from bocage.geometry.scene import Node
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.worlds import WorldsRequest
from bocage.jobs.table import JOBS
from bocage.jobs.worlds.convert import world_of
from bocage.worlds.chunk import Chunk
from bocage.worlds.generate import chunk_box, chunks_in
from bocage.worlds.output.model import model_of
from scripts.rendering import Shot, render_all

FOLDER = Path(__file__).parent.parent / "docs" / "gallery"

_OVERSAMPLING = 2
_CHUNK, _SIGHT, _DETAILS = 256, 2600, (300, 700, 1300)
_GUTTER = 4
_INK = (44, 52, 40)


class Panel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    caption: str = ""
    request: dict[str, Any]
    """Its `format` is `glb` or `png`."""
    view: dict[str, Any] = {}
    """How a GLB is seen: the options of `rendering.html`. For a world, they choose the chunks too."""


class Picture(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: str
    job: str
    columns: int
    panel_size: tuple[int, int]
    panels: list[Panel]

    def answer(self, panel: Panel) -> bytes:
        """An `evolve` panel shows the best level, with its solution."""
        if self.job == "worlds" and "eye" in panel.view:
            return _in_sight(panel.request, panel.view["eye"], panel.view["target"])
        if self.job != "evolve":
            return _answer(self.job, panel.request)
        best = json.loads(_answer(self.job, panel.request | {"format": "json"}))["best"]
        shared = {name: panel.request[name] for name in ("problem", "format")}
        return _answer("render", shared | {"dna": best["dna"], "solution": True})


def _answer(name: str, request: dict[str, Any]) -> bytes:
    (job,) = (job for job in JOBS if job.name == name)
    return job.respond(prepare(job.request.model_validate(request), None, None)).body


def _in_sight(request: dict[str, Any], eye: Sequence[float], target: Sequence[float]) -> bytes:
    """The chunks before the eye in one GLB, the nearer the finer."""
    world, nodes = world_of(prepare(WorldsRequest.model_validate(request | {"format": "json"})))[0], []
    ahead = complex(target[0] - eye[0], target[1] - eye[1])
    for index in chunks_in(world.plan.bounds, _CHUNK):
        away = (complex(*index) + 0.5 + 0.5j) * _CHUNK - complex(*eye[:2])
        if abs(away) < _CHUNK or (abs(away) < _SIGHT and (away / ahead * abs(ahead)).real > 0.65 * abs(away) - _CHUNK):
            detail = bisect(_DETAILS, abs(away))
            nodes.append(model_of(Chunk(world, chunk_box(world.plan.bounds, index, _CHUNK), detail)))
    return encode_glb(Node("world", children=nodes), instancing=True)


def read_manifest() -> list[Picture]:
    manifest = tomllib.loads((FOLDER / "manifest.toml").read_text(encoding="utf-8"))
    return [Picture.model_validate(entry) for entry in manifest["pictures"]]


def make(picture: Picture) -> Image.Image:
    width, height = (side * _OVERSAMPLING for side in picture.panel_size)
    answers = [(panel, picture.answer(panel)) for panel in picture.panels]
    shots = [Shot(body, {"width": width, "height": height} | panel.view) for panel, body in answers if _is_glb(body)]
    rendered = iter(render_all(shots) if shots else ())
    return _sheet(picture, [next(rendered) if _is_glb(body) else Image.open(io.BytesIO(body)) for _, body in answers])


def _is_glb(body: bytes) -> bool:
    return body.startswith(b"glTF")


def _sheet(picture: Picture, images: Sequence[Image.Image]) -> Image.Image:
    across, down = (side + _GUTTER for side in picture.panel_size)
    rows = -(-len(images) // picture.columns)
    sheet = Image.new("RGB", (picture.columns * across - _GUTTER, rows * down - _GUTTER), "white")
    for number, (panel, image) in enumerate(zip(picture.panels, images, strict=True)):
        top, left = number // picture.columns * down, number % picture.columns * across
        sheet.paste(
            ImageOps.pad(image.convert("RGB"), picture.panel_size, Image.Resampling.LANCZOS, "white"), (left, top)
        )
        ImageDraw.Draw(sheet).text((left + 10, top + 8), panel.caption, _INK, ImageFont.load_default(15))
    return sheet


def main(names: Sequence[str]) -> None:
    pictures = {picture.file: picture for picture in read_manifest()}
    if unknown := set(names) - set(pictures):
        raise SystemExit(f"The manifest has no {', '.join(sorted(unknown))}. It has {', '.join(pictures)}.")
    for name in names or pictures:
        make(pictures[name]).save(FOLDER / name, quality=84, optimize=True)
        print(f"{name}: {(FOLDER / name).stat().st_size // 1000} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
