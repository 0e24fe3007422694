"""`POST /v1/trees`"""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import (
    GrammarAnswer,
    GrammarRequest,
    Real,
    Schema,
    SeededRequest,
    Whole,
    invalid,
    shaped_like,
)

FORMATS = {
    "json": "application/json",
    "glb": "model/gltf-binary",
    "obj": "model/obj",
    "svg": "image/svg+xml",
    "png": "image/png",
    "string": "text/plain; charset=utf-8",
}
MOST_LODS = 6

_FARTHEST = 1e9
_NUMBER = get_args(Real)[1]
"""Refuses `true`. Bounds must come before it, or they are left out of the published schema."""

Iterations = Annotated[int, Field(ge=0, lt=2**63), _NUMBER]
Metres = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST), _NUMBER]
Point = Annotated[list[Metres], Field(min_length=3, max_length=3), shaped_like("x", "y", "z")]
GroundPoint = Annotated[list[Metres], Field(min_length=2, max_length=2), shaped_like("x", "z")]


class Box(Schema):
    """A box whose sides follow the axes."""

    min: Point
    max: Point

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        for axis, low, high in zip("xyz", self.min, self.max, strict=True):
            if low >= high:
                raise invalid(f"It must be above `min` on every axis, and is not on {axis}.", "max")
        return self


class Sphere(Schema):
    """A ball."""

    center: Point
    radius: Annotated[float, Field(gt=0, le=_FARTHEST), _NUMBER]


class Prism(Schema):
    """An outline on the ground, raised between two heights."""

    outline: list[GroundPoint] = Field(min_length=3)
    """Corners as `[x, z]`, in either direction. It may not cross itself."""
    bottom: Metres
    top: Metres

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.bottom >= self.top:
            raise invalid("It must be above `bottom`.", "top")
        return self


class Volume(Schema):
    """Exactly one of a box, a sphere and a prism."""

    box: Box | None = None
    sphere: Sphere | None = None
    prism: Prism | None = None

    @model_validator(mode="after")
    def _is_one_shape(self) -> Self:
        if (self.box is None) + (self.sphere is None) + (self.prism is None) != 2:
            raise invalid("Give exactly one of `box`, `sphere` and `prism`.")
        return self


class TreesRequest(GrammarRequest, SeededRequest):
    """A tree or any other plant, from a growth grammar. Metres, right-handed, with +Y up."""

    iterations: Iterations | None = None
    """How many generations, in place of the grammar's own."""
    at: Point = Field(default_factory=lambda: [0.0, 0.0, 0.0])
    """Where the root stands among the volumes; the origin by default. The answer is always about the root."""
    obstacles: list[Volume] = Field(default_factory=list)
    """Volumes to keep out of."""
    inside: list[Volume] = Field(default_factory=list)
    """Volumes to stay within. A branch may pass from one into another."""
    lods: Whole = Field(default=1, ge=1, le=MOST_LODS)
    """Levels of detail in a `glb`."""
    max_triangles: Annotated[int, Field(ge=1, lt=2**63), _NUMBER] | None = None
    """A budget for the finest level of detail."""
    impostor: Annotated[int, Field(ge=16, le=1024), _NUMBER] | None = None
    """Makes a `glb` of 12 triangles with the tree's picture on them, so many pixels high, for far away."""
    format: Literal["json", "glb", "obj", "svg", "png", "string"] = "json"
    """The skeleton, a mesh, a picture, or a plain grammar's derived string."""

    @model_validator(mode="after")
    def _shows_one_tree(self) -> Self:
        if self.impostor and (self.format != "glb" or self.lods > 1 or self.max_triangles):
            raise invalid("It is for `format: glb`, with no `lods` and no `max_triangles`.", "impostor")
        if self.lods > 1 and self.format == "obj":
            raise invalid(
                "An OBJ would show every level at once. Ask for `glb`, or for each by `max_triangles`.", "lods"
            )
        return self


class TreeSegment(TypedDict):
    """`parent` is the index of an earlier segment, or -1. `colour` counts the `'` that the turtle had passed."""

    start: list[float]
    end: list[float]
    start_radius: float
    end_radius: float
    parent: int
    colour: int


class TreeLeaf(TypedDict):
    """It reaches `size` along `direction` from its stalk at `position`. `segment` is the one it grows from, or -1."""

    position: list[float]
    direction: list[float]
    normal: list[float]
    size: float
    segment: int
    colour: int


class TreePolygon(TypedDict):
    """What the turtle outlined between `{` and `}`. The first corner is not repeated."""

    corners: list[list[float]]
    segment: int
    colour: int


class TreeBounds(TypedDict):
    """The box around the segments' axes, the leaves from stalk to tip, and the polygons."""

    min: list[float]
    max: list[float]


class TreeStats(TypedDict):
    """`iterations` is the last generation in which a rule applied. `blocked` counts the failures due to volumes."""

    modules: int
    iterations: int
    failed: int
    blocked: int


class TreesAnswer(GrammarAnswer):
    """`footprint` is the crown's convex outline on the ground, as `[x, z]` corners."""

    segments: list[TreeSegment]
    leaves: list[TreeLeaf]
    polygons: list[TreePolygon]
    bounds: TreeBounds
    footprint: list[list[float]]
    stats: TreeStats
