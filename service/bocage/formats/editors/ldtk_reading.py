"""Reads the IntGrid and tile layers of an LDtk project's levels. Auto-layers follow from those, and are skipped."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bocage.core.diagnostics import excerpt
from bocage.formats.editors.ldtk_schema import Layer, Level, Project
from bocage.formats.editors.maps import (
    FLIPPED_ACROSS,
    FLIPPED_DOWN,
    EditorMap,
    Layers,
    MapError,
    MapObject,
    checked,
    require_size,
)

FLIPS = (0, FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_ACROSS | FLIPPED_DOWN)
"""By LDtk's own two bits."""
STACKED = "+"
"""Tiles may be stacked in a cell. Those of `Floor` are read as the layers `Floor`, `Floor+`, `Floor++` and so on."""


def read_ldtk(document: object, most_cells: int) -> Iterator[EditorMap]:
    """A map for each level. Raises `MapError`."""
    if isinstance(document, dict) and "layerInstances" in document:
        raise MapError(
            "It is one level's file. In LDtk, turn off `Save levels to separate files`, and send the project."
        )
    project = checked(Project, document, "LDtk")
    if not project.every_level:
        raise MapError("The project has no level.")
    for level in project.every_level:
        try:
            yield _map_of(project, level, most_cells)
        except MapError as error:
            raise MapError(f"Level `{excerpt(level.identifier)}`: {error}") from None


def drawn_layers(level: Level) -> list[Layer]:
    """From the lowest up, those on the grid of the first IntGrid layer, or else of the first tile layer."""
    if level.layer_instances is None:
        raise MapError("It is in another file. In LDtk, turn off `Save levels to separate files`.")
    layers = [layer for layer in level.layer_instances if layer.type in ("IntGrid", "Tiles")]
    if not layers:
        raise MapError("It has no IntGrid layer, and no layer of tiles.")
    grid_size = min(layers, key=lambda layer: layer.type != "IntGrid").grid_size
    return [layer for layer in reversed(layers) if layer.grid_size == grid_size]


def _map_of(project: Project, level: Level, most_cells: int) -> EditorMap:
    layers, every_layer = drawn_layers(level), level.layer_instances or []
    width, height, grid_size = layers[-1].columns, layers[-1].rows, layers[-1].grid_size
    if not width * height:
        raise MapError("It has no cells.")
    values = {each.uid: each.int_grid_values for each in project.defs.layers}
    grids: list[Layers] = []
    names: list[str] = []
    labels: list[Mapping[int, Sequence[str]]] = []
    from_zero: list[int] = []
    for layer in layers:
        require_size(width, height, len(names) + 1, most_cells)
        stack = _values(layer, width, height) if layer.type == "IntGrid" else _tiles(layer, width, height)
        from_zero += range(len(names), len(names) + len(stack)) if layer.type == "Tiles" else ()
        grids.append(stack)
        names += (layer.identifier + STACKED * depth for depth in range(len(stack)))
        named = {each.value: [each.identifier] for each in values.get(layer.layer_def_uid, ()) if each.identifier}
        labels += [named] * len(stack)
    used = {layer.tileset_uid for layer in every_layer}
    tilesets = [each.tileset for each in project.defs.tilesets if each.uid in used]
    left_out = [each.identifier for each in every_layer if each.grid_size != grid_size and each.type != "Entities"]
    objects = [*_entities(every_layer, grid_size)]
    found = EditorMap(np.concatenate(grids), names, labels, tilesets, objects, level.identifier)
    return found._replace(cell_size=(grid_size, grid_size), from_zero=from_zero, left_out=left_out)


def _values(layer: Layer, width: int, height: int) -> Layers:
    if len(layer.int_grid_csv) != width * height:
        found = f"needs {width:,} x {height:,} values, and has {len(layer.int_grid_csv):,}"
        raise MapError(f"Layer `{excerpt(layer.identifier)}` {found}.")
    return np.array(layer.int_grid_csv, np.uint32).reshape(1, height, width)


def _tiles(layer: Layer, width: int, height: int) -> Layers:
    depths: Counter[tuple[int, int]] = Counter()
    placed = []
    for tile in layer.grid_tiles:
        x, y = (pixels // layer.grid_size for pixels in tile.px)
        if 0 <= x < width and 0 <= y < height:
            placed.append((depths[x, y], y, x, tile.t + 1 | FLIPS[tile.f]))
            depths[x, y] += 1
    require_size(0, 0, deepest := max(depths.values(), default=1), 0)
    stack = np.zeros((deepest, height, width), np.uint32)
    for depth, y, x, value in placed:
        stack[depth, y, x] = value
    return stack


def _entities(layers: Sequence[Layer], grid_size: int) -> Iterator[MapObject]:
    for layer in layers:
        for entity in layer.entity_instances:
            sides = zip(entity.px, entity.pivot, (entity.width, entity.height), strict=True)
            column, row = (int((at + (0.5 - pivot) * size) // grid_size) for at, pivot, size in sides)
            yield MapObject("", entity.identifier, column, row)
