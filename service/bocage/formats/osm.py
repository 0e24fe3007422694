"""Writes OpenStreetMap XML, version 0.6. The elevations are those of the first nodes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from bocage.geometry.vectors import Floats

_MOST_NODES_A_WAY = 2000
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


class Way(NamedTuple):
    nodes: Sequence[int]
    """Indices. A node's id in the file is one more, since ids start from 1."""
    tags: Mapping[str, str]


def encode_osm(lonlats: Floats, elevations: Floats | None, ways: Iterable[Way]) -> bytes:
    return b"".join(map(str.encode, _lines(lonlats, elevations, ways)))


def _lines(lonlats: Floats, elevations: Floats | None, ways: Iterable[Way]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6" generator="Bocage" upload="never">\n'
    if len(lonlats) and np.ptp(lonlats[:, 0]) < 180:  # Bounds cannot lie across the antimeridian.
        (west, south), (east, north) = lonlats.min(axis=0), lonlats.max(axis=0)
        yield f'<bounds minlat="{south:.9f}" minlon="{west:.9f}" maxlat="{north:.9f}" maxlon="{east:.9f}"/>\n'
    for index, (longitude, latitude) in enumerate(lonlats.tolist()):
        tags = "" if elevations is None or index >= len(elevations) else _tags({"ele": f"{elevations[index]:.2f}"})
        yield f'<node id="{index + 1}" version="1" lat="{latitude:.9f}" lon="{longitude:.9f}">{tags}</node>\n'
    for number, way in enumerate(_within_the_limit(ways), 1):
        nodes = "".join(f'<nd ref="{node + 1}"/>' for node in way.nodes)
        yield f'<way id="{number}" version="1">{nodes}{_tags(way.tags)}</way>\n'
    yield "</osm>\n"


def _within_the_limit(ways: Iterable[Way]) -> Iterator[Way]:
    for nodes, tags in ways:
        for start in range(0, len(nodes) - 1, _MOST_NODES_A_WAY - 1):
            yield Way(nodes[start : start + _MOST_NODES_A_WAY], tags)


def _tags(tags: Mapping[str, str]) -> str:
    return "".join(f'<tag k="{key}" v="{escape(_NOT_XML.sub(" ", value))}"/>' for key, value in tags.items())
