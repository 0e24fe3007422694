"""Puts new levels into an LDtk project, in place of its own. Its definitions stay, and its entities go."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from bocage.core.kernel_random import ArrayRng
from bocage.formats.editors.ldtk_reading import FLIPS, STACKED, drawn_layers
from bocage.formats.editors.ldtk_rules import painted
from bocage.formats.editors.ldtk_schema import Layer, LayerDefinition, Level, Project, Rule, TilesetDefinition
from bocage.formats.editors.maps import UNFLIPPED, Layers, checked, parsed_json, written_json

Grids = Mapping[str, NDArray[np.uint32]]
"""One level's layers, by their names."""

_IN_A_ROW = {"worldLayout": "LinearHorizontal"}


def rewrite_ldtk(text: str, names: Sequence[str], levels: Sequence[Layers]) -> str:
    """`text` is a project that `read_ldtk` has read. Each new level is laid out as its first is."""
    document = parsed_json(text)
    project = checked(Project, document, "LDtk")
    world = next(each for each in (document, *document.get("worlds", ())) if each["levels"])
    first, made = world["levels"][0], []
    for number, cells in enumerate(levels):
        digest = sha256(cells.tobytes() + b"%d" % number).digest()
        level = _LevelWriter(project, dict(zip(names, cells, strict=True)), digest)
        made.append(level.written(first, f"Level_{number}", project.next_uid + number))
    world |= _IN_A_ROW | {"levels": made}
    document |= {"nextUid": project.next_uid + len(made), "toc": [], "worlds": [] if world is document else [world]}
    return written_json(document)


class _LevelWriter:
    def __init__(self, project: Project, grids: Grids, digest: bytes) -> None:
        self._level, self._grids, self._digest = project.every_level[0], grids, digest
        self._definitions = {layer.uid: layer for layer in project.defs.layers}
        self._tilesets = {tileset.uid: tileset for tileset in project.defs.tilesets}
        self._drawn = {layer.layer_def_uid: layer for layer in drawn_layers(self._level)}
        self._grid_size = next(iter(self._drawn.values())).grid_size
        self._height, self._width = next(iter(grids.values())).shape

    def written(self, first: dict[str, Any], name: str, uid: int) -> dict[str, Any]:
        pairs = zip(first["layerInstances"], self._level.layer_instances or (), strict=True)
        # A field that refers to an entity would now refer to nothing.
        unset: dict[str, Any] = {"__value": None, "realEditorValues": []}
        fields = [
            each | unset if each.get("__type") == "EntityRef" else each for each in first.get("fieldInstances", ())
        ]
        return first | {
            "identifier": name,
            "iid": self._iid(name),
            "uid": uid,
            "worldX": -1,
            "worldY": -1,
            "pxWid": self._width * self._grid_size,
            "pxHei": self._height * self._grid_size,
            "__neighbours": [],
            "fieldInstances": fields,
            "layerInstances": [given | self._content(layer) | {"levelId": uid} for given, layer in pairs],
        }

    def _content(self, layer: Layer) -> dict[str, Any]:
        columns, rows = (-(-side * self._grid_size // layer.grid_size) for side in (self._width, self._height))
        is_drawn, tileset = layer.layer_def_uid in self._drawn, self._tilesets.get(layer.tileset_uid or -1)
        values = (
            [] if layer.type != "IntGrid" else self._grid(layer).ravel().tolist() if is_drawn else [0] * rows * columns
        )
        return {
            "iid": self._iid(layer.identifier),
            "__cWid": columns,
            "__cHei": rows,
            "intGridCsv": values,
            "gridTiles": [*self._tiles(layer, tileset)] if is_drawn and tileset and layer.type == "Tiles" else [],
            "autoLayerTiles": self._auto_tiles(layer, tileset) if tileset else [],
            "entityInstances": [],
        }

    def _grid(self, layer: Layer) -> NDArray[np.uint32]:
        return self._grids.get(layer.identifier, np.zeros((self._height, self._width), np.uint32))

    def _tiles(self, layer: Layer, tileset: TilesetDefinition) -> Iterator[dict[str, Any]]:
        for name, grid in self._grids.items():
            for y, x in np.argwhere(grid).tolist() if name.rstrip(STACKED) == layer.identifier else ():
                value = int(grid[y, x])
                tile, flips = (value & UNFLIPPED) - 1, FLIPS.index(value & FLIPS[-1])
                place = {"px": [x * layer.grid_size, y * layer.grid_size], "src": tileset.corner_of(tile)}
                yield place | {"f": flips, "t": tile, "d": [y * self._width + x], "a": 1}

    def _auto_tiles(self, layer: Layer, tileset: TilesetDefinition) -> list[dict[str, Any]]:
        definition = self._definitions.get(layer.layer_def_uid)
        if not definition or not (source := self._drawn.get(definition.auto_source_layer_def_uid or definition.uid)):
            return []
        is_open = np.ones((self._height, self._width), np.bool_)
        if cover := self._drawn.get(definition.auto_tiles_killed_by_other_layer_uid or -1):
            is_open = self._grid(cover) == 0
        kinds = self._definitions.get(source.layer_def_uid, definition).int_grid_values
        rules, values = _rules_in_force(definition, layer, self._level), self._grid(source).astype(np.int64)
        rng = ArrayRng(UUID(self._iid(layer.identifier)).int >> 64)
        return painted(rules, values, kinds, tileset, layer.grid_size, is_open, rng)

    def _iid(self, name: str) -> str:
        return str(UUID(bytes=sha256(self._digest + name.encode()).digest()[:16], version=4))


def _rules_in_force(definition: LayerDefinition, layer: Layer, level: Level) -> list[Rule]:
    biome = next((field.value for field in level.field_instances if field.def_uid == definition.biome_field_uid), None)
    biomes, rules = biome if isinstance(biome, list) else [biome], []
    for group in definition.auto_rule_groups:
        held = [value in biomes for value in group.required_biome_values]
        suits = not held or (all if group.biome_requirement_mode else any)(held)
        if suits and (group.uid in layer.optional_rules if group.is_optional else group.active):
            rules += group.rules
    return rules
