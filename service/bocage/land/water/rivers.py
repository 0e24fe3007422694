"""Cuts courses into rivers, each of which ends in the sea, in a lake, in another river or at the map's edge."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from bocage.geometry.polygons import pieces_of
from bocage.geometry.polylines import distances_along, left_of, resampled
from bocage.geometry.vectors import Floats
from bocage.land.water.courses import WIDTH

_SHORTEST = 4
"""In spacings."""
_TOUCH = 0.01


class River(NamedTuple):
    id: str
    points: Floats
    """(n, 3), on its surface, from the source down."""
    widths: Floats
    into: str


def rivers_along(
    courses: list[Floats], waters: dict[str, shapely.Geometry], box: shapely.Geometry, spacing: float
) -> list[River]:
    """`waters` are the sea and the lakes, by id. The points have no heights yet."""
    dry = shapely.difference(box, shapely.union_all([*waters.values()]))
    ends = waters | {"edge": shapely.boundary(box)}
    rivers: list[River] = []
    lines: list[shapely.Geometry] = []
    for course in courses:
        for stretch in _stretches(course, dry, spacing):
            stretch, into = _joined(stretch, rivers, lines, spacing) or _at_a_shore(stretch, ends, spacing)
            if into and len(stretch) > _SHORTEST:
                rivers.append(River(f"river/{len(rivers)}", stretch[:, :2].round(3), stretch[:, WIDTH], into))
                lines.append(shapely.LineString(rivers[-1].points))
            if into == "sea":
                break
    return rivers


def banks_of(rivers: list[River]) -> shapely.Geometry:
    """All that they cover. Each reaches a little past its ends, to meet the water there."""
    outlines = []
    for river in rivers:
        line, half = river.points[:, :2].copy(), left_of(river.points) * river.widths[:, None] / 2
        line[[0, -1]] += half[[0, -1], ::-1] * [(-1, 1), (1, -1)]
        outlines.append(shapely.Polygon(np.concatenate([line + half, (line - half)[::-1]])))
    valid = shapely.make_valid(np.array(outlines, object), method="structure", keep_collapsed=False)
    return shapely.union_all(pieces_of(valid)[0], grid_size=0.001)


def _stretches(course: Floats, dry: shapely.Geometry, spacing: float) -> Iterator[Floats]:
    line, along = shapely.linestrings(course[:, :2]), distances_along(course)
    for piece in shapely.get_parts(shapely.intersection(line, dry)):
        if piece.length > _SHORTEST * spacing:
            points = resampled(shapely.get_coordinates(piece), spacing)
            widths = np.interp(shapely.line_locate_point(line, shapely.points(points)), along, course[:, WIDTH])
            yield np.column_stack([points, np.maximum.accumulate(widths)])


def _joined(
    stretch: Floats, rivers: list[River], lines: list[shapely.Geometry], spacing: float
) -> tuple[Floats, str] | None:
    """It ends where it first comes near an earlier river, on a point of that one."""
    point, other = shapely.STRtree(lines).query(shapely.points(stretch[:, :2]), "dwithin", spacing * 1.2)
    if not len(point):
        return None
    river, last = rivers[other[0]], stretch[point[0]]
    nearest = np.hypot(*(river.points - last[:2]).T).argmin()
    junction = river.points[min(nearest + 1, len(river.points) - 1)]
    return np.vstack([stretch[: point[0] + 1], [*junction, last[WIDTH]]]), river.id


def _at_a_shore(stretch: Floats, ends: dict[str, shapely.Geometry], spacing: float) -> tuple[Floats, str]:
    """A course that stops short of any water is led on to it, if it is near. If not, it is no river."""
    last = shapely.Point(stretch[-1, :2])
    gap, into = min((shapely.distance(last, end), name) for name, end in ends.items() if not shapely.is_empty(end))
    if gap > _TOUCH:
        shore = shapely.get_coordinates(shapely.shortest_line(last, ends[into]))[1]
        stretch = resampled(np.vstack([stretch, [*shore, stretch[-1, WIDTH]]]), spacing)
    return stretch, into if gap < _SHORTEST * spacing else ""
