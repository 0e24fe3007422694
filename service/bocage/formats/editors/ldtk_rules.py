"""Paints an LDtk auto-layer by its rules. A game reads the painted tiles from the file, and never the rules.

What a rule leaves to chance is drawn from our own streams, so the editor may paint that differently.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates

from bocage.core.kernel_random import ArrayRng
from bocage.formats.editors.ldtk_schema import IntGridValue, Rule, TilesetDefinition
from bocage.formats.editors.maps import MapError

Values: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

_ANYTHING, _GROUP = 1_000_001, 1000
"""In a pattern: any value but 0; and the factor by which a group of values is named."""
_MOST_TILES_FOR_A_CELL = 32


def painted(
    rules: Sequence[Rule],
    values: Values,
    kinds: Sequence[IntGridValue],
    tileset: TilesetDefinition,
    grid_size: int,
    is_open: Mask,
    rng: ArrayRng,
) -> list[dict[str, Any]]:
    """The layer's `autoLayerTiles`, in the order of drawing: the first rule's come last."""
    is_open, tiles = is_open.copy(), list[dict[str, Any]]()
    for rule in rules:
        stamps = _stamps(rule)
        if not (rule.active and stamps and len(rule.pattern) == rule.size**2):
            continue
        may_apply, own = _sites(rule, values.shape, rng), list[dict[str, Any]]()
        for flips in (0, *[1] * rule.flip_x, *[2] * rule.flip_y, *[3] * (rule.flip_x and rule.flip_y)):
            found = is_open & may_apply & _matches(rule, flips, values, kinds)
            if rule.break_on_match:
                is_open &= ~found
            if len(tiles) + len(own) + found.sum() * max(map(len, stamps)) > _MOST_TILES_FOR_A_CELL * values.size:
                raise MapError(f"An auto-layer's rules paint more than {_MOST_TILES_FOR_A_CELL} tiles for each cell.")
            for (y, x), draws in zip(np.argwhere(found).tolist(), rng.random((found.sum(), 3)).tolist(), strict=True):
                for tile, (right, down) in _laid(rule, stamps[int(draws[0] * len(stamps))], flips, tileset, draws[1:]):
                    place = {"px": [x * grid_size + right, y * grid_size + down], "src": tileset.corner_of(tile)}
                    own.append(
                        place | {"f": flips, "t": tile, "d": [rule.uid, y * len(values[0]) + x], "a": rule.alpha}
                    )
        tiles[:0] = own
    return tiles


def _stamps(rule: Rule) -> list[list[int]]:
    """What the rule chooses among. Each is one tile, or several that are laid together."""
    older = [rule.tile_ids or []] if rule.tile_mode == "Stamp" else [[tile] for tile in rule.tile_ids or ()]
    return [*filter(None, rule.tile_rects_ids or older)]


def _sites(rule: Rule, shape: tuple[int, ...], rng: ArrayRng) -> Mask:
    """Where the rule's spacing, chance and noise let it apply."""
    y, x = np.indices(shape)
    across = x - rule.x_offset + (y // rule.y_modulo % 2 if rule.checker == "Horizontal" else 0)
    down = y - rule.y_offset + (x // rule.x_modulo % 2 if rule.checker == "Vertical" else 0)
    sites: Mask = (across % rule.x_modulo == 0) & (down % rule.y_modulo == 0) & (rng.random(shape) < rule.chance)
    if rule.perlin_active:
        sites &= map_coordinates(rng.random(shape), [y * rule.perlin_scale, x * rule.perlin_scale], order=1) >= 0.5
    return sites


def _matches(rule: Rule, flips: int, values: Values, kinds: Sequence[IntGridValue]) -> Mask:
    pattern = np.reshape(rule.pattern, (rule.size, rule.size))[:: -1 if flips & 2 else 1, :: -1 if flips & 1 else 1]
    outside = -1 if rule.out_of_bounds_value is None else rule.out_of_bounds_value
    padded, (height, width) = np.pad(values, rule.size // 2, constant_values=outside), values.shape
    matches = np.ones(values.shape, np.bool_)
    for y, x in np.argwhere(pattern).tolist():
        seen, named = padded[y : y + height, x : x + width], abs(pattern[y, x])
        group = [kind.value for kind in kinds if (kind.group_uid + 1) * _GROUP == named]
        has_it = seen != 0 if named == _ANYTHING else np.isin(seen, group) if named >= _GROUP else seen == named
        matches &= (seen >= 0) & (has_it == (pattern[y, x] > 0))
    return matches


def _laid(
    rule: Rule, stamp: Sequence[int], flips: int, tileset: TilesetDefinition, draws: Sequence[float]
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each tile of a stamp, and how far it lies from the cell, in pixels."""
    rows, columns = zip(*(divmod(tile, tileset.columns) for tile in stamp), strict=True)

    def offsets(places: Sequence[int], pivot: float, shift: int, low: int, high: int, axis: int) -> list[int]:
        origin = min(places) + pivot * (max(places) - min(places))
        shift += low + int(draws[axis] * (high - low + 1))
        sign = -1 if flips >> axis & 1 else 1
        return [sign * (int((place - origin) * tileset.tile_grid_size) + shift) for place in places]

    right = offsets(columns, rule.pivot_x, rule.tile_x_offset, rule.tile_random_x_min, rule.tile_random_x_max, 0)
    down = offsets(rows, rule.pivot_y, rule.tile_y_offset, rule.tile_random_y_min, rule.tile_random_y_max, 1)
    return zip(stamp, zip(right, down, strict=True), strict=True)
