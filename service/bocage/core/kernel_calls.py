"""Two savings for a large kernel that is called often, and only from Python.

numba documents neither `entry_point` nor `_shared_module`, so tests hold what they do.
"""

from collections.abc import Callable
from typing import Any


def for_same_types(kernel: Any) -> Callable[..., Any]:
    """A kernel that has just been called, for more calls whose arguments have exactly the same types.

    numba works the types out at every call, which takes 8 microseconds for named tuples of many arrays. This does not,
    so an argument of another type would be misread.
    """
    first, *others = dict.values(kernel.overloads)  # An OrderedDict's own would hash each signature.
    again: Callable[..., Any] = kernel if others else first.entry_point
    return again


def drop_bitcode(kernel: Any) -> None:
    """Frees what numba keeps of a loaded kernel in case another calls it. None may, after this."""
    for compiled in dict.values(kernel.overloads):
        compiled.library._shared_module = None
