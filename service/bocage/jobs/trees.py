"""`trees`: from the request to a `TreeSpec`, and from the tree to each format."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any, cast

import shapely

from bocage.core.errors import InvalidField, LimitExceeded
from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.geometry.polygons import self_crossing
from bocage.growth.driver import growth_program
from bocage.growth.spelling import spell
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare
from bocage.jobs.schemas.trees import TreesAnswer, TreesRequest, TreeStats, Volume
from bocage.language.library import Library
from bocage.trees.generate import Tree, TreeSpec, generate
from bocage.trees.grow.vocabulary import TREES
from bocage.trees.grow.volumes import PrismVolume, SphereVolume
from bocage.trees.output.description import as_json, as_objects
from bocage.trees.output.picture import picture_of

_BYTES_A_SEGMENT = {"json": 200, "glb": 600, "obj": 1500, "svg": 150, "png": 1}
"""Generous guesses, which bear only on the advice in a refusal."""
_FEWEST_BYTES_OF_JSON = 100


def grow_tree(request: TreesRequest, *, library: Library | None = None, limits: Limits | None = None) -> TreesAnswer:
    """The answer that `POST /v1/trees` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = prepare(request, library, limits)
    tree = generate(_spec(prepared, "json"), prepared.context())
    size = _FEWEST_BYTES_OF_JSON * (len(tree.skeleton.segments.start) + len(tree.skeleton.leaves.size))
    with _advice(tree, prepared.limits, "json"):
        prepared.limits.require("max_output_bytes", size, "The answer's least size")
    return cast(TreesAnswer, as_objects(tree.skeleton) | _summary(prepared, tree))


def export_tree(request: TreesRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/trees` gives, in the request's `format`. Give a `seed` to get the same tree again."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[TreesRequest]) -> Encoded:
    format = prepared.request.format
    tree = generate(_spec(prepared, format), prepared.context())
    with _advice(tree, prepared.limits, format):
        body = _encoded(prepared, tree)
        prepared.limits.require("max_output_bytes", len(body), "The size of the file, in bytes,")
    return Encoded.of(body, tree.warnings, has_them=format == "json")


def warm_up() -> None:
    ball = Volume.model_validate({"sphere": {"center": [9, 0, 0], "radius": 1}})
    export_tree(TreesRequest(grammar="axiom: BA\nB < A -> F(1)", format="string"))
    export_tree(TreesRequest(grammar="axiom: F", format="string"))
    export_tree(TreesRequest(grammar="axiom: F"))
    export_tree(TreesRequest(grammar="axiom: trunk leaf", obstacles=[ball], format="glb", impostor=16))


def _spec(prepared: PreparedRequest[TreesRequest], format: str) -> TreeSpec:
    request = prepared.request
    if format == "string" and growth_program(prepared.grammar, TREES).functional:
        message = "Only a plain grammar has a string. This one has a placing call, so it is functional."
        raise InvalidField.named("format", message)
    count = sum(len(one.prism.outline) if one.prism else 1 for one in (*request.obstacles, *request.inside))
    prepared.limits.require("max_volumes", count, "The number of boxes, spheres and prisms' corners")
    return TreeSpec(
        prepared.grammar,
        request.params,
        request.iterations,
        [_shape(volume, f"obstacles.{number}") for number, volume in enumerate(request.obstacles)],
        [_shape(volume, f"inside.{number}") for number, volume in enumerate(request.inside)],
        request.at,
        drawn=format != "string",
        keeps_pen_widths=format == "json",
        most_segments=_most_segments(prepared.limits, format),
    )


def _shape(volume: Volume, field: str) -> SphereVolume | PrismVolume:
    if volume.sphere:
        return SphereVolume(volume.sphere.center, volume.sphere.radius)
    if volume.box:
        (west, bottom, north), (east, top, south) = volume.box.min, volume.box.max
        return PrismVolume([(west, north), (east, north), (east, south), (west, south)], bottom, top)
    assert volume.prism
    corners = volume.prism.outline
    if not shapely.is_valid(outline := shapely.Polygon([*corners, corners[0]])):
        x, z = self_crossing(outline) or corners[0]
        message = f"It must enclose an area, and not cross or touch itself. The fault is near [{x:.9g}, {z:.9g}]."
        raise InvalidField.named(f"{field}.prism.outline", message)
    return PrismVolume(corners, volume.prism.bottom, volume.prism.top)


def _most_segments(limits: Limits, format: str) -> int:
    if format == "string":
        return limits.max_modules
    return min(limits.max_segments, limits.max_output_bytes // _BYTES_A_SEGMENT[format])


@contextmanager
def _advice(tree: Tree, limits: Limits, format: str) -> Iterator[None]:
    try:
        yield
    except LimitExceeded as refusal:
        raise tree.growth.with_advice(refusal, _most_segments(limits, format), last_fits=False) from None


def _encoded(prepared: PreparedRequest[TreesRequest], tree: Tree) -> bytes:
    request, limits = prepared.request, prepared.limits
    if request.impostor:
        return encode_glb(tree.impostor(limits, request.impostor))
    if request.format in ("glb", "obj"):
        is_glb = request.format == "glb"
        scene = tree.scene(limits, lods=request.lods, max_triangles=request.max_triangles, textured=is_glb)
        return encode_glb(scene) if is_glb else encode_obj(scene)
    if request.format in ("svg", "png"):
        return (encode_svg if request.format == "svg" else encode_png)(picture_of(tree.plant(), "tree"))
    if tree.growth.string and request.format == "string":
        return spell(tree.program, tree.growth.string, limits)
    body = BytesIO()  # Unlike a join, it never holds the answer twice.
    for piece in as_json(tree.skeleton, _summary(prepared, tree)):
        body.write(piece)
        limits.require("max_output_bytes", body.tell(), "The answer's size so far")
    return body.getvalue()


def _summary(prepared: PreparedRequest[TreesRequest], tree: Tree) -> dict[str, Any]:
    growth = tree.growth
    stats = TreeStats(
        modules=growth.sizes[-1].modules, iterations=len(growth.sizes) - 1, failed=growth.failed, blocked=growth.blocked
    )
    return {"stats": stats} | prepared.provenance(tree.warnings)
