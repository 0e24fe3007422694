"""Trees and other plants, from a growth grammar."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import orjson
import shapely

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.errors import InvalidField, LimitExceeded
from bocage.core.limits import Limits
from bocage.core.version import ENGINE
from bocage.growth.engine import Growth, grow
from bocage.growth.machine import Runner
from bocage.growth.program import Program
from bocage.growth.spelling import spell
from bocage.jobs.growth_programs import growth_program, with_causes
from bocage.jobs.library import Library
from bocage.jobs.orders import Encoded, Order, prepare, warning_headers
from bocage.jobs.schemas.trees import TreesAnswer, TreesRequest, TreeStats, Volume
from bocage.trees import export
from bocage.trees.clearance import Clearance
from bocage.trees.description import describe
from bocage.trees.plant import without_pen_widths
from bocage.trees.skeleton import Skeleton
from bocage.trees.space import Space
from bocage.trees.vocabulary import TREES
from bocage.trees.volumes import Prism, Sphere, Volumes, lay_out

_BYTES_A_SEGMENT = {"json": 200, "glb": 600, "obj": 1500, "svg": 150, "png": 1}
"""Generous guesses, which bear only on the advice in a refusal."""
_WIDTHS_SCALED = diagnostic(
    "warning",
    "widths-scaled",
    "This is a book's notation, and its widths are too large for metres, so they are taken for points and scaled down.",
    TOP,
    "A width is a diameter in metres, as a length is. Make the widths smaller, or the steps longer.",
)


class Grown(NamedTuple):
    program: Program
    growth: Growth
    skeleton: Skeleton
    warnings: list[Diagnostic]
    clearance: Clearance


def grow_tree(request: TreesRequest, *, library: Library | None = None, limits: Limits | None = None) -> TreesAnswer:
    """The answer that `POST /v1/trees` gives as JSON. Raises a `BocageError` where that would give an error."""
    answer: TreesAnswer = orjson.loads(
        export_tree(request.model_copy(update={"format": "json"}), library=library, limits=limits)
    )
    return answer


def export_tree(request: TreesRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The body that `POST /v1/trees` gives, in the request's `format`. Give a `seed` to get the same tree again."""
    return respond(prepare(request, library, limits)).body


def respond(order: Order[TreesRequest]) -> Encoded:
    return encode(order, grown(order))


def warm_up() -> None:
    export_tree(TreesRequest(grammar="axiom: BA\nB < A -> F(1)", format="string"))
    export_tree(TreesRequest(grammar="axiom: F", format="string"))
    grow_tree(TreesRequest(grammar="axiom: F"))
    grow_tree(TreesRequest(grammar="axiom: trunk"))
    ball = Volume.model_validate({"sphere": {"center": [9, 0, 0], "radius": 1}})
    export_tree(TreesRequest(grammar="axiom: trunk leaf", obstacles=[ball], format="glb"))


def grown(order: Order[TreesRequest]) -> Grown:
    request, program = order.request, growth_program(order.grammar, TREES)
    if request.format == "string" and program.functional:
        message = "Only a plain grammar has a string. This one has a placing call, so it is functional."
        raise InvalidField.named("format", message)
    bound = program.bind(request.params)
    volumes = _volumes(order)
    space, growth = Space(*volumes, order.limits), Growth()
    iterations = bound.iterations if request.iterations is None else request.iterations
    runner = Runner(program, bound, space, order.randomness, order.limits)
    try:
        grow(runner, iterations, growth, most_segments=_most_segments(order), drawn=request.format != "string")
    except LimitExceeded as refusal:
        if iterations is None and growth.sizes:
            raise with_causes(refusal, program) from None
        raise
    skeleton, clearance = space.skeleton(), Clearance(*volumes, order.limits)
    if clearance:
        skeleton = clearance.skeleton(skeleton, program.own_settings)
    tree = Grown(program, growth, skeleton, [*map(Diagnostic.copy, program.warnings)], clearance)
    tree.warnings.extend(_surprises(tree, request.format))
    if program.from_a_book and request.format not in ("json", "string") and (scaled := without_pen_widths(skeleton)):
        return tree._replace(skeleton=scaled, warnings=[*tree.warnings, _WIDTHS_SCALED])
    return tree


