"""A far tree as its picture, on two upright crossed planes and a level one through the crown."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from bocage.core.kernels import kernel
from bocage.formats.png import encode_image
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.vectors import UP, Floats, Whole

_OVERSAMPLING = 2
_LEAST_COVER = 0.3
_TRANSLUCENCY = 0.12
_QUAD = np.array([[0, 1, 2], [0, 2, 3]])
_CORNERS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
"""Anticlockwise from the bottom left of a picture."""


def impostor_of(meshes: list[Mesh], size: int) -> Mesh:
    """The texture has the tree from the side and from above, each `size` pixels square."""
    points = np.concatenate([mesh.positions for mesh in meshes])
    reach, low, high = np.abs(points[:, [0, 2]]).max() * 1.03, points[:, 1].min(), points[:, 1].max() * 1.02
    reach, high = max(reach, 1e-3), max(high, low + 1e-3)
    units = [(mesh.positions - (-reach, low, -reach)) / (2 * reach, high - low, 2 * reach) for mesh in meshes]
    side = _picture(meshes, [np.column_stack([x, 1 - y, z]) for x, y, z in map(np.transpose, units)], size, True)
    top = _picture(meshes, [unit[:, [0, 2, 1]] for unit in units], size, False)
    texture = encode_image(Image.fromarray(np.hstack([side, top])).quantize(96, Image.Quantize.FASTOCTREE))

    across, down = (2 * _CORNERS[:, 0] - 1) * reach, _CORNERS[:, 1]
    heights, none = high + down * (low - high), np.zeros(4)
    crown = np.full(4, np.average(points[:, 1], weights=np.hypot(points[:, 0], points[:, 2]) ** 2 + 1e-9))
    planes = [(across, heights, none), (none, heights, across), (across, crown, (2 * down - 1) * reach)]
    uvs = [np.add(_CORNERS, (offset, 0)) / (2, 1) for offset in (0, 0, 1)]
    # Each face is there twice. An engine would turn the normal of a double-sided one, and show its back black.
    triangles = np.concatenate([4 * plane + faces for plane in range(3) for faces in (_QUAD, _QUAD[:, ::-1])])
    material = Material("impostor", texture=texture, repeats=False, cut_out=True, roughness=1, emission=_TRANSLUCENCY)
    positions = np.concatenate([np.column_stack(plane) for plane in planes])
    return Mesh(positions, triangles, material, np.tile(UP, (12, 1)), np.concatenate(uvs))


def _picture(meshes: list[Mesh], places: list[Floats], size: int, is_side: bool) -> NDArray[np.uint8]:
    """`places` go from 0 to 1: right, down, and toward the eye."""
    side = size * _OVERSAMPLING
    colours, nearness = np.zeros((side, side, 3)), np.full((side, side), -1.0)
    for mesh, place in zip(meshes, places, strict=True):
        material, vertices = mesh.material, np.ones((len(place), 8))
        vertices[:, :3] = place * (side, side, 1)
        if mesh.uvs is not None:
            vertices[:, 3:5] = mesh.uvs
        if mesh.tints is not None:
            vertices[:, 5:] = mesh.tints ** (1 / 2.2)
        image = (
            Image.open(io.BytesIO(material.texture)) if material.texture else Image.new("RGB", (1, 1), material.colour)
        )
        _draw(vertices, np.array(mesh.triangles, np.int64), np.array(image.convert("RGBA")), colours, nearness)
    is_drawn = nearness >= 0
    # What lies behind its neighbours is in their shade, and so is the underside of the crown.
    around = ndimage.uniform_filter(nearness * is_drawn, side // 6) / (
        ndimage.uniform_filter(is_drawn * 1.0, side // 6) + 1e-6
    )
    light = 0.86 + (1.3 * (nearness - around)).clip(-0.3, 0.16) + is_side * np.linspace(0.12, -0.2, side)[:, None]
    cells = size, _OVERSAMPLING, size, _OVERSAMPLING
    cover = is_drawn.reshape(cells).mean(axis=(1, 3))
    small = (colours * light[..., None]).reshape(*cells, 3).mean(axis=(1, 3)) / np.maximum(cover, 1e-6)[..., None]
    # Clear pixels get the mean colour, or an engine's filtering would blend in black.
    small[cover < _LEAST_COVER] = small[cover > 0].mean(axis=0) if cover.any() else 0
    return np.dstack([small.clip(0, 255), 255 * (cover >= _LEAST_COVER)]).astype(np.uint8)


@kernel
def _draw(vertices: Floats, triangles: Whole, texture: NDArray[np.uint8], colours: Floats, nearness: Floats) -> None:
    side, (rows, columns, _) = len(nearness), texture.shape
    for number in range(len(triangles)):
        a, b, c = vertices[triangles[number, 0]], vertices[triangles[number, 1]], vertices[triangles[number, 2]]
        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        last_row = min(int(max(a[1], b[1], c[1])) + 1, side) if abs(area) > 1e-9 else 0
        for row in range(max(int(min(a[1], b[1], c[1])), 0), last_row):
            for column in range(max(int(min(a[0], b[0], c[0])), 0), min(int(max(a[0], b[0], c[0])) + 1, side)):
                x, y = column + 0.5 - a[0], row + 0.5 - a[1]
                second = (x * (c[1] - a[1]) - y * (c[0] - a[0])) / area
                third = (y * (b[0] - a[0]) - x * (b[1] - a[1])) / area
                first = 1 - second - third
                near = first * a[2] + second * b[2] + third * c[2]
                if min(first, second, third) < 0 or near <= nearness[row, column]:
                    continue
                u, v = first * a[3] + second * b[3] + third * c[3], first * a[4] + second * b[4] + third * c[4]
                texel = texture[int(v % 1 * rows) % rows, int(u % 1 * columns) % columns]
                if texel[3] >= 128:
                    nearness[row, column] = near
                    for at in range(3):
                        tint = first * a[5 + at] + second * b[5 + at] + third * c[5 + at]
                        colours[row, column, at] = texel[at] * tint
