"""What `check` tells of a growth grammar. The front process imports this, so it needs no numpy."""

from typing_extensions import TypedDict


class GenerationSize(TypedDict):
    """`segments` counts the lines drawn, without those of interpretation rules that have yet to be applied."""

    generation: int
    modules: float
    segments: float


class GrowthAnalysis(TypedDict):
    """The expected size by generation, from the axiom on, with no obstacles.

    If not `exact`, it is the mean of a few seeds. If not `complete`, growth goes on after the last row.
    """

    functional: bool
    generations: list[GenerationSize]
    exact: bool
    complete: bool
