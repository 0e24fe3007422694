"""Example levels, from files of one kind."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField, UnreadableBody
from bocage.core.limits import Limits
from bocage.formats.editors.maps import EditorMap
from bocage.language.source import decode
from bocage.levels.files.editor_maps import blamed_on, distinct_cells, format_of, maps_in
from bocage.levels.files.palette import PaletteTile, Tiles, lettered, names_of
from bocage.levels.learning.inputs import pictures, text
from bocage.levels.learning.inputs.layered import conformed, rewritten, with_every_stack

Source = Literal["text", "csv", "picture", "tiled", "ldtk"]

_BUNDLED = Path(__file__).parent / "bundled"
_CALLED: Mapping[Source, str] = {
    "text": "rows of letters",
    "csv": "rows of numbers",
    "picture": "a picture",
    "tiled": "a Tiled map",
    "ldtk": "an LDtk project",
}


class Examples(NamedTuple):
    levels: Sequence[Tiles]
    palette: Sequence[PaletteTile]
    """The commonest tile first."""
    source: Source
    layers: Sequence[str] = ()
    templates: Mapping[str, str] = {}
    """By format: an example's file with its level taken out, into which new ones are put."""

    @property
    def letters(self) -> str:
        return "".join(tile.letter for tile in self.palette)

    def blank_map(self, limits: Limits) -> EditorMap:
        """A template's layers and tilesets."""
        return maps_in(next(iter(self.templates.values())), limits, "model")[0]

    def written(self, level: Tiles) -> str:
        letters = text.code_points(self.letters)[level]
        return "\n".join(row.tobytes().decode("utf-32-le") for row in letters)

    def tiles_of(self, letters: NDArray[np.int32]) -> Tiles:
        """From code points. One that is no tile gives -1."""
        own = text.code_points(self.letters)
        found = own.argsort()[np.searchsorted(np.sort(own), letters).clip(max=len(own) - 1)]
        return np.where(own[found] == letters, found, -1).astype(np.int16)


class _File(NamedTuple):
    field: str
    source: Source
    maps: Sequence[EditorMap]
    text: str = ""


def read_examples(files: Sequence[str | bytes], least: int, limits: Limits) -> tuple[Examples, list[Diagnostic]]:
    """Each example must have `least` rows and columns."""
    read: list[_File] = []
    cells = 0
    for number, given in enumerate(files):
        if isinstance(given := bundled(given), str) and re.fullmatch(r"[a-zA-Z][\w.-]*[a-z]", given):
            names = sorted({path.stem for path in _BUNDLED.iterdir()})
            hint = did_you_mean(given, names, f"Send a file's content, or one of these names: {listing(names)}.")
            raise InvalidField.named(f"examples.{number}", f"`{excerpt(given)}` is no level. {hint}")
        read.append(file := _read(given, limits, f"examples.{number}"))
        if file.source != read[0].source:
            kinds = f"It is {_CALLED[file.source]}, and `examples.0` is {_CALLED[read[0].source]}."
            raise InvalidField.named(file.field, f"{kinds} All examples must be of one kind.")
        _require_sizes(file, least, limits)
        cells += sum(each.cells[0].size for each in file.maps)
        limits.require("max_example_cells", cells, "The number of cells in the examples")
    if read[0].source in ("tiled", "ldtk"):
        return _layered(read), [*_left_out([each for file in read for each in file.maps])]
    return _plain(read[0].source, [each for file in read for each in file.maps]), []


def bundled(given: str | bytes, *, art: bool = False) -> str | bytes:
    """A word is no level, so it may name examples that come with Bocage, or their tileset's picture."""
    files = {path.stem: path for path in _BUNDLED.iterdir() if (path.suffix == ".png") == art}
    if not isinstance(given, str) or given not in files:
        return given
    # Like the library's grammars they are UTF-8, and finding that out would load 30 MB of chardet's tables.
    return files[given].read_bytes() if art else files[given].read_text(encoding="utf-8")


