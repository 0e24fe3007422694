"""`POST /v1/worlds`"""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bocage.jobs.schemas.common import GrammarAnswer, GrammarRequest, SeededRequest, invalid, shaped_like
from bocage.jobs.schemas.geojson import Areas
from bocage.jobs.schemas.land import Land, Lonlat, require_broad, require_on_earth
from bocage.jobs.schemas.terrain import NUMBER, TerrainFields
from bocage.worlds.results import WorldParts

FORMATS = {
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "geojson": "application/geo+json",
    "glb": "model/gltf-binary",
    "heightmap": "image/png",
    "r16": "application/octet-stream",
    "cover": "image/png",
}
WIDEST, CHUNK_SIZES, COARSEST = 32_000, (64, 128, 256, 512, 1024, 2048), 3

_Side = Annotated[float, Field(ge=200, le=WIDEST), NUMBER]
_Index = Annotated[int, Field(ge=-10_000, le=10_000), NUMBER]


class WorldsRequest(GrammarRequest, SeededRequest):
    """A world's plan, or one chunk of it, from a world grammar. Metres, x east, y north, z up."""

    size: Annotated[list[_Side], Field(min_length=2, max_length=2), shaped_like("width", "height")] | None = None
    """`[width, height]`, from 200 m to 32 km. By default that of the `land` or `terrain`, or else 6,000 m square."""
    land: Land | None = None
    """As for `/v1/land`. It wins over the grammar's settings."""
    terrain: TerrainFields | None = None
    """The caller's own ground, as for `/v1/terrain`. With no size of its own, it is stretched over the map."""
    water: Areas = Field(default_factory=list)
    """Polygons, with `terrain`. Without any, the ground under 0 is sea."""
    reroll: dict[str, Annotated[int, Field(ge=0, lt=2**31), NUMBER]] = Field(default_factory=dict, max_length=10_000)
    """By the id of a settlement, a site, a building or a quest: a number, for each of which it is another."""
    chunk: Annotated[list[_Index], Field(min_length=2, max_length=2), shaped_like("i", "j")] | None = None
    """`[i, j]` covers x from `i * chunk_size`, and likewise y. Without it, the answer is of the whole world."""
    chunk_size: Annotated[int, NUMBER] = 256
    """Metres: a power of two from 64 to 2,048."""
    detail: Annotated[int, Field(ge=0, le=COARSEST), NUMBER] = 0
    """Heights are `2 * 2^detail` metres apart. From 1 on, trees are impostors; from 2 on, buildings are plain."""
    instancing: bool = False
    """Writes a `glb`'s plants with `EXT_mesh_gpu_instancing`, in place of a node each."""
    lonlat: Lonlat = Field(default_factory=lambda: [0.0, 0.0])
    """`[longitude, latitude]` of the origin, for `geojson`."""
    format: Literal["json", "png", "svg", "geojson", "glb", "heightmap", "r16", "cover"] = "json"
    """`png` and `svg` are maps. `glb` needs a `chunk`. `cover` is a PNG whose palette `X-Covers` names."""

    @model_validator(mode="after")
    def _is_one_place(self) -> Self:
        require_on_earth(self.lonlat)
        require_broad(self.size)
        if self.chunk_size not in CHUNK_SIZES:
            raise invalid("It must be 64, 128, 256, 512, 1024 or 2048.", "chunk_size")
        if self.land and self.terrain:
            raise invalid("Give `land` or `terrain`, and not both.", "terrain")
        if self.water and not self.terrain:
            raise invalid("It goes with `terrain`. Land that is generated has water of its own.", "water")
        if self.land and self.land.size and (self.size or self.land.size) != self.land.size:
            raise invalid("It differs from `size`. Give one of them.", "land.size")
        if self.land and self.land.size and max(self.land.size) > WIDEST:
            raise invalid(f"A world may be {WIDEST:,} m a side at most.", "land.size")
        if self.terrain and any(self.terrain.center):
            raise invalid("A world is centred on the origin. Leave it out.", "terrain.center")
        if self.format == "glb" and not self.chunk:
            raise invalid("A `glb` is of one chunk, such as `[0, 0]`. `bocage world --bake` writes them all.", "chunk")
        return self


class WorldsAnswer(WorldParts, GrammarAnswer):
    """The plan or, with `chunk`, that chunk."""
