"""Turns a skeleton into a file: a mesh for a game engine, or a picture to judge the plant by."""

from typing import Literal

from bocage.core.limits import Limits
from bocage.formats.glb import encode_glb
from bocage.formats.obj import encode_obj
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg
from bocage.trees.appearance import Appearance
from bocage.trees.clearance import Clearance
from bocage.trees.model import model_of
from bocage.trees.picture import picture_of
from bocage.trees.plant import plant_of
from bocage.trees.skeleton import Skeleton

Format = Literal["glb", "obj", "svg", "png"]


def export(
    skeleton: Skeleton,
    appearance: Appearance,
    format: Format,
    *,
    name: str,
    lods: int,
    max_triangles: int | None,
    limits: Limits,
    clearance: Clearance | None = None,
) -> bytes:
    """`lods` counts the levels of detail, from 1. `max_triangles` is the budget of the finest, or None for none."""
    plant = plant_of(skeleton, appearance)
    if format in ("svg", "png"):
        drawing = picture_of(plant, name)
        file = encode_svg(drawing) if format == "svg" else encode_png(drawing)
    else:
        model = model_of(
            plant,
            name=name,
            lods=lods,
            max_triangles=max_triangles,
            limits=limits,
            textured=format == "glb",
            clearance=clearance,
        )
        file = encode_glb(model) if format == "glb" else encode_obj(model)
    limits.require("max_output_bytes", len(file), "The size of the file, in bytes,")
    return file
