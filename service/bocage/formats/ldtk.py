"""Writes a grid of tiles, with its objects, as an LDtk 1.5 project of one level.

The tiles are an IntGrid layer, in which the first tile is the empty cell. Each type of object is an entity.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import count
from typing import Any, NamedTuple
from uuid import UUID, uuid5

import orjson

from bocage.formats.tiled import Property, TiledMap, TiledObject
from bocage.geometry.colour import Colour, to_hex

Json = dict[str, Any]

_VERSION = "1.5.3"
_KINDS: dict[str, set[type]] = {"Bool": {bool}, "Int": {int}, "Float": {int, float}}
"""The types of field other than text, and what each can hold."""
_HEADER = {"fileType": "LDtk Project JSON", "app": "LDtk", "doc": "https://ldtk.io/json", "appVersion": _VERSION}


def _settings(off: str = "", on: str = "", zero: str = "", empty: str = "", **others: Any) -> Json:
    """LDtk's schema requires every setting of its editor."""
    groups = ((off, False), (on, True), (zero, 0), (empty, ()))
    return {name: value for names, value in groups for name in names.split()} | others


_PROJECT = _settings(
    off="externalLevels backupOnSave exportLevelBg exportTiled minifyJson simplifiedExport",
    zero="defaultPivotX defaultPivotY",
    empty="toc worlds customCommands flags",
    jsonVersion=_VERSION,
    appBuildId=473703,
    backupLimit=10,
    identifierStyle="Free",
    imageExportMode="None",
    levelNamePattern="Level_%idx",
    worldLayout="Free",
)
_LAYER = _settings(
    off="hideInList useAsyncRender",
    on="parallaxScaling canSelectWhenInactive hideFieldsWhenInactive renderInWorldView",
    zero="parallaxFactorX parallaxFactorY pxOffsetX pxOffsetY guideGridHei guideGridWid tilePivotX tilePivotY",
    empty="intGridValues intGridValuesGroups autoRuleGroups excludedTags requiredTags uiFilterTags",
    displayOpacity=1,
    inactiveOpacity=1,
)
_ENTITY = _settings(
    off="allowOutOfBounds exportToToc keepAspectRatio",
    on="showName",
    zero="pivotX pivotY maxCount",
    empty="nineSliceBorders tags",
    tileRenderMode="FitInside",
    limitBehavior="MoveLastOne",
    limitScope="PerLevel",
    renderMode="Rectangle",
    lineOpacity=1,
    tileOpacity=1,
)
_FIELD = _settings(
    off="isArray allowOutOfLevelRef autoChainRef editorAlwaysShow exportToToc searchable symmetricalRef",
    useForSmartColor=False,
    on="canBeNull editorCutLongValues editorShowInWorld",
    empty="allowedRefTags",
    allowedRefs="OnlySame",
    editorDisplayMode="Hidden",
    editorDisplayPos="Above",
    editorDisplayScale=1,
    editorLinkStyle="StraightArrow",
)
_LEVEL = _settings(
    off="useAutoIdentifier", zero="worldDepth worldX worldY", empty="__neighbours", bgPivotX=0.5, bgPivotY=0.5
)
_LAYER_INSTANCE = _settings(
    on="visible",
    zero="__pxTotalOffsetX __pxTotalOffsetY pxOffsetX pxOffsetY seed",
    empty="autoLayerTiles entityInstances gridTiles intGridCsv optionalRules",
    __opacity=1,
)


def encode_ldtk(tiled: TiledMap, colours: Sequence[Colour]) -> bytes:
    """`colours` are the tiles'."""
    return orjson.dumps(_Project(tiled, colours).document())


class _Entity(NamedTuple):
    definition: Json
    fields: dict[str, Json]


