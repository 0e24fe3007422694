"""What the side-scrolling problems share: their player, their measures and their solver."""

from abc import abstractmethod
from collections.abc import Collection
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from bocage.core.errors import InvalidField
from bocage.levels.genomes import Genomes
from bocage.levels.grid import scrollers
from bocage.levels.grid.grids import Mask, Numbers, Roles, Side, counts_of
from bocage.levels.grid.scrollers import ENEMY, PIPE_LEFT, PIPE_RIGHT, PIPE_TOP_LEFT, PIPE_TOP_RIGHT, solid_of
from bocage.levels.problem import Metrics, Options, Problem, Solution
from bocage.levels.solvers import platformer

_BLOCKS = scrollers.BRICK, scrollers.POWER_BLOCK, scrollers.COIN_BLOCK
_COUNTED = {"coins": (scrollers.COIN,), "blocks": _BLOCKS, "pipes": (PIPE_TOP_LEFT,)}
_USUAL_HEIGHT, _USUAL_GAP = 4, 9

_Point = Annotated[list[Annotated[int, Field(ge=-64, le=64)]], Field(min_length=2, max_length=2)]
_Arc = Annotated[list[_Point], Field(min_length=1, max_length=64)]


class PlayerOptions(Options):
    jump_height: int = Field(default=_USUAL_HEIGHT, ge=1, le=32)
    """The highest wall that the player clears."""
    jump_gap: int = Field(default=_USUAL_GAP, ge=1, le=64)
    """The widest gap that the player clears."""
    jumps: list[_Arc] | None = Field(default=None, max_length=32)
    """The game's own arcs, in place of those two: each a list of `[right, down]` offsets from the take-off."""
    start: Annotated[list[Side], Field(min_length=2, max_length=2)] | None = None
    """The player's `[column, row]`, counted from 1 at the top left. By default, it stands on the first ground."""

    @model_validator(mode="after")
    def _falls_as_far_as_it_rises(self) -> Self:
        if self.jump_gap < self.jump_height:
            raise ValueError("`jump_gap` cannot be less than `jump_height`, as the player steers while falling")
        if self.jumps is not None and (self.jump_height, self.jump_gap) != (_USUAL_HEIGHT, _USUAL_GAP):
            raise ValueError("`jumps` takes the place of `jump_height` and `jump_gap`. Give it, or those")
        return self

    def start_in(self, width: int, height: int) -> tuple[int, int] | None:
        """The row and the column, from 0."""
        if self.start is None:
            return None
        column, row = self.start
        if column > width or row >= height:
            message = f"It must be within {width:,} columns, and above the bottom one of {height:,} rows."
            raise InvalidField.named("options.start", message)
        return row - 1, column - 1

    def arcs(self) -> platformer.Arcs:
        own = platformer.parabolas(self.jump_height, self.jump_gap)
        return platformer.both_ways(own if self.jumps is None else self.jumps)


class Scroller(Problem):
    metrics = {
        "progress": "How far the player can come, from 0 to 1. At 1 it can land in the last column.",
        "jumps": "The fewest jumps that take the player that far.",
        "gaps": "Runs of columns with nothing solid in the bottom row.",
        "enemies": "Enemies.",
        "floating_enemies": "Enemies with nothing solid under them.",
        "coins": "Coins.",
        "blocks": "Bricks, power blocks and coin blocks.",
        "pipes": "Pipes.",
        "broken_pipes": "Pipe tiles that lack their other half, their top, or something to stand on.",
        "ground": "The share of columns that are solid in the bottom row.",
        "clutter": "The share of cells above the bottom row that are solid.",
    }

    arcs: platformer.Arcs
    start: tuple[int, int] | None

    @abstractmethod
    def decoded(self, genomes: Genomes) -> tuple[Roles, Numbers]:
        """The levels, and the width of each. One that is narrower than the array is empty from its width on."""

    def starts(self, genomes: Genomes, width: int) -> Numbers:
        cell = platformer.FIRST_GROUND if self.start is None else self.start[0] * width + min(self.start[1], width - 1)
        return np.full(len(genomes), cell, np.int32)

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        levels, widths = self.decoded(genomes)
        solid = solid_of(levels)
        outcomes, _ = platformer.play_all(solid, widths, self.starts(genomes, levels.shape[2]), self.arcs)
        supported = np.roll(solid, -1, axis=1)
        supported[:, -1] = False
        pits = ~solid[:, -1] & (np.arange(levels.shape[2]) < widths[:, None])
        return {
            "progress": (outcomes.column + 1) / widths,
            "jumps": outcomes.jumps,
            "gaps": pits[:, 0] + (pits[:, 1:] & ~pits[:, :-1]).sum(axis=1),
            "enemies": counts_of(levels, ENEMY),
            "floating_enemies": ((levels == ENEMY) & ~supported).sum(axis=(1, 2)),
            "ground": solid[:, -1].sum(axis=1) / widths,
            "clutter": solid[:, :-1].sum(axis=(1, 2)) / (widths * (levels.shape[1] - 1)),
            "broken_pipes": _broken_pipes(levels, supported),
            **{name: counts_of(levels, *roles) for name, roles in _COUNTED.items() if name in wanted},
        }

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        roles, start = self.level_and_start(genes)
        return platformer.solve(solid_of(roles), start, self.arcs, max_nodes)

    def level_and_start(self, genes: Genomes) -> tuple[Roles, int]:
        """One level, and the cell in which its player starts."""
        [roles], _ = self.decoded(genes[None])
        solid, width = solid_of(roles), roles.shape[1]
        if (start := int(self.starts(genes[None], width)[0])) == platformer.FIRST_GROUND:
            return roles, platformer.first_ground(solid, width)
        if solid.flat[start]:
            row, column = divmod(start, width)
            raise InvalidField.named("options.start", f"The tile in column {column + 1}, row {row + 1} is solid.")
        return roles, start


def _broken_pipes(levels: Roles, supported: Mask) -> Numbers:
    """Pipes are few, so only their own cells are looked at."""
    level, y, x = np.nonzero((levels >= PIPE_TOP_LEFT) & (levels <= PIPE_RIGHT))
    padded = np.pad(levels, ((0, 0), (1, 0), (1, 1)))
    role = levels[level, y, x].astype(np.int64)
    way = np.where((role == PIPE_TOP_LEFT) | (role == PIPE_LEFT), 1, -1)
    above, is_top = padded[level, y, x + 1], role <= PIPE_TOP_RIGHT
    has_half = padded[level, y + 1, x + 1 + way] == role + way
    has_top = is_top | (above == role) | (above == role - (PIPE_LEFT - PIPE_TOP_LEFT))
    stands = supported[level, y, x] | (y == levels.shape[1] - 1)
    return np.bincount(level[~(has_half & has_top & stands)], minlength=len(levels)).astype(np.int32)
