"""`POST /v1/roads`"""

from typing import Annotated, Literal, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import GrammarAnswer, GrammarRequest, Real, Schema, SeededRequest, invalid, shaped_like
from bocage.jobs.schemas.geojson import Area, Areas, Roads
from bocage.jobs.schemas.terrain import NUMBER, Raster, RasterFields, TerrainFields
from bocage.roads.results import Metrics, Stopped, TownParts

FORMATS = {
    "json": "application/json",
    "geojson": "application/geo+json",
    "graphml": "application/graphml+xml",
    "osm": "application/vnd.openstreetmap.data+xml",
    "svg": "image/svg+xml",
    "png": "image/png",
    "glb": "model/gltf-binary",
}

_FARTHEST = 1e7

Metres = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST), NUMBER]
Extent = Annotated[float, Field(ge=1, le=_FARTHEST), NUMBER]
_Degrees = Annotated[list[Real], Field(min_length=2, max_length=2), shaped_like("longitude", "latitude")]


class Start(Schema):
    """Where the turtle starts. With no `x` and `y`, it is the buildable point nearest the middle."""

    x: Metres | None = None
    y: Metres | None = None
    heading: Annotated[float, Field(ge=-360, le=360), NUMBER] | None = None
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
    weight: Annotated[float, Field(gt=0, le=1e12), NUMBER] = 1
    """The density at the centre. If the densest place is over 1, all are scaled down."""


class Density(RasterFields):
    """Where people live: exactly one of `centers` and `image`."""

    centers: Annotated[list[Center], Field(min_length=1, max_length=1000)] | None = None
    image: Raster | None = Field(default=None, repr=False)
    """A file as for a heightmap, stretched over the box around the map. Black is 0, and white or the most is 1."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.centers is None) == (self.image is None):
            raise invalid("Give exactly one of `centers` and `image`.")
        if self.centers and (self.encoding or self.columns):
            raise invalid("It is for an `image`, and there is none.", "encoding" if self.encoding else "columns")
        return self


class Loops(Schema):
    """Links two places, up to `max_length` apart, whose way by road is over `detour` times their distance."""

    enabled: bool | None = None
    """By default true, unless the grammar has `loops: 0` and no `detour` is given."""
    detour: Annotated[float, Field(ge=1, le=1000), NUMBER] | None = None
    """By default the grammar's `loops:`, or 3."""
    max_length: Annotated[float, Field(gt=0, le=10_000), NUMBER] = 150


class Lots(Schema):
    """Cuts the blocks into lots."""

    enabled: bool = True
    area: Annotated[float, Field(ge=10, le=1e8), NUMBER] = 600
    """Square metres that a lot should have."""


class RoadsRequest(GrammarRequest, SeededRequest):
    """A road network, from a growth grammar. Metres, x east, y north, z up."""

    size: Annotated[list[Extent], Field(min_length=2, max_length=2), shaped_like("width", "height")] | None = None
    """`[width, height]` of a map that is centred on the origin; 3,000 by 3,000 by default."""
    boundary: Area | None = None
    """A polygon, in place of `size`. It may have holes."""
    start: Start = Field(default_factory=Start)
    """`{x, y, heading}`; by default the buildable point nearest the middle, heading north."""
    water: Areas = Field(default_factory=list)
    """Polygons that only a bridge may cross."""
    no_build: Areas = Field(default_factory=list)
    """Polygons that no road may enter."""
    density: Density | None = None
    """Where people live: `{centers: [{x, y, radius, weight}]}` or `{image}`. Without it, the density is 1."""
    terrain: TerrainFields | None = None
    """The ground, as for `/v1/terrain`. With no size of its own, it is stretched to cover the map."""
    existing: Roads = Field(default_factory=list)
    """Roads that stay, and that the network joins: GeoJSON lines, or each `[[x, y], ...]` or `{coordinates, class}`."""
    max_segments: Annotated[int, Field(ge=1, lt=2**31), NUMBER] = 100_000
    """Growth ends when it has added so many edges, and `stopped` says so. Loops come on top."""
    loops: Loops = Field(default_factory=Loops)
    """`{enabled, detour, max_length}`: how loops are closed after growth."""
    lots: Lots | None = None
    """`{enabled, area}`: cuts the blocks into lots, of 600 m² by default. Without it there are none."""
    lonlat: _Degrees = Field(default_factory=lambda: [0.0, 0.0])
    """`[longitude, latitude]` of the origin, for `units: degrees`, and for `geojson`, `graphml` and `osm`."""
    units: Literal["metres", "degrees"] = "metres"
    """Of every position in the request. With `degrees`, x is a longitude and y a latitude; lengths stay in metres."""
    show_loops: bool = False
    """Draws the added loops in red, in `svg` and `png`."""
    with_ground: bool = False
    """Adds the terrain and the water to a `glb`."""
    typed: bool = False
    """Gives a `graphml` numbers and booleans, for networkx, igraph or Gephi. OSMnx loads only strings."""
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


class RoadsAnswer(TownParts, GrammarAnswer):
    """`stopped` says why growth ended: no rule applied any more, or it reached `iterations:` or `max_segments`."""

    metrics: RoadMetrics
    stopped: Stopped
    lonlat: NotRequired[list[float]]