def _read(file: str | bytes, limits: Limits, field: str) -> _File:
    def plain(source: Source, grids: Sequence[NDArray[np.integer]]) -> _File:
        return _File(field, source, [EditorMap(grid.astype(np.uint32)[None], [""], [{}]) for grid in grids])

    if isinstance(file, bytes) and pictures.is_picture(file):
        return plain("picture", [pictures.colours_in(file, limits, field)])
    try:
        written = (decode(file) if isinstance(file, bytes) else file).lstrip("\ufeff")
    except UnreadableBody as refusal:
        raise InvalidField.named(field, refusal.detail) from None
    if format := format_of(written):
        return _File(field, "ldtk" if format == "ldtk" else "tiled", maps_in(written, limits, field), written)
    lines = text.lines_of(written, limits, field)
    return (
        plain("csv", text.numbers_in(lines, field))
        if text.is_csv(lines)
        else plain("text", text.letters_in(lines, field))
    )


def _require_sizes(file: _File, least: int, limits: Limits) -> None:
    for number, each in enumerate(file.maps, 1):
        _, height, width = each.cells.shape
        limits.require("max_cells", width * height, f"The number of cells in a level of `{file.field}`")
        if min(width, height) < least:
            which = f"Its level {number}" if len(file.maps) > 1 else "It"
            message = f"{which} is {width:,} x {height:,}, which is smaller than a pattern of {least} x {least}."
            raise InvalidField.named(
                file.field, message + " An example is a whole level, with a line for each row." * (height == 1)
            )


def _plain(source: Source, maps: Sequence[EditorMap]) -> Examples:
    stacks, levels = distinct_cells(maps, "examples")
    if source == "text":
        return Examples(levels, [PaletteTile(chr(letter)) for [letter] in stacks], source)
    name = pictures.name_of if source == "picture" else lambda value: str(np.uint32(value).astype(np.int32))
    return Examples(levels, lettered(stacks, [[[name(value)]] for [value] in stacks]), source, [""])


def _layered(files: Sequence[_File]) -> Examples:
    """The file that has the most layers and tilesets sets them for all."""
    chief = max(files, key=lambda file: (len(file.maps[0].layers), len(file.maps[0].tilesets)))
    model = chief.maps[0]
    if chief.source == "ldtk":
        maps = [each for file in files for each in file.maps]
        model = with_every_stack(model, maps)._replace(
            tilesets=[tileset for each in chief.maps for tileset in each.tilesets]
        )
    alike = [
        model._replace(cells=conformed(each, model.layers, model.tilesets, file.field, f"`{chief.field}`"))
        for file in files
        for each in file.maps
    ]
    stacks, levels = distinct_cells(alike, "examples")
    templates, blank = dict[str, str](), np.zeros((len(model.layers), 1, 1), np.uint32)
    for file in (chief, *files):
        is_alike = file is chief or (file.maps[0].layers, file.maps[0].tilesets) == (model.layers, model.tilesets)
        if is_alike and (format := format_of(file.text)) and format not in templates:
            with blamed_on(file.field):
                templates[format] = rewritten(file.text, format, model.layers, [blank])
    palette = lettered(stacks, [names_of(stack, model) for stack in stacks])
    return Examples(levels, palette, chief.source, model.layers, templates)


def _left_out(maps: Sequence[EditorMap]) -> Iterator[Diagnostic]:
    if objects := sum(len(each.objects) for each in maps):
        message = f"The examples have {objects:,} objects or entities. Only tiles are learnt, so new levels have none."
        yield diagnostic("warning", "objects-left-out", message, TOP, "Paint what must be learnt as tiles.")
    if layers := dict.fromkeys(name for each in maps for name in each.left_out):
        message = f"These layers have a grid of another size, and are left empty: {listing(layers)}."
        yield diagnostic("warning", "layers-left-out", message, TOP, "")
