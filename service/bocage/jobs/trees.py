"""`trees`: from the request to a `TreeSpec`, and from the tree to each format."""

from io import BytesIO
from typing import Any, cast

import shapely

from bocage.core.errors import InvalidField, LimitExceeded
from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.geometry.outlines import self_crossing
from bocage.growth.driver import growth_program
from bocage.growth.spelling import spell
from bocage.jobs.library import Library
from bocage.jobs.orders import Encoded, Order, prepare
from bocage.jobs.schemas.trees import TreesAnswer, TreesRequest, TreeStats, Volume
from bocage.trees.description import as_json, as_objects
from bocage.trees.generate import Tree, TreeSpec, generate
from bocage.trees.picture import picture_of
from bocage.trees.vocabulary import TREES
from bocage.trees.volumes import Prism, Sphere

_BYTES_A_SEGMENT = {"json": 200, "glb": 600, "obj": 1500, "svg": 150, "png": 1}
"""Generous guesses, which bear only on the advice in a refusal."""
_FEWEST_BYTES_OF_JSON = 100


def grow_tree(request: TreesRequest, *, library: Library | None = None, limits: Limits | None = None) -> TreesAnswer:
    """The answer that `POST /v1/trees` gives as JSON. Raises a `BocageError` where that would give an error."""
    order = prepare(request, library, limits)
    tree = generate(_spec(order, "json"), order.context())
    size = _FEWEST_BYTES_OF_JSON * (len(tree.skeleton.segments.start) + len(tree.skeleton.leaves.size))
    order.limits.require("max_output_bytes", size, "The answer's least size")
    return cast(TreesAnswer, as_objects(tree.skeleton) | _summary(order, tree))


def export_tree(request: TreesRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/trees` gives, in the request's `format`. Give a `seed` to get the same tree again."""
    return respond(prepare(request, library, limits)).body


def respond(order: Order[TreesRequest]) -> Encoded:
    format = order.request.format
    tree = generate(_spec(order, format), order.context())
    try:
        body = _encoded(order, tree)
        order.limits.require("max_output_bytes", len(body), "The size of the file, in bytes,")
    except LimitExceeded as refusal:
        raise tree.growth.with_advice(refusal, _most_segments(order.limits, format), last_fits=False) from None
    return Encoded.of(body, tree.warnings, has_them=format == "json")


def warm_up() -> None:
    ball = Volume.model_validate({"sphere": {"center": [9, 0, 0], "radius": 1}})
    export_tree(TreesRequest(grammar="axiom: BA\nB < A -> F(1)", format="string"))
    export_tree(TreesRequest(grammar="axiom: F", format="string"))
    export_tree(TreesRequest(grammar="axiom: F"))
    export_tree(TreesRequest(grammar="axiom: trunk leaf", obstacles=[ball], format="glb"))


def _spec(order: Order[TreesRequest], format: str) -> TreeSpec:
    request = order.request
    if format == "string" and growth_program(order.grammar, TREES).functional:
        message = "Only a plain grammar has a string. This one has a placing call, so it is functional."
        raise InvalidField.named("format", message)
    count = sum(len(one.prism.outline) if one.prism else 1 for one in (*request.obstacles, *request.inside))
    order.limits.require("max_volumes", count, "The number of boxes, spheres and prisms' corners")
    return TreeSpec(
        order.grammar,
        request.params,
        request.iterations,
        [_shape(volume, f"obstacles.{number}") for number, volume in enumerate(request.obstacles)],
        [_shape(volume, f"inside.{number}") for number, volume in enumerate(request.inside)],
        request.at,
        drawn=format != "string",
        keeps_pen_widths=format == "json",
        most_segments=_most_segments(order.limits, format),
    )


def _shape(volume: Volume, field: str) -> Sphere | Prism:
    if volume.sphere:
        return Sphere(volume.sphere.center, volume.sphere.radius)
    if volume.box:
        (west, bottom, north), (east, top, south) = volume.box.min, volume.box.max
        return Prism([(west, north), (east, north), (east, south), (west, south)], bottom, top)
    assert volume.prism
    corners = volume.prism.outline
    if not shapely.is_valid(outline := shapely.Polygon([*corners, corners[0]])):
        x, z = self_crossing(outline) or corners[0]
        message = f"It must enclose an area, and not cross or touch itself. The fault is near [{x:.9g}, {z:.9g}]."
        raise InvalidField.named(f"{field}.prism.outline", message)
    return Prism(corners, volume.prism.bottom, volume.prism.top)


def _most_segments(limits: Limits, format: str) -> int:
    if format == "string":
        return limits.max_modules
    return min(limits.max_segments, limits.max_output_bytes // _BYTES_A_SEGMENT[format])


def _encoded(order: Order[TreesRequest], tree: Tree) -> bytes:
    request, limits = order.request, order.limits
    if request.format in ("glb", "obj"):
        is_glb = request.format == "glb"
        scene = tree.scene(limits, lods=request.lods, max_triangles=request.max_triangles, textured=is_glb)
        return encode_glb(scene) if is_glb else encode_obj(scene)
    if request.format in ("svg", "png"):
        return (encode_svg if request.format == "svg" else encode_png)(picture_of(tree.plant(), "tree"))
    if tree.growth.string and request.format == "string":
        return spell(tree.program, tree.growth.string, limits)
    body = BytesIO()  # Unlike a join, it never holds the answer twice.
    for piece in as_json(tree.skeleton, _summary(order, tree)):
        body.write(piece)
        limits.require("max_output_bytes", body.tell(), "The answer's size so far")
    return body.getvalue()


def _summary(order: Order[TreesRequest], tree: Tree) -> dict[str, Any]:
    growth = tree.growth
    stats = TreeStats(
        modules=growth.sizes[-1].modules, iterations=len(growth.sizes) - 1, failed=growth.failed, blocked=growth.blocked
    )
    return {"stats": stats} | order.provenance(tree.warnings)
