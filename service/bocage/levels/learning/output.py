"""Learnt levels as files like their examples, and as pictures."""

from collections.abc import Sequence
from colorsys import hls_to_rgb

import numpy as np
from PIL import Image

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.formats.editors.ldtk_schema import Project
from bocage.formats.editors.maps import Layers, checked, parsed_json
from bocage.formats.editors.pictures import Atlas, draw_ldtk, draw_tiled, size_of
from bocage.formats.png import render
from bocage.levels.files.editor_maps import blamed_on
from bocage.levels.files.palette import Tiles
from bocage.levels.learning.inputs.examples import Examples, bundled
from bocage.levels.learning.inputs.layered import rewritten
from bocage.levels.learning.inputs.pictures import opened
from bocage.levels.learning.setup import Judge
from bocage.levels.pictures.tile_maps import draw_level

_USUAL_TILE, _USUAL_PIXELS = 16, 2_000_000
_OVERSAMPLED = 4


def own_formats(examples: Examples) -> list[str]:
    return [*examples.templates, *["csv"] * (examples.source == "csv")]


def as_file(examples: Examples, levels: Sequence[Tiles], format: str) -> str:
    """`format` is `text`, or one of the examples' own."""
    if format == "text":
        return "\n\n".join(map(examples.written, levels)) + "\n"
    if format == "csv":
        numbers = (_layers(examples, level)[0].astype(np.int32).tolist() for level in levels)
        return "\n".join("".join(",".join(map(str, row)) + "\n" for row in rows) for rows in numbers)
    with blamed_on("examples"):
        return rewritten(examples.templates[format], format, examples.layers, [_layers(examples, it) for it in levels])


def colours_of(examples: Examples) -> list[int]:
    """For each tile, as 0xRRGGBBAA: a picture's own, or else a golden turn round the wheel from the last."""
    if examples.source == "picture":
        return [tile.values[0] for tile in examples.palette]
    shades = [
        (0.12, 0.92, 0.45),
        *((0.62 + at * 0.382, 0.32 + at % 3 * 0.15, 0.45) for at in range(len(examples.palette) - 1)),
    ]
    return [int.from_bytes([*(round(255 * part) for part in hls_to_rgb(hue % 1, *rest)), 255]) for hue, *rest in shades]


def sheet_of(
    examples: Examples,
    levels: Sequence[Tiles],
    judge: Judge | None,
    art: Sequence[str | bytes],
    tile_size: int | None,
    limits: Limits,
) -> Image.Image:
    """The levels one under another: in their own art, or else in their problem's, or else in a colour for each tile."""
    height, width = levels[0].shape
    tile = tile_size or max(min(_USUAL_TILE, int((_USUAL_PIXELS / np.size(levels)) ** 0.5)), 2)
    if art:
        pictures = _in_own_art(examples, levels, art, limits)
    elif judge and judge.objective.problem.tiles and examples.source != "picture":
        limits.require("max_pixels", _OVERSAMPLED * np.size(levels) * tile**2, "Four times the picture's size")
        tile_maps = (judge.objective.problem.tile_map(judge.rows(level[None])[0], limits) for level in levels)
        pictures = [render(draw_level(tile_map, tile, framed=False)) for tile_map in tile_maps if tile_map]
    else:
        tile = tile_size or 1 if examples.source == "picture" else tile
        limits.require("max_pixels", np.size(levels) * tile**2, "The picture's size")
        colours = np.array(colours_of(examples), ">u4").view(np.uint8).reshape(-1, 4)
        pictures = [
            Image.fromarray(colours[level]).resize((width * tile, height * tile), Image.Resampling.NEAREST)
            for level in levels
        ]
    step = pictures[0].height + max(pictures[0].height // height, 1)
    sheet = Image.new("RGBA", (pictures[0].width, step * (len(pictures) - 1) + pictures[0].height))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (0, number * step))
    return sheet


def _layers(examples: Examples, level: Tiles) -> Layers:
    return np.array([tile.values for tile in examples.palette], np.uint32).T[:, level]


def _in_own_art(
    examples: Examples, levels: Sequence[Tiles], art: Sequence[str | bytes], limits: Limits
) -> list[Image.Image]:
    field = "tileset_images"
    if not examples.templates:
        raise InvalidField.named(field, "They are for a model of Tiled or LDtk maps.")
    blank = examples.blank_map(limits)
    if len(art) != len(blank.tilesets):
        names = listing(tileset.picture or tileset.name for tileset in blank.tilesets)
        raise InvalidField.named(field, f"There are {len(art)}. Give one for each tileset, in this order: {names}.")
    size = size_of(blank, *levels[0].shape)
    limits.require("max_pixels", size[0] * size[1] * len(levels), "The picture's size")
    files = [file if isinstance(file := bundled(each, art=True), bytes) else b"" for each in art]
    most = limits.max_pixels // len(art)
    atlases = [Atlas(each, opened(files[at], most, f"{field}.{at}")) for at, each in enumerate(blank.tilesets)]
    with blamed_on(field):
        if examples.source == "tiled":
            return [draw_tiled(blank._replace(cells=_layers(examples, level)), atlases) for level in levels]
        named = {tileset.name: atlas for tileset, atlas in zip(blank.tilesets, atlases, strict=True)}
        projects = (checked(Project, parsed_json(as_file(examples, [level], "ldtk")), "LDtk") for level in levels)
        return [draw_ldtk(project, size, named) for project in projects]
