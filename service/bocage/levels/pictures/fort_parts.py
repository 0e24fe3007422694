"""The looks of a fort's pieces, and of the cannon. Places are in pixels, and `scale` is the pixels in a metre."""

from collections.abc import Iterator

import numpy as np

from bocage.formats.drawing import Lines, Mark, Paths, Points, Shapes
from bocage.geometry.colour import WHITE, Colour, shaded
from bocage.levels.forts.pieces import BLOCK, ROOF, STONE, TARGET, Piece

IRON: Colour = (52, 56, 66)

_FILLS: dict[int, Colour] = {BLOCK: (214, 164, 98), STONE: (166, 168, 172), ROOF: (186, 84, 62), TARGET: (246, 214, 92)}
_BULL: Colour = (205, 48, 48)
_COURSE = 0.42
"""Metres between the joints of stone, and between rows of tiles."""
_CIRCLE = np.stack([np.cos(turns := np.linspace(0, 2 * np.pi, 24, endpoint=False)), np.sin(turns)], axis=1)


def piece_marks(piece: Piece, corners: Points, scale: float) -> Iterator[Mark]:
    fill, pen = _FILLS[piece.kind], min(max(scale / 28, 0.6), 1.6)
    yield Shapes(Paths.of([corners]), fill)
    if piece.kind == TARGET:
        for share, colour in ((0.42, _BULL), (0.28, WHITE), (0.14, _BULL)):
            yield disc(corners.mean(axis=0), share * min(piece.w, piece.h) * scale, colour)
    else:
        yield Lines(Paths.alike(_grain(piece, corners)), shaded(fill, 0.8), pen * 0.8)
    yield Lines(Paths.of([[*corners, corners[0]]]), shaded(fill, 0.48), pen)


def cannon(pivot: Points, aim: Points, scale: float) -> Iterator[Mark]:
    along = aim * (1, -1) / (np.hypot(*aim) or 1)
    barrel = np.array(
        [(-0.7, -0.3), (0.9, -0.2), (0.9, -0.27), (1.1, -0.27), (1.1, 0.27), (0.9, 0.27), (0.9, 0.2), (-0.7, 0.3)]
    )
    yield Shapes(Paths.of([pivot + scale * barrel @ np.array([along, (-along[1], along[0])])]), IRON)
    yield disc(pivot - 0.7 * scale * along, 0.3 * scale, IRON)
    timber, hub = _FILLS[BLOCK], pivot + np.array([0, 0.45 * scale])
    yield Lines(Paths.of([[hub, hub + np.array([-1.3, 0.45]) * scale]]), shaded(timber, 0.6), 0.2 * scale)
    yield from (disc(hub, 0.55 * scale, shaded(timber, 0.48)), disc(hub, 0.43 * scale, timber))
    spokes = hub + 0.45 * scale * np.stack([_CIRCLE[:12:3], _CIRCLE[12::3]], axis=1)
    yield Lines(Paths.alike(spokes), shaded(timber, 0.48), 0.07 * scale)


def disc(centre: Points, radius: float, colour: Colour) -> Shapes:
    return Shapes(Paths.of([centre + radius * _CIRCLE]), colour)


def _grain(piece: Piece, corners: Points) -> Points:
    """(lines, 2, 2): rows of tiles on a roof, joints across stone, and the grain along timber."""
    first, second, third, fourth = corners
    is_ruled_level = piece.kind == ROOF or (piece.h > piece.w) == (piece.kind == STONE)
    starts = np.array([first, second] if is_ruled_level else [first, fourth])
    ends = np.array([third, third] if piece.kind == ROOF else [fourth, third] if is_ruled_level else [second, third])
    parts = 2 if piece.kind == BLOCK else max(round((piece.h if is_ruled_level else piece.w) / _COURSE), 1)
    return np.asarray(starts + (ends - starts) * (np.arange(1, parts) / parts)[:, None, None])
