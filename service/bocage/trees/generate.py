"""Trees and other plants, from a growth grammar. Metres, right-handed, +Y up, with the root at the origin."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Diagnostic, diagnostic
from bocage.core.limits import Limits
from bocage.geometry.scene import Node
from bocage.growth.compile.program import GrowthProgram
from bocage.growth.driver import grow, growth_program
from bocage.growth.engine.outcome import Growth
from bocage.language.files import GrammarFiles
from bocage.language.syntax import Scalar
from bocage.trees.grow.space import Space
from bocage.trees.grow.vocabulary import TREES
from bocage.trees.grow.volumes import PrismVolume, SphereVolume, lay_out
from bocage.trees.mesh.clearance import Clearance
from bocage.trees.mesh.impostor import impostor_of
from bocage.trees.mesh.model import model_of
from bocage.trees.mesh.plant import Plant, plant_of, without_pen_widths
from bocage.trees.skeleton import Skeleton

_PICTURED_TRIANGLES = 8000
_WIDTHS_SCALED = diagnostic(
    "warning",
    "widths-scaled",
    "This is a book's notation, and its widths are too large for metres, so they are taken for points and scaled down.",
    TOP,
    "A width is a diameter in metres, as a length is. Make the widths smaller, or the steps longer.",
)


@dataclass(frozen=True)
class TreeSpec:
    grammar: GrammarFiles
    params: Mapping[str, Scalar] = field(default_factory=dict)
    iterations: int | None = None
    obstacles: Sequence[SphereVolume | PrismVolume] = ()
    inside: Sequence[SphereVolume | PrismVolume] = ()
    at: Sequence[float] = (0, 0, 0)
    """Where the root stands among the volumes."""
    drawn: bool = True
    """Without the turtle, the result has only a plain grammar's string."""
    keeps_pen_widths: bool = False
    most_segments: int | None = None
    """What the caller could make use of. It bears only on the advice in a refusal."""


class Tree(NamedTuple):
    skeleton: Skeleton
    growth: Growth
    program: GrowthProgram
    clearance: Clearance
    warnings: list[Diagnostic]

    def plant(self) -> Plant:
        return plant_of(self.skeleton, self.program.own_settings)

    def scene(self, limits: Limits, *, lods: int = 1, max_triangles: int | None = None, textured: bool = True) -> Node:
        return model_of(self.plant(), limits, lods, max_triangles, textured=textured, clearance=self.clearance)

    def impostor(self, limits: Limits, size: int) -> Node:
        meshes = list(self.scene(limits, max_triangles=_PICTURED_TRIANGLES).children[0].drawn)
        return Node("tree", children=[Node("tree_impostor", [impostor_of(meshes, size)] if meshes else [])])


def generate(spec: TreeSpec, context: Context) -> Tree:
    program = growth_program(spec.grammar, TREES)
    bound = program.bind(spec.params, spec.iterations)
    volumes = lay_out(spec.obstacles, spec.at), lay_out(spec.inside, spec.at)
    space, clearance = Space(*volumes, context.limits), Clearance(*volumes, context.budget)
    most_segments = context.limits.max_segments if spec.most_segments is None else spec.most_segments
    growth = grow(program, bound, space, context, most_segments=most_segments, drawn=spec.drawn)
    skeleton = clearance.skeleton(space.skeleton(), program.own_settings)
    warnings = [*deepcopy(program.warnings), *_surprises(spec, program, growth, skeleton)]
    if program.from_a_book and not spec.keeps_pen_widths and (scaled := without_pen_widths(skeleton)):
        skeleton, warnings = scaled, [*warnings, _WIDTHS_SCALED]
    return Tree(skeleton, growth, program, clearance, warnings)


def _surprises(spec: TreeSpec, program: GrowthProgram, growth: Growth, skeleton: Skeleton) -> Iterator[Diagnostic]:
    """Why a tree may not look as its grammar reads."""
    segments, leaves, polygons = skeleton
    empty = not (len(segments.start) or len(leaves.position) or len(polygons.corners))
    if growth.blocked and not len(segments.start):
        hint = "Move the root with `at`, clear of `obstacles` and within `inside`, with room for its first rewrite."
        yield diagnostic("warning", "no-room", "The volumes leave no room for the first segment.", TOP, hint)
    elif empty and spec.drawn and all(one["code"] != "draws-nothing" for one in program.warnings):
        hint = "Give it more `iterations`, or see that a guard holds for the axiom's arguments."
        yield diagnostic("warning", "nothing-grown", "Growth ended with nothing drawn.", TOP, hint)
