"""Land as plain data. This module loads no kernel, so that a schema can use it."""

from typing import Literal

from typing_extensions import TypedDict

ShapeName = Literal["island", "coast", "valley", "hills", "mountains", "archipelago"]


class AreaRecord(TypedDict):
    """A GeoJSON Polygon, in metres."""

    type: Literal["Polygon"]
    coordinates: list[list[list[float]]]


class RiverRecord(TypedDict):
    """Its points are `[x, y, z]` of its surface, from the source down, and each has a width."""

    id: str
    points: list[list[float]]
    widths: list[float]
    into: str
    """`sea`, `edge`, or a lake's or a river's id."""


class LakeRecord(TypedDict):
    id: str
    polygon: AreaRecord
    level: float


class LandParts(TypedDict):
    water: list[AreaRecord]
    """The sea, the lakes and the rivers. It is ready to post as the `water` of `/v1/roads`."""
    rivers: list[RiverRecord]
    lakes: list[LakeRecord]


class LandMetrics(TypedDict):
    """Taken on about 512 heights a side. Lakes are no part of the land."""

    land_share: float
    pit_share: float
    """Of the land: what must be filled before it drains (Barnes, Lehman and Mulla, 2014)."""
    concavity: float | None
    """Minus the slope of log(gradient) on log(drained area), along channels of 50 cells or more (Flint, 1974)."""
    flat_share: float
    """Of the land: what slopes by less than 10%."""
