"""Writes binary glTF 2.0, with no extension unless one is asked for, so that every engine imports it."""

import math
import struct
from collections import defaultdict
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from bocage.geometry.colour import to_linear
from bocage.geometry.mesh import Material, Mesh
from bocage.geometry.scene import Copies, Node

_COMPONENT_TYPES = {np.dtype("u1"): 5121, np.dtype("<u2"): 5123, np.dtype("<u4"): 5125, np.dtype("<f4"): 5126}
_VERTICES, _INDICES = 34962, 34963
_LINEAR, _TRILINEAR = 9729, 9987
_REPEAT, _CLAMP = 10497, 33071
_INSTANCING = "EXT_mesh_gpu_instancing"
_MOST_SHORT_VERTICES = 65_535
"""The index 65,535 itself is reserved."""

Json = dict[str, Any]


def encode_glb(root: Node, *, instancing: bool = False) -> bytes:
    """A node's copies are its children or, with `instancing`, are listed in `EXT_mesh_gpu_instancing`."""
    document = _Document(instancing)
    document.add("scenes", {"name": root.name, "nodes": [document.add_node(root)]})
    return document.packed()


class _Document:
    def __init__(self, instancing: bool) -> None:
        self._instancing, self._extensions = instancing, dict[str, list[str]]()
        self._textures: dict[tuple[bytes, bool], int] = {}
        self._lists: defaultdict[str, list[Json]] = defaultdict(list)
        self._materials: dict[Material, int] = {}
        self._meshes: dict[tuple[Mesh, ...], int] = {}
        self._blocks: list[bytes | memoryview] = []
        self._length = 0

    def add(self, name: str, entry: Json) -> int:
        self._lists[name].append(entry)
        return len(self._lists[name]) - 1

    def add_node(self, node: Node) -> int:
        entry: Json = {"name": node.name}
        position, turn, scale = node.transform
        if any(position):
            entry["translation"] = [*map(float, position)]
        if turn:
            entry["rotation"] = [0, math.sin(math.radians(turn / 2)), 0, math.cos(math.radians(turn / 2))]
        if scale != 1:
            entry["scale"] = [scale] * 3
        if drawn := node.drawn:
            if drawn not in self._meshes:
                self._meshes[drawn] = self.add(
                    "meshes", {"name": node.name, "primitives": [*map(self._primitive, drawn)]}
                )
            entry["mesh"] = self._meshes[drawn]
        if node.children:
            entry["children"] = [self.add_node(child) for child in node.children]
        if node.copies:
            self._add_copies(entry, node.copies)
        return self.add("nodes", entry)

    def _add_copies(self, entry: Json, copies: Copies) -> None:
        halves, none = np.radians(copies.turns) / 2, np.zeros(len(copies.turns))
        rotations = np.column_stack([none, np.sin(halves), none, np.cos(halves)])
        columns = {"translation": copies.positions, "rotation": rotations, "scale": np.outer(copies.scales, np.ones(3))}
        if self._instancing and "mesh" in entry:
            arrays = {
                name.upper(): self._accessor(np.ascontiguousarray(values, "<f4")) for name, values in columns.items()
            }
            entry["extensions"] = {_INSTANCING: {"attributes": arrays}}
            self._extensions = {"extensionsUsed": [_INSTANCING], "extensionsRequired": [_INSTANCING]}
            return
        own, first = (
            {"mesh": entry.pop("mesh")} if "mesh" in entry else {"name": entry["name"]},
            len(self._lists["nodes"]),
        )
        rows = zip(
            *(values.round(digits).tolist() for values, digits in zip(columns.values(), (3, 6, 3), strict=True)),
            strict=True,
        )
        self._lists["nodes"] += (
            own | {"translation": at, "rotation": turn, "scale": scale} for at, turn, scale in rows
        )
        entry["children"] = [*range(first, len(self._lists["nodes"]))]

    def packed(self) -> bytes:
        if self._length:
            self.add("buffers", {"byteLength": self._length})
        text = orjson.dumps(
            {"asset": {"version": "2.0", "generator": "Bocage"}, "scene": 0, **self._extensions, **self._lists}
        )
        text += b" " * (-len(text) % 4)
        chunks: list[bytes | memoryview] = [struct.pack("<I4s", len(text), b"JSON"), text]
        if self._length:
            chunks += [struct.pack("<I4s", self._length, b"BIN\0"), *self._blocks]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])

    def _primitive(self, mesh: Mesh) -> Json:
        positions = np.ascontiguousarray(mesh.positions, "<f4")
        axes = positions.T.copy()  # numpy is slow over rows of three.
        bounds = {"min": axes.min(axis=1).tolist(), "max": axes.max(axis=1).tolist()}
        attributes = {"POSITION": self._accessor(positions, _VERTICES, **bounds)}
        uvs = [values for values in (mesh.uvs, mesh.second_uvs) if values is not None]
        for name, values in [("NORMAL", mesh.normals), *zip(("TEXCOORD_0", "TEXCOORD_1"), uvs, strict=False)]:
            if values is not None:
                attributes[name] = self._accessor(np.ascontiguousarray(values, "<f4"), _VERTICES)
        if mesh.tints is not None:
            tints = np.full((len(positions), 4), 255, np.uint8)
            for channel, levels in enumerate((mesh.tints.clip(0, 1) * 255 + 0.5).astype(np.uint8).T):
                tints[:, channel] = levels
            attributes["COLOR_0"] = self._accessor(tints, _VERTICES, normalized=True)
        indices = np.ascontiguousarray(mesh.triangles, "<u2" if len(positions) <= _MOST_SHORT_VERTICES else "<u4")
        return {
            "attributes": attributes,
            "indices": self._accessor(indices.ravel(), _INDICES),
            "material": self._material(mesh.material),
        }

    def _accessor(self, values: NDArray[Any], target: int | None = None, **more: Any) -> int:
        entry = {
            "bufferView": self._view(values.data.cast("B"), **({"target": target} if target else {})),
            "componentType": _COMPONENT_TYPES[values.dtype],
            "count": len(values),
            "type": "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}",
        }
        return self.add("accessors", entry | more)

    def _view(self, block: bytes | memoryview, **more: int) -> int:
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": self._length, "byteLength": len(block), **more})
        padding = bytes(-len(block) % 4)
        self._blocks += [block, padding]
        self._length += len(block) + len(padding)
        return view

    def _material(self, material: Material) -> int:
        if material not in self._materials:
            surface: Json = {"metallicFactor": 0, "roughnessFactor": material.roughness}
            if material.texture:
                surface["baseColorTexture"] = {"index": self._texture(material, material.texture)}
            else:
                colour = to_linear(material.colour).round(5).tolist()
                surface["baseColorFactor"] = [*colour, 0 if material.invisible else 1]
            entry = {"name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided}
            if material.emission and material.texture:
                entry |= {"emissiveTexture": surface["baseColorTexture"], "emissiveFactor": [material.emission] * 3}
            elif material.emission:
                entry["emissiveFactor"] = [round(material.emission * channel, 5) for channel in colour]
            if material.cut_out or material.invisible:
                # Below a half, because thin shapes fade in the smaller mipmaps.
                entry |= {"alphaMode": "MASK", "alphaCutoff": 0.35}
            self._materials[material] = self.add("materials", entry)
        return self._materials[material]

    def _texture(self, material: Material, file: bytes) -> int:
        if (file, material.repeats) not in self._textures:
            wrap, kind = _REPEAT if material.repeats else _CLAMP, "png" if file.startswith(b"\x89PNG") else "jpeg"
            sampler = self.add(
                "samplers", {"magFilter": _LINEAR, "minFilter": _TRILINEAR, "wrapS": wrap, "wrapT": wrap}
            )
            image = self.add(
                "images", {"name": material.name, "mimeType": f"image/{kind}", "bufferView": self._view(file)}
            )
            self._textures[file, material.repeats] = self.add("textures", {"sampler": sampler, "source": image})
        return self._textures[file, material.repeats]
