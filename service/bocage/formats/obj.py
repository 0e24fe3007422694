"""Writes Wavefront OBJ. It is one file, with no material library, so colours are given to the vertices."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bocage.geometry.mesh import Mesh
from bocage.geometry.scene import Node

_ROWS_AT_ONCE = 20_000
_GAMMA = 2.2


def encode_obj(root: Node) -> bytes:
    pieces = [b"# Bocage: metres, right-handed, +Y up\n"]
    written: Counter[str] = Counter()
    for name, placed in root.flattened():
        if meshes := [mesh for mesh in placed if not mesh.material.invisible]:
            pieces.append(f"o {_word(name)}\n".encode())
            for mesh in meshes:
                pieces += _mesh(mesh, written)
    return b"".join(pieces)


def _mesh(mesh: Mesh, written: Counter[str]) -> Iterator[bytes]:
    tints = np.ones_like(mesh.positions) if mesh.tints is None else np.clip(mesh.tints, 0, 1) ** (1 / _GAMMA)
    colours = tints * mesh.material.colour / 255
    yield from _rows(b"v %.7g %.7g %.7g %.2f %.2f %.2f\n", np.hstack([mesh.positions, colours]))
    lists, corner = ["v"], b" %d"
    if mesh.uvs is not None:
        yield from _rows(b"vt %.4f %.4f\n", mesh.uvs * (1, -1) + (0, 1))
        lists, corner = ["v", "vt"], b" %d/%d"
    if mesh.normals is not None:
        yield from _rows(b"vn %.4f %.4f %.4f\n", mesh.normals)
        lists, corner = [*lists, "vn"], corner + (b"//%d" if mesh.uvs is None else b"/%d")
    yield f"usemtl {_word(mesh.material.name)}\n".encode()
    firsts = np.array([written[name] + 1 for name in lists])
    yield from _rows(b"f" + corner * 3 + b"\n", mesh.triangles[:, :, None] + firsts)
    written.update(dict.fromkeys(lists, len(mesh.positions)))


def _rows(pattern: bytes, rows: NDArray[Any]) -> Iterator[bytes]:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        yield pattern * len(some) % tuple(some.ravel().tolist())


def _word(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name)
