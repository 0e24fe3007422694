"""`POST /v1/roads`"""

from collections.abc import Mapping
from typing import Annotated, Literal, NotRequired, Self

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import (
    GrammarAnswer,
    GrammarRequest,
    GrammarText,
    Scalar,
    Schema,
    SeededRequest,
    invalid,
    shaped_like,
)
from bocage.jobs.schemas.geojson import Area, Areas, Roads
from bocage.jobs.schemas.land import Land, Lonlat, require_on_earth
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
_Place = Annotated[list[Metres], Field(min_length=2, max_length=2), shaped_like("x", "y")]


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
    """Square metres that a lot should have. With `buildings`, central ones have less, and outer ones more."""
    roadside: bool | None = None
    """Adds lots beside the roads that enclose no block. By default false, and true with `buildings`."""


class Buildings(Schema):
    """Puts buildings on the lots, as a grammar's `building` rule chooses."""

    enabled: bool = True
    grammar: GrammarText = None
    """A grammar with a `building` rule."""
    library: str | None = None
    """The name of a library grammar, in place of `grammar`; `buildings` by default."""
    params: dict[str, Scalar] = Field(default_factory=dict)
    """Values for that grammar's `let` parameters."""
    plain: bool = False
    """In a `glb`, they are boxes with roofs: a fifth of the triangles, and no textures."""

    @model_validator(mode="after")
    def _one_grammar_at_most(self) -> Self:
        if self.grammar is not None and self.library is not None:
            raise invalid("Give `grammar` or `library`, and not both.", "library")
        return self


class RoadsRequest(GrammarRequest, SeededRequest):
    """A road network, from a growth grammar. Metres, x east, y north, z up."""

    size: Annotated[list[Extent], Field(min_length=2, max_length=2), shaped_like("width", "height")] | None = None
    """`[width, height]` of a map that is centred on the origin; by default the `land`'s, or 3,000 by 3,000."""
    boundary: Area | None = None
    """A polygon, in place of `size`. It may have holes."""
    start: Start = Field(default_factory=Start)
    """`{x, y, heading}`; by default the buildable point nearest the middle (a gentle one, on `land`)."""
    water: Areas = Field(default_factory=list)
    """Polygons that only a bridge may cross."""
    no_build: Areas = Field(default_factory=list)
    """Polygons that no road may enter."""
    density: Density | None = None
    """Where people live: `{centers: [{x, y, radius, weight}]}` or `{image}`. Without it, the density is 1."""
    terrain: TerrainFields | None = None
    """The ground, as for `/v1/terrain`. With no size of its own, it is stretched to cover the map."""
    land: Land | None = None
    """Land to stand on, as [`/v1/land`](land.md) makes it, in place of `terrain` and `water`. It has the map's size."""
    connect: Annotated[list[_Place], Field(min_length=2, max_length=200)] | None = None
    """`[x, y]` places to join by [country roads](land.md). A grammar is then optional, and starts at the first."""
    existing: Roads = Field(default_factory=list)
    """Roads that stay, and that the network joins: GeoJSON lines, or each `[[x, y], ...]` or `{coordinates, class}`."""
    max_segments: Annotated[int, Field(ge=1, lt=2**31), NUMBER] = 100_000
    """Growth ends when it has added so many edges, and `stopped` says so. Loops come on top."""
    loops: Loops = Field(default_factory=Loops)
    """`{enabled, detour, max_length}`: how loops are closed after growth."""
    lots: Lots | None = None
    """`{enabled, area, roadside}`: cuts the blocks into [lots](towns.md#lots), of 600 m² by default."""
    buildings: Buildings | None = None
    """`{enabled, grammar, library, params, plain}`: adds [buildings](towns.md#buildings), and implies `lots`."""
    lonlat: Lonlat = Field(default_factory=lambda: [0.0, 0.0])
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
    """Data, a map, or the roads and buildings as meshes."""

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        if self.size and self.boundary:
            raise invalid("Give `size` or `boundary`, and not both.", "boundary")
        if self.land and (self.terrain or self.water):
            raise invalid(
                "`land` has its own ground and water, so give one or the other.", "terrain" if self.terrain else "water"
            )
        if (
            self.buildings
            and self.buildings.enabled
            and self.lots
            and not (self.lots.enabled and self.lots.roadside is not False)
        ):
            raise invalid("`buildings` need these lots.", "lots.roadside" if self.lots.enabled else "lots.enabled")
        require_on_earth(self.lonlat)
        return self

    def other_grammars(self) -> Mapping[str, GrammarRequest]:
        others = {"names": GrammarRequest(library="street_names")}
        if (own := self.buildings) and own.enabled:
            library = own.library if own.grammar is not None or own.library is not None else "buildings"
            others["buildings"] = GrammarRequest(grammar=own.grammar, library=library)
        return others


class RoadMetrics(TypedDict):
    """Before the loops were closed, and after."""

    grown: Metrics
    final: Metrics


class RoadsAnswer(TownParts, GrammarAnswer):
    """`stopped` says why growth ended: no rule applied any more, or it reached `iterations:` or `max_segments`."""

    metrics: RoadMetrics
    stopped: Stopped
    lonlat: NotRequired[list[float]]
