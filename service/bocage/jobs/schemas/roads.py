"""`POST /v1/roads`"""

from typing import Annotated, Any, Literal, NotRequired, Self, get_args

from pydantic import BeforeValidator, Field, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import GrammarAnswer, GrammarRequest, Real, Schema, SeededRequest, invalid, shaped_like
from bocage.jobs.schemas.terrain import Png, TerrainFields
from bocage.roads.results import Metrics, TownParts

FORMATS = {
    "json": "application/json",
    "geojson": "application/geo+json",
    "graphml": "application/graphml+xml",
    "osm": "application/vnd.openstreetmap.data+xml",
    "svg": "image/svg+xml",
    "png": "image/png",
    "glb": "model/gltf-binary",
}
DEFAULT_SIZE = (3000.0, 3000.0)

_FARTHEST = 1e7
_NUMBER = get_args(Real)[1]
"""Refuses `true`. Bounds must come before it, or they are left out of the published schema."""

Metres = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST), _NUMBER]
Extent = Annotated[float, Field(ge=1, le=_FARTHEST), _NUMBER]
_Degrees = Annotated[list[Real], Field(min_length=2, max_length=2), shaped_like("longitude", "latitude")]
Position = Annotated[list[Metres], Field(min_length=2, max_length=3)]
"""A third number is allowed, as in GeoJSON, and is ignored."""
Ring = Annotated[list[Position], Field(min_length=3)]
Rings = Annotated[list[Ring], Field(min_length=1)]
Polyline = Annotated[list[Position], Field(min_length=2)]


class Polygon(Schema):
    """A GeoJSON Polygon in metres: an outer ring, and then any holes. A ring may run either way."""

    type: Literal["Polygon"]
    coordinates: Rings


class MultiPolygon(Schema):
    """A GeoJSON MultiPolygon in metres."""

    type: Literal["MultiPolygon"]
    coordinates: Annotated[list[Rings], Field(min_length=1)]


def _is_geojson(value: Any) -> Any:
    kind = value.get("type") if isinstance(value, dict) else getattr(value, "type", None)
    if kind not in ("Polygon", "MultiPolygon"):
        raise invalid('It must be a GeoJSON Polygon or MultiPolygon: {"type": "Polygon", "coordinates": [[[x, y]]]}.')
    return value


Area = Annotated[Polygon | MultiPolygon, Field(discriminator="type"), BeforeValidator(_is_geojson)]


class Start(Schema):
    """Where the turtle starts. With no `x` and `y`, it is the buildable point nearest the middle."""

    x: Metres | None = None
    y: Metres | None = None
    heading: Annotated[float, Field(ge=-360, le=360), _NUMBER] | None = None
    """Degrees anticlockwise from north. By default north, or across an `existing` road that runs that way."""

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise invalid("Give both `x` and `y`, or neither.", "x" if self.x is None else "y")
        return self


class Center(Schema):
    """A place around which people live."""

    x: Metres
    y: Metres
    radius: Extent = 1000
    """Metres at which the density has fallen to 37%."""
    weight: Annotated[float, Field(gt=0, le=1e12), _NUMBER] = 1
    """The density at the centre. If the densest place is over 1, all are scaled down."""


class Density(Schema):
    """Where people live: exactly one of `centers` and `image`."""

    centers: Annotated[list[Center], Field(min_length=1, max_length=1000)] | None = None
    image: Png | None = Field(default=None, repr=False)
    """A PNG in base64, stretched over the box around the map. Black is 0, and white is 1."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.centers is None) == (self.image is None):
            raise invalid("Give exactly one of `centers` and `image`.")
        return self


ExistingRoad = TypedDict(
    "ExistingRoad",
    {"coordinates": Polyline, "class": NotRequired[str], "type": NotRequired[Literal["LineString"]]},
)
ExistingRoad.__doc__ = "A polyline, such as a GeoJSON LineString in metres. `class` is one of the grammar's, or `road`."


def _as_road(value: Any) -> Any:
    return {"coordinates": value} if isinstance(value, list | tuple) else value


class Loops(Schema):
    """Links two places, up to `max_length` apart, whose way by road is over `detour` times their distance."""

    enabled: bool | None = None
    """By default true, unless the grammar has `loops: 0` and no `detour` is given."""
    detour: Annotated[float, Field(ge=1, le=1000), _NUMBER] | None = None
    """By default the grammar's `loops:`, or 3."""
    max_length: Annotated[float, Field(gt=0, le=10_000), _NUMBER] = 150


