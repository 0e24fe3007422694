"""A town's parts, as an answer gives them. Metres, x east, y north, z up."""

from typing import Literal

from typing_extensions import TypedDict

from bocage.language.syntax import TagValue

Stopped = Literal["finished", "iterations", "max_segments"]


class RoadNode(TypedDict):
    """Its `id` is its index."""

    id: int
    x: float
    y: float
    z: float


RoadEdge = TypedDict(
    "RoadEdge",
    {
        "source": int,
        "target": int,
        "class": str,
        "width": float,
        "length": float,
        "made_by": Literal["grammar", "loops", "request", "connect"],
        "bridge": bool,
        "street": int,
    },
)
RoadEdge.__doc__ = "A straight stretch of road between two nodes. `length` is as on a map."

Street = TypedDict(
    "Street", {"id": int, "name": str, "class": str, "length": float, "nodes": list[int], "edges": list[int]}
)
Street.__doc__ = "A chain of edges of one class that go nearly straight on, with its nodes and edges in order."


class Outline(TypedDict):
    """A GeoJSON Polygon in metres: a closed outer ring that runs anticlockwise, and then any holes."""

    type: Literal["Polygon"]
    coordinates: list[list[list[float]]]


class Block(TypedDict):
    """Buildable land up to the kerbs: what roads enclose or, if it is `open`, a strip beside one."""

    polygon: Outline
    open: bool


class Square(TypedDict):
    """Open ground, which roads may cross: a market if it is `paved`, and else a green."""

    polygon: Outline
    paved: bool


class Lot(TypedDict):
    """`street` is the one that it fronts. An `interior` lot fronts none, and its `street` is null."""

    polygon: Outline
    block: int
    street: int | None
    interior: bool


class Building(TypedDict):
    """`door` is `[x, y, z]` on the floor, and `facing` is the heading out of it. `height` is above the floor."""

    id: int
    lot: int
    use: str
    footprint: Outline
    door: list[float]
    facing: float
    storeys: int
    height: float
    roof: Literal["gabled", "hipped", "flat"]
    tags: dict[str, TagValue]


class TownParts(TypedDict):
    nodes: list[RoadNode]
    edges: list[RoadEdge]
    streets: list[Street]
    blocks: list[Block]
    lots: list[Lot]
    squares: list[Square]
    buildings: list[Building]


class Metrics(TypedDict):
    """Taken with the nodes of degree 2 merged away, as OSMnx takes them. One that has no value is null."""

    orientation_order: float | None
    circuity: float | None
    mean_degree: float
    dead_ends: float
    four_ways: float
    median_length: float
    total_length: float
    loops: int
    components: int
    meshedness: float
    route_factor: float | None
