"""A cheaper way to call a kernel again. numba does not document `entry_point`, so a test holds what it does."""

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