def encode(order: Order[TreesRequest], tree: Grown) -> Encoded:
    request, limits = order.request, order.limits
    try:
        if request.format == "json":
            return Encoded(_json(order, tree))
        if request.format == "string":
            assert tree.growth.string
            body = spell(tree.program, tree.growth.string, limits)
        else:
            body = export.export(
                tree.skeleton,
                tree.program.own_settings,
                request.format,
                name="tree",
                lods=request.lods,
                max_triangles=request.max_triangles,
                limits=limits,
                clearance=tree.clearance,
            )
        limits.require("max_output_bytes", len(body), "The answer's size")
    except LimitExceeded as refusal:
        raise tree.growth.with_advice(refusal, _most_segments(order), last_fits=False) from None
    return Encoded(body, warning_headers(tree.warnings))


def _json(order: Order[TreesRequest], tree: Grown) -> bytes:
    growth = tree.growth
    stats = TreeStats(
        modules=growth.sizes[-1].modules, iterations=len(growth.sizes) - 1, failed=growth.failed, blocked=growth.blocked
    )
    more = {"stats": stats, "seed": order.seed, "engine": ENGINE, "grammar_sha256": order.grammar.sha256}
    body = BytesIO()  # Unlike a join, it never holds the answer twice.
    for piece in describe(tree.skeleton, more | {"warnings": tree.warnings}):
        body.write(piece)
        order.limits.require("max_output_bytes", body.tell(), "The answer's size so far")
    return body.getvalue()


def _most_segments(order: Order[TreesRequest]) -> int:
    limits, format = order.limits, order.request.format
    if format == "string":
        return limits.max_modules
    return min(limits.max_segments, limits.max_output_bytes // _BYTES_A_SEGMENT[format])


def _surprises(tree: Grown, format: str) -> Iterator[Diagnostic]:
    """Why an answer may not look as its grammar reads."""
    segments, leaves, polygons = tree.skeleton
    empty = not (len(segments.start) or len(leaves.position) or len(polygons.corners))
    if tree.growth.blocked and not len(segments.start):
        hint = "Move the root with `at`, clear of `obstacles` and within `inside`, with room for its first rewrite."
        yield diagnostic("warning", "no-room", "The volumes leave no room for the first segment.", TOP, hint)
    elif empty and format != "string" and all(one["code"] != "draws-nothing" for one in tree.warnings):
        hint = "Give it more `iterations`, or see that a guard holds for the axiom's arguments."
        yield diagnostic("warning", "nothing-grown", "Growth ended with nothing drawn.", TOP, hint)


def _volumes(order: Order[TreesRequest]) -> tuple[Volumes, Volumes]:
    request = order.request
    count = sum(len(one.prism.outline) if one.prism else 1 for one in (*request.obstacles, *request.inside))
    order.limits.require("max_volumes", count, "The number of boxes, spheres and prisms' corners")
    obstacles, inside = (
        lay_out([_shape(volume, field, number) for number, volume in enumerate(getattr(request, field))], request.at)
        for field in ("obstacles", "inside")
    )
    return obstacles, inside


def _shape(volume: Volume, field: str, number: int) -> Sphere | Prism:
    if volume.sphere:
        return Sphere(volume.sphere.center, volume.sphere.radius)
    if volume.box:
        (west, bottom, north), (east, top, south) = volume.box.min, volume.box.max
        return Prism([(west, north), (east, north), (east, south), (west, south)], bottom, top)
    assert volume.prism
    corners = volume.prism.outline
    reason = str(shapely.is_valid_reason(shapely.polygons([*corners, corners[0]])))
    if reason != "Valid Geometry":
        near = reason.partition("[")[2].replace(" ", ", ")
        message = f"It must enclose an area, and not cross or touch itself. The fault is near [{near}."
        raise InvalidField.named(f"{field}.{number}.prism.outline", message)
    return Prism(corners, volume.prism.bottom, volume.prism.top)