class _Project:
    def __init__(self, tiled: TiledMap, colours: Sequence[Colour]) -> None:
        self._tiled, self._colours = tiled, [*map(to_hex, colours)]
        self._uids = count(1)
        self._namespace = UUID(bytes=sha256(tiled.cells.tobytes()).digest()[:16])
        self._level_uid = next(self._uids)
        by_type: dict[str, list[TiledObject]] = {}
        for each in (each for objects in tiled.objects.values() for each in objects):
            by_type.setdefault(each.type, []).append(each)
        self._entities = {type: self._entity(name, by_type[type]) for type, name in _identifiers(by_type).items()}

    def document(self) -> Json:
        tiled, size, background = self._tiled, self._tiled.tile_size, self._colours[0]
        values = [
            {"value": value, "identifier": kind, "color": self._colours[value], "groupUid": 0, "tile": None}
            for value, (_, kind) in enumerate(tiled.tiles)
        ]
        layers = [  # The topmost is first.
            self._layer(name, "Entities", {}, {"entityInstances": [*map(self._instance, objects)]})
            for name, objects in reversed(list(tiled.objects.items()))
        ]
        layers.append(
            self._layer("level", "IntGrid", {"intGridValues": values[1:]}, {"intGridCsv": tiled.cells.ravel().tolist()})
        )
        fields = self._fields([tiled.properties])
        level = _LEVEL | {"identifier": tiled.name, "uid": self._level_uid, "iid": self._iid()}
        level |= {"pxWid": tiled.cells.shape[1] * size, "pxHei": tiled.cells.shape[0] * size}
        level |= {
            "__bgColor": background,
            "__smartColor": background,
            "fieldInstances": _values(fields, tiled.properties),
        }
        definitions = _settings(empty="enums externalEnums tilesets", levelFields=[*fields.values()])
        definitions |= {
            "layers": [each for each, _ in layers],
            "entities": [each for each, _ in self._entities.values()],
        }
        return (
            {"__header__": _HEADER, "iid": self._iid(), "dummyWorldIid": self._iid(), **_PROJECT}
            | dict.fromkeys(("bgColor", "defaultLevelBgColor"), background)
            | dict.fromkeys(("defaultGridSize", "defaultEntityWidth", "defaultEntityHeight"), size)
            | {"nextUid": next(self._uids), "defs": definitions}
            | {"levels": [level | {"layerInstances": [instance for _, instance in layers]}]}
        )

    def _iid(self) -> str:
        return str(uuid5(self._namespace, str(next(self._uids))))

    def _layer(self, name: str, type: str, defined: Json, content: Json) -> tuple[Json, Json]:
        uid, size, (rows, columns) = next(self._uids), self._tiled.tile_size, self._tiled.cells.shape
        definition = _LAYER | {"identifier": name, "__type": type, "type": type, "uid": uid, "gridSize": size} | defined
        instance = _LAYER_INSTANCE | {"__identifier": name, "__type": type, "__gridSize": size, "iid": self._iid()}
        instance |= {"__cWid": columns, "__cHei": rows, "layerDefUid": uid, "levelId": self._level_uid}
        return definition, instance | content

    def _entity(self, name: str, objects: list[TiledObject]) -> _Entity:
        fields, size = self._fields([*map(_properties, objects)]), self._tiled.tile_size
        is_area = any(each.box[2:] != (1, 1) for each in objects)
        own = {
            "identifier": name,
            "uid": next(self._uids),
            "color": to_hex(objects[0].colour),
            "width": size,
            "height": size,
        }
        look = dict.fromkeys(("hollow", "resizableX", "resizableY"), is_area) | {"fillOpacity": 0.08 if is_area else 1}
        return _Entity(_ENTITY | own | look | {"fieldDefs": [*fields.values()]}, fields)

    def _fields(self, records: Sequence[Mapping[str, Property]]) -> dict[str, Json]:
        types: dict[str, set[type]] = {}
        for name, value in (item for record in records for item in record.items()):
            types.setdefault(name, set()).add(type(value))
        fields = {}
        for name, identifier in _identifiers(types).items():
            kind = next((kind for kind, held in _KINDS.items() if types[name] <= held), "String")
            fields[name] = _FIELD | {
                "identifier": identifier,
                "__type": kind,
                "type": f"F_{kind}",
                "uid": next(self._uids),
            }
        return fields

    def _instance(self, placed: TiledObject) -> Json:
        definition, fields = self._entities[placed.type]
        x, y, width, height = (side * self._tiled.tile_size for side in placed.box)
        return (
            {"__identifier": definition["identifier"], "defUid": definition["uid"], "iid": self._iid()}
            | {
                "__grid": placed.box[:2],
                "px": (x, y),
                "width": width,
                "height": height,
                "__pivot": (0, 0),
                "__tags": (),
            }
            | {"__smartColor": to_hex(placed.colour), "fieldInstances": _values(fields, _properties(placed))}
        )


def _properties(placed: TiledObject) -> Mapping[str, Property]:
    """An entity has no name but in a field."""
    others = {"name_2" if name == "name" else name: value for name, value in placed.properties.items()}
    return {"name": placed.name, **others} if placed.name else others


def _values(fields: Mapping[str, Json], record: Mapping[str, Property]) -> list[Json]:
    """Games read `__value`, and the editor reads `realEditorValues`."""
    instances = []
    for name, field in fields.items():
        kind, value = field["__type"], record.get(name)
        value = str(value) if kind == "String" and value is not None else value
        edited = [] if value is None else [{"id": f"V_{kind}", "params": [value]}]
        own = {"__identifier": field["identifier"], "__type": kind, "defUid": field["uid"]}
        instances.append(own | {"__value": value, "realEditorValues": edited})
    return instances


def _identifiers(names: Iterable[str]) -> dict[str, str]:
    """LDtk's are ASCII words, all different."""
    made: dict[str, str] = {}
    for name in names:
        word = re.sub(r"\W|^(?=\d)|^$", "_", name, flags=re.ASCII)
        made[word if word not in made else next(f"{word}_{n}" for n in count(2) if f"{word}_{n}" not in made)] = name
    return {name: word for word, name in made.items()}