class Lots(Schema):
    """Cuts the blocks into lots."""

    enabled: bool = True
    area: Annotated[float, Field(ge=10, le=1e8), _NUMBER] = 600
    """Square metres that a lot should have."""


class RoadsRequest(GrammarRequest, SeededRequest):
    """A road network, from a growth grammar. Metres, x east, y north, z up."""

    size: Annotated[list[Extent], Field(min_length=2, max_length=2), shaped_like("width", "height")] | None = None
    """`[width, height]` of a map that is centred on the origin; 3,000 by 3,000 by default."""
    boundary: Area | None = None
    """A polygon, in place of `size`. It may have holes."""
    start: Start = Field(default_factory=Start)
    """`{x, y, heading}`; by default the buildable point nearest the middle, heading north."""
    water: list[Area] = Field(default_factory=list)
    """Polygons that only a bridge may cross."""
    no_build: list[Area] = Field(default_factory=list)
    """Polygons that no road may enter."""
    density: Density | None = None
    """Where people live: `{centers: [{x, y, radius, weight}]}` or `{image}`. Without it, the density is 1."""
    terrain: TerrainFields | None = None
    """The ground, as for `/v1/terrain`. Beyond the heightmap's edge, it keeps the height of that edge."""
    existing: list[
        Annotated[ExistingRoad, BeforeValidator(_as_road, json_schema_input_type=ExistingRoad | Polyline)]
    ] = Field(default_factory=list)
    """Roads that stay as they are, and that the network joins: each `[[x, y], ...]` or `{coordinates, class}`."""
    max_segments: Annotated[int, Field(ge=1, lt=2**31), _NUMBER] = 100_000
    """Growth ends when it has added so many edges, and `stopped` says so. Loops come on top."""
    loops: Loops = Field(default_factory=Loops)
    """`{enabled, detour, max_length}`: how loops are closed after growth."""
    lots: Lots | None = None
    """`{enabled, area}`: cuts the blocks into lots, of 600 m² by default. Without it there are none."""
    lonlat: _Degrees = Field(default_factory=lambda: [0.0, 0.0])
    """`[longitude, latitude]` of the origin, for `geojson`, `graphml` and `osm`."""
    show_loops: bool = False
    """Draws the added loops in red, in `svg` and `png`."""
    with_ground: bool = False
    """Adds the terrain and the water to a `glb`."""
    format: Literal["json", "geojson", "graphml", "osm", "svg", "png", "glb"] = "json"
    """Data, a map, or the roads' surfaces as a mesh."""

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if self.size and self.boundary:
            raise invalid("Give `size` or `boundary`, and not both.", "boundary")
        if abs(self.lonlat[0]) > 180 or abs(self.lonlat[1]) > 89:
            raise invalid("It is a longitude from -180 to 180, and then a latitude from -89 to 89.", "lonlat")
        return self


class RoadMetrics(TypedDict):
    """Before the loops were closed, and after."""

    grown: Metrics
    final: Metrics


Stopped = Literal["finished", "iterations", "max_segments"]


class RoadsAnswer(TownParts, GrammarAnswer):
    """`stopped` says why growth ended: no rule applied any more, or it reached `iterations:` or `max_segments`."""

    metrics: RoadMetrics
    stopped: Stopped
