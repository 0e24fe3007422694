"""The parts of an LDtk project that we read. The Python libraries for LDtk read from disk, and write nothing."""

from pathlib import PureWindowsPath
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from bocage.formats.editors.maps import Tileset

_Size = Annotated[int, Field(ge=0, le=1 << 24)]
_Step = Annotated[int, Field(ge=1, le=1 << 16)]
_Offset = Annotated[int, Field(ge=-(1 << 24), le=1 << 24)]
_Share = Annotated[float, Field(ge=0, le=1)]
_QUICK = Field(fail_fast=True)


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, strict=True)


class Rule(_Part):
    uid: _Size
    active: bool = True
    size: int = Field(ge=1, le=9)
    pattern: Annotated[list[_Offset], _QUICK]
    tile_rects_ids: Annotated[list[Annotated[list[_Size], Field(max_length=256)]], _QUICK] = []
    tile_ids: Annotated[list[_Size], Field(max_length=256)] | None = None
    """Before LDtk 1.5."""
    tile_mode: str = "Single"
    alpha: _Share = 1
    chance: _Share = 1
    break_on_match: bool = False
    out_of_bounds_value: _Size | None = None
    flip_x: bool = False
    flip_y: bool = False
    checker: str = "None"
    x_modulo: _Step = 1
    y_modulo: _Step = 1
    x_offset: _Offset = 0
    y_offset: _Offset = 0
    pivot_x: _Share = 0
    pivot_y: _Share = 0
    tile_x_offset: _Offset = 0
    tile_y_offset: _Offset = 0
    tile_random_x_min: _Offset = 0
    tile_random_x_max: _Offset = 0
    tile_random_y_min: _Offset = 0
    tile_random_y_max: _Offset = 0
    perlin_active: bool = False
    perlin_scale: _Share = 0.2


class RuleGroup(_Part):
    uid: int
    active: bool = True
    is_optional: bool = False
    required_biome_values: Annotated[list[str], _QUICK] = []
    biome_requirement_mode: int = 0
    rules: Annotated[list[Rule], _QUICK]


class IntGridValue(_Part):
    value: _Size
    identifier: str | None = None
    group_uid: _Size = 0


class LayerDefinition(_Part):
    uid: int
    int_grid_values: Annotated[list[IntGridValue], _QUICK] = []
    auto_rule_groups: Annotated[list[RuleGroup], _QUICK] = []
    auto_source_layer_def_uid: int | None = None
    auto_tiles_killed_by_other_layer_uid: int | None = None
    biome_field_uid: int | None = None


class TilesetDefinition(_Part):
    uid: int
    identifier: str
    rel_path: str | None = None
    px_wid: _Size
    tile_grid_size: _Step
    spacing: _Size = 0
    padding: _Size = 0

    @property
    def tileset(self) -> Tileset:
        picture = PureWindowsPath(self.rel_path or "").stem
        return Tileset(self.identifier, 1, (self.tile_grid_size,) * 2, (self.padding, self.spacing), picture)

    @property
    def columns(self) -> int:
        return max(-(-(self.px_wid - 2 * self.padding) // (self.tile_grid_size + self.spacing)), 1)

    def corner_of(self, tile: int) -> list[int]:
        """Where a tile is in the picture."""
        return [self.padding + at * (self.tile_grid_size + self.spacing) for at in divmod(tile, self.columns)[::-1]]


class Definitions(_Part):
    layers: Annotated[list[LayerDefinition], _QUICK]
    tilesets: Annotated[list[TilesetDefinition], _QUICK] = []


class PlacedTile(_Part):
    px: list[_Offset] = Field(min_length=2, max_length=2)
    t: _Size
    f: int = Field(default=0, ge=0, le=3)


class Entity(_Part):
    identifier: str = Field(alias="__identifier")
    px: list[_Offset] = Field(min_length=2, max_length=2)
    pivot: list[_Share] = Field(default=[0, 0], alias="__pivot", min_length=2, max_length=2)
    width: _Size = 0
    height: _Size = 0


class Layer(_Part):
    identifier: str = Field(alias="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = Field(alias="__type")
    columns: _Size = Field(alias="__cWid")
    rows: _Size = Field(alias="__cHei")
    grid_size: _Step = Field(alias="__gridSize")
    tileset_uid: int | None = Field(default=None, alias="__tilesetDefUid")
    opacity: _Share = Field(default=1, alias="__opacity")
    offset_x: _Offset = Field(default=0, alias="__pxTotalOffsetX")
    offset_y: _Offset = Field(default=0, alias="__pxTotalOffsetY")
    visible: bool = True
    layer_def_uid: int
    int_grid_csv: Annotated[list[_Size], _QUICK] = []
    grid_tiles: Annotated[list[PlacedTile], _QUICK] = []
    auto_layer_tiles: Annotated[list[PlacedTile], _QUICK] = []
    entity_instances: Annotated[list[Entity], _QUICK] = []
    optional_rules: Annotated[list[int], _QUICK] = []


class FieldValue(_Part):
    def_uid: int
    value: object = Field(default=None, alias="__value")


class Level(_Part):
    identifier: str
    layer_instances: Annotated[list[Layer], _QUICK] | None
    field_instances: Annotated[list[FieldValue], _QUICK] = []


class World(_Part):
    levels: Annotated[list[Level], _QUICK]


class Project(World):
    defs: Definitions
    worlds: Annotated[list[World], _QUICK] = []
    next_uid: _Size = 0

    @property
    def every_level(self) -> list[Level]:
        return [level for world in (self, *self.worlds) for level in world.levels]
