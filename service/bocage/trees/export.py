"""Turns a skeleton into a file: a mesh for a game engine, or a picture to judge the plant by."""

from typing import Literal

from bocage.core.limits import Limits
from bocage.trees.appearance import Appearance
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
) -> bytes:
    """`lods` counts the levels of detail, from 1. `max_triangles` is the budget of the finest, or None for none."""
    raise NotImplementedError


def warm_up() -> None:
    """Loads what the first export would otherwise wait for."""
