"""What can be told of a fort from its plan alone."""

from collections.abc import Iterator

import numpy as np

from bocage.levels.forts.pieces import ROOF, SNUG, TARGET, Fort, Piece


def span(fort: Fort) -> tuple[float, float]:
    return min(piece.left for piece in fort), max(piece.right for piece in fort)


def height(fort: Fort) -> float:
    return max(piece.top for piece in fort)


def is_covered(target: Piece, fort: Fort) -> bool:
    """Whether there is a block over the target's middle."""
    return any(
        piece.kind != TARGET and piece.left <= target.x <= piece.right and piece.bottom > target.top - SNUG
        for piece in fort
    )


def towers_of(fort: Fort) -> list[list[Piece]]:
    """The parts that have open sky between them, from left to right."""
    towers: list[list[Piece]] = []
    reach = -np.inf
    for piece in sorted(fort, key=lambda piece: piece.left):
        if piece.left > reach + SNUG:
            towers.append([])
        towers[-1].append(piece)
        reach = max(reach, piece.right)
    return towers


def overlaps(fort: Fort) -> Iterator[tuple[int, int | None]]:
    """Each two pieces that are inside one another, by their index. None is the ground."""
    yield from ((at, None) for at, piece in enumerate(fort) if piece.bottom < -SNUG)
    boxes = np.array(fort)
    centres, sizes = boxes[:, 1:3], boxes[:, 3:]
    depths = ((sizes[:, None] + sizes) / 2 - np.abs(centres[:, None] - centres)).min(axis=2)
    for one, other in np.argwhere(np.triu(depths > SNUG, 1)).tolist():
        if not _clears_slope(fort[one], fort[other]) and not _clears_slope(fort[other], fort[one]):
            yield one, other


def _clears_slope(roof: Piece, other: Piece) -> bool:
    """Whether a piece is in one of the corners that a roof leaves empty."""
    aside = max(other.left - roof.x, roof.x - other.right, 0)
    return roof.kind == ROOF and other.bottom > roof.top - aside * 2 * roof.h / roof.w - SNUG
