"""A world and a chunk as plain data. This module loads no kernel, so that a schema can use it."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from bocage.land.results import AreaRecord, LakeRecord, RiverRecord
from bocage.language.syntax import TagValue
from bocage.quests.derive.results import Quest


class LocalityRecord(TypedDict):
    """A settlement or a site."""

    id: str
    kind: str
    name: str
    x: float
    y: float
    z: float
    radius: float
    dungeon: NotRequired[dict[str, Any] | None]
    """A site's: a request for `/v1/dungeons`."""


WayRecord = TypedDict(
    "WayRecord",
    {"id": str, "class": str, "width": float, "points": list[list[float]], "bridge": bool, "name": NotRequired[str]},
)
WayRecord.__doc__ = (
    "A road or a street, through `[x, y, z]` points. One that leaves a chunk and comes back is in twice."
)


class PlaceRecord(TypedDict):
    """Where quests happen. A ruin has its site's id."""

    id: str
    name: str
    x: float
    y: float
    terrain: Literal["wood", "water", "hill", "field", "ruin"]


class PersonRecord(TypedDict):
    """One who gives quests. `building` is their house's id."""

    id: str
    name: str
    settlement: str
    building: str
    tags: dict[str, TagValue]


class WorldQuest(Quest):
    slot: str
    """Its name for `reroll`, which stays when it is drawn again."""


class GivenRecord(TypedDict):
    text: str
    tags: dict[str, TagValue]


class WorldBuilding(TypedDict):
    """As in a town. `x`, `y` and `z` are the middle of its floor, which is in just one chunk."""

    id: str
    settlement: str
    x: float
    y: float
    z: float
    lot: int
    use: str
    footprint: AreaRecord
    door: list[float]
    facing: float
    storeys: int
    height: float
    roof: Literal["gabled", "hipped", "flat"]
    tags: dict[str, TagValue]


class ParcelRecord(TypedDict):
    id: str
    cover: str
    polygon: AreaRecord


class PlantRecord(TypedDict):
    """`turn` is in degrees, anticlockwise from above."""

    id: str
    species: str
    variant: int
    x: float
    y: float
    z: float
    scale: float
    turn: float


class SpeciesRecord(TypedDict):
    """`request` gives its mesh from `/v1/trees`. A prop has none, and has its tags."""

    species: str
    variant: int
    request: dict[str, Any] | None
    tags: NotRequired[dict[str, TagValue]]


class WorldParts(TypedDict):
    """The plan has the parts up to `rules`. A chunk has `roads`, `water` and those from `heights` on."""

    bounds: list[float]
    """West, south, east and north."""
    water: list[AreaRecord]
    roads: list[WayRecord]
    rivers: NotRequired[list[RiverRecord]]
    lakes: NotRequired[list[LakeRecord]]
    settlements: NotRequired[list[LocalityRecord]]
    sites: NotRequired[list[LocalityRecord]]
    places: NotRequired[list[PlaceRecord]]
    people: NotRequired[list[PersonRecord]]
    quests: NotRequired[list[WorldQuest]]
    rules: NotRequired[dict[str, list[GivenRecord]]]
    """The people and the places, ready to post to `/v1/quests`."""
    heights: NotRequired[list[list[float]]]
    """Rows from the north, with all four edges."""
    parcels: NotRequired[list[ParcelRecord]]
    hedges: NotRequired[list[list[list[float]]]]
    buildings: NotRequired[list[WorldBuilding]]
    plants: NotRequired[list[PlantRecord]]
    species: NotRequired[list[SpeciesRecord]]
