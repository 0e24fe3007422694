"""The engine's kernels, for one world."""

from bocage.core.kernels import kernel
from bocage.growth.kernels import strings, tips
from bocage.growth.kernels.world import Drivers


def compile_drivers(owner: str) -> Drivers:
    """`owner` is the module that implements the world. The kernels are cached as its own, since they hold its code."""
    return Drivers(
        kernel(strings.choose, owner=owner),
        kernel(strings.emit, owner=owner),
        kernel(strings.draw, owner=owner),
        kernel(tips.grow_tips, owner=owner),
    )
