"""The kernels that copy what was placed into a skeleton's flat arrays."""

from bocage.core.kernels import kernel
from bocage.geometry.space import load, set_row
from bocage.growth.tables import Table
from bocage.trees.skeleton import Leaves, Segments

_SHARPEST_TIP = 0.5


@kernel
def unpack_segments(rows: Table, out: Segments) -> None:
    """A segment narrows to its thickest child. One that has none goes on narrowing as its parent did."""
    for at in range(len(rows)):
        out.end_radius[at] = -1.0  # Until its own turn, that of its thickest child.
    for at in range(len(rows) - 1, -1, -1):
        segment, thickest_child = rows[at], out.end_radius[at]
        radius, taper = segment.radius, 1.0
        if segment.continues:
            out.end_radius[segment.parent] = max(out.end_radius[segment.parent], radius)
            if rows[segment.parent].radius > radius:
                taper = max(radius / rows[segment.parent].radius, _SHARPEST_TIP)
        set_row(out.start, at, load(segment.start))
        set_row(out.end, at, load(segment.end))
        out.start_radius[at], out.parent[at], out.colour[at] = radius, segment.parent, segment.colour
        out.end_radius[at] = radius * taper if thickest_child < 0 else min(radius, thickest_child)


@kernel
def unpack_leaves(rows: Table, out: Leaves) -> None:
    for at in range(len(rows)):
        leaf = rows[at]
        set_row(out.position, at, load(leaf.position))
        set_row(out.direction, at, load(leaf.direction))
        set_row(out.normal, at, load(leaf.normal))
        out.size[at], out.segment[at], out.colour[at] = leaf.size, leaf.segment, leaf.colour
