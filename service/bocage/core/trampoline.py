"""Recursion as deep as a grammar likes, without Python's stack."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

Result = TypeVar("Result")

Recursion: TypeAlias = Generator[Any, Any, Result]
"""A function that writes `value = yield callee(...)` where it would write `value = callee(...)`."""


def run(call: Recursion[Result]) -> Result:
    waiting: list[Recursion[Any]] = [call]
    value: Any = None
    while waiting:
        try:
            waiting.append(waiting[-1].send(value))
            value = None
        except StopIteration as returned:
            waiting.pop()
            value = returned.value
    result: Result = value
    return result
