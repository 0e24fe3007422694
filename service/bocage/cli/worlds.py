"""`bocage world`"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import MofNCompleteColumn, Progress

from bocage.cli import common, messages, outputs, running
from bocage.cli.common import Fields, File, Folders, Key, Output, Params, Seed, Watch, input_file, number
from bocage.cli.inputs import Inputs
from bocage.cli.land import Size, show_heights
from bocage.cli.terrain import told_by_name
from bocage.jobs.preparing import PreparedRequest
from bocage.jobs.table import WORLDS
from bocage.runtime.cores import usable_cores

_FORMATS = tuple(WORLDS.formats)


def world(
    file: File,
    seed: Seed = None,
    key: Key = None,
    size: Size = None,
    param: Params = None,
    chunk: Annotated[str | None, typer.Option(metavar="I,J", help="One chunk, in place of the whole.")] = None,
    chunk_size: Annotated[int | None, number("A chunk's side, in metres.", default="256")] = None,
    detail: Annotated[int | None, number("From 0, the finest, to 3.", default="0")] = None,
    reroll: Annotated[list[str] | None, typer.Option(metavar="ID=N", help="Make one thing again.")] = None,
    instancing: Annotated[bool, typer.Option("--instancing", help="Use EXT_mesh_gpu_instancing for plants.")] = False,
    terrain: Annotated[Path | None, input_file("A heightmap. Scale it with --set terrain.cell_size=30.")] = None,
    water: Annotated[Path | None, input_file("GeoJSON: the water on that terrain.")] = None,
    bake: Annotated[
        Path | None, typer.Option(metavar="FOLDER", file_okay=False, help="Write every chunk here, as 3D Tiles.")
    ] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", min=1, help="To bake with.", show_default="cores")] = None,
    field: Fields = None,
    format: Annotated[str | None, common.formats(_FORMATS)] = None,
    output: Output = None,
    watch: Watch = False,
    grammars: Folders = None,
) -> None:
    """Make a world from a world grammar: its plan, its map, a chunk, or all of its chunks."""
    if (bake and (output or watch)) or (workers and not bake):
        raise typer.BadParameter("--bake takes --workers, and neither --output nor --watch.")
    options: dict[str, Any] = {"seed": seed, "key": key, "size": size and common.sides(size), "detail": detail}
    options |= {"chunk": chunk and chunk.split(","), "chunk_size": chunk_size, "instancing": instancing or None}
    options["format"] = format if bake else outputs.format_of(_FORMATS, format, output)

    def work(inputs: Inputs) -> None:
        assignments = common.assignments(field, params=param, reroll=reroll)
        files = {
            "grammar": inputs.read_grammar(file),
            "terrain": terrain
            and {"heightmap": inputs.read(terrain), **told_by_name(terrain, assignments, "terrain.")},
            "water": water and inputs.read_text(water),
        }
        prepared = inputs.prepare(WORLDS, options | files, assignments)
        if bake:
            tileset = _bake(prepared, bake, workers or usable_cores())
            inputs.show(prepared)
            return messages.note(f"Wrote {tileset}")
        with messages.working("Making the world"):
            encoded = WORLDS.respond(prepared)
        inputs.show(prepared, encoded.warnings)
        show_heights(encoded)
        if covers := encoded.headers.get("X-Covers"):
            messages.note(f"covers: {covers}")
        return inputs.write(encoded.body, output)

    running.run(work, output, watch=watch, folders=grammars)


def _bake(prepared: PreparedRequest[Any], folder: Path, workers: int) -> Path:
    from bocage.jobs.worlds.baking import bake  # It loads every generator.

    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=messages.errors)
    task = bar.add_task("Baking", total=None)
    with bar, ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        executor = pool if workers > 1 else None
        return bake(prepared, folder, executor, lambda done, count: bar.update(task, completed=done, total=count))
