"""Writes every chunk of a world to a folder, as 3D Tiles."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.formats.glb import encode_glb
from bocage.formats.tileset import TileContent, TiledChunk, encode_tileset
from bocage.jobs.preparing import PreparedRequest, prepare
from bocage.jobs.schemas.worlds import COARSEST, WorldsRequest
from bocage.jobs.worlds.convert import identity_of, world_of
from bocage.language.library import Library
from bocage.worlds.chunk import Chunk
from bocage.worlds.generate import chunk_box, chunks_in
from bocage.worlds.output.model import model_of
from bocage.worlds.world import World

Index = tuple[int, int]
Progress = Callable[[int, int], None]

RECORD, TILESET = "bake.json", "tileset.json"
_FORMAT = "bocage-bake-1"
_IN_FLIGHT = 256
_OVERHANG, _BELOW, _ABOVE = 90, 45, 70
"""Metres by which buildings, skirts and trees may reach beyond a chunk's ground."""


def bake_world(
    request: WorldsRequest,
    folder: str | os.PathLike[str],
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    library: Library | None = None,
    limits: Limits | None = None,
) -> Path:
    """Writes each chunk at each detail from the request's to the coarsest. Returns the path of `tileset.json`.

    Run again, it goes on where it stopped. The `executor` makes the chunks, and only this process writes, so its
    workers need neither the folder nor the library. `progress` is given the chunks that are done, and their number.
    """
    return bake(prepare(request, library, limits), Path(folder), executor, progress)


def bake(
    prepared: PreparedRequest[WorldsRequest], folder: Path, executor: Executor | None, progress: Progress | None
) -> Path:
    request = prepared.request
    if request.chunk:
        raise InvalidField.named("chunk", "Baking writes every chunk. Leave it out.")
    if request.format not in ("json", "glb"):
        raise InvalidField.named("format", "Baking writes GLBs. Leave it out.")
    earlier = _record_in(folder)
    if earlier and request.seed is None:
        prepared.seed = earlier["seed"]
    record = {"format": _FORMAT, "engine": ENGINE, "seed": prepared.seed, "world": identity_of(prepared)}
    record |= request.model_dump(include={"reroll", "chunk_size", "instancing"})
    if earlier and (changed := [name for name in record if earlier.get(name) != record[name]]):
        message = (
            f"`{folder}` holds another bake, whose `{changed[0]}` differs. Give another folder, or empty this one."
        )
        raise InvalidField.named("folder", message)
    world, details = world_of(prepared)[0], range(request.detail, COARSEST + 1)
    indices = [*chunks_in(world.plan.bounds, request.chunk_size)]
    _write(folder / RECORD, orjson.dumps(record))
    left = [index for index in indices if not all((folder / _name(index, detail)).is_file() for detail in details)]
    progress = progress or (lambda done, count: None)
    progress(len(indices) - len(left), len(indices))
    for done, (index, files) in enumerate(_made(replace(prepared, watch=None), left, executor), 1):
        for detail, file in zip(details, files, strict=True):
            _write(folder / _name(index, detail), file)
        progress(len(indices) - len(left) + done, len(indices))
    _write(folder / TILESET, encode_tileset({index: _tile(world, index, request) for index in indices}))
    return folder / TILESET


def files_of(prepared: PreparedRequest[WorldsRequest], index: Index) -> list[bytes]:
    """One task: a chunk at each detail. A worker keeps the plan from one task to the next."""
    request, world = prepared.request, world_of(prepared)[0]
    box = chunk_box(world.plan.bounds, index, request.chunk_size)
    chunks = (Chunk(world, box, detail) for detail in range(request.detail, COARSEST + 1))
    return [encode_glb(model_of(chunk), instancing=request.instancing) for chunk in chunks]


def _made(
    prepared: PreparedRequest[WorldsRequest], indices: list[Index], executor: Executor | None
) -> Iterator[tuple[Index, list[bytes]]]:
    if executor is None:
        yield from ((index, files_of(prepared, index)) for index in indices)
        return
    waiting, running = iter(indices), dict[Future[list[bytes]], Index]()
    try:
        while True:
            for index in islice(waiting, _IN_FLIGHT - len(running)):
                running[executor.submit(files_of, prepared, index)] = index
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        for future in running:
            future.cancel()


def _record_in(folder: Path) -> dict[str, Any] | None:
    """What an earlier run was baking. Anything else by the names that a bake uses would be lost."""
    try:
        record = orjson.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        record = None
    if isinstance(record, dict) and record.get("format") == _FORMAT:
        return record
    if taken := [name for name in (RECORD, TILESET, "chunks") if (folder / name).exists()]:
        raise InvalidField.named("folder", f"`{folder}` has a `{taken[0]}` that is not of a bake. Give another folder.")
    return None


def _name(index: Index, detail: int) -> str:
    return f"chunks/{detail}/{index[0]}_{index[1]}.glb"


def _write(path: Path, body: bytes) -> None:
    """A file that is there is whole, wherever a run was stopped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_suffix(".part")).write_bytes(body)
    draft.replace(path)


def _tile(world: World, index: Index, request: WorldsRequest) -> TiledChunk:
    west, south, east, north = chunk_box(world.plan.bounds, index, request.chunk_size)
    x, y = np.meshgrid(
        *(np.linspace(low, high, request.chunk_size // 8) for low, high in ((west, east), (south, north)))
    )
    heights = world.plan.land.ground.at(np.dstack([x, y]))
    lowest, highest = np.floor(heights.min()) - _BELOW, np.ceil(max(heights.max(), 0)) + _ABOVE
    corners = np.array([(west - _OVERHANG, south - _OVERHANG, lowest), (east + _OVERHANG, north + _OVERHANG, highest)])
    details = range(request.detail, COARSEST + 1)
    return TiledChunk(corners, [TileContent(_name(index, n), 2.0 ** (n + 1) * (n > request.detail)) for n in details])
