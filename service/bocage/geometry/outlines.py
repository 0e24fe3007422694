"""What shapely does not tell of a polygon."""

import numpy as np
import shapely


def self_crossing(polygon: shapely.Geometry) -> tuple[float, float] | None:
    """A place where its rings cross or touch, if there is one."""
    rings = [ring for ring in shapely.get_rings(polygon) if ring.length]
    pieces = shapely.get_parts(shapely.node(shapely.MultiLineString(rings)))
    ends = shapely.get_coordinates(np.concatenate([shapely.get_point(pieces, end) for end in (0, -1)]))
    places, counts = np.unique(ends, axis=0, return_counts=True)
    return tuple(places[counts.argmax()].tolist()) if counts.max(initial=0) > 2 else None
