"""Brings several Tiled or LDtk maps to the same layers and the same numbers for their tiles."""

from collections.abc import Sequence

import numpy as np

from bocage.core.diagnostics import listing
from bocage.core.errors import InvalidField
from bocage.formats.editors.ldtk_reading import STACKED
from bocage.formats.editors.ldtk_rewriting import rewrite_ldtk
from bocage.formats.editors.maps import UNFLIPPED, EditorMap, Layers, Tileset
from bocage.formats.editors.tiled_rewriting import rewrite_tmj, rewrite_tmx


def conformed(given: EditorMap, layers: Sequence[str], tilesets: Sequence[Tileset], field: str, other: str) -> Layers:
    """Its cells, with these layers and tilesets, which are those of `other`. It may lack some of them."""
    by_name = {tileset.name: tileset for tileset in tilesets}
    if not all(_is_same(each, by_name.get(each.name)) for each in given.tilesets):
        theirs, ours = (listing(map(_described, each)) for each in (given.tilesets, tilesets))
        raise InvalidField.named(field, f"Its tilesets are {theirs}, and those of {other} are {ours}. Use the same.")
    cells = given.cells.copy()
    if [each[:2] for each in given.tilesets] != [each[:2] for each in tilesets]:
        numbers = given.cells & UNFLIPPED
        for tileset in sorted(given.tilesets, key=lambda each: each.first):
            is_its = numbers >= tileset.first
            cells[is_its] = given.cells[is_its] - tileset.first + by_name[tileset.name].first

    if len(set(given.layers)) == len(given.layers) and set(given.layers) <= set(layers):
        whole = np.zeros((len(layers), *cells.shape[1:]), np.uint32)
        whole[[*map(layers.index, given.layers)]] = cells
        return whole
    if len(cells) != len(layers):
        message = f"Its layers are {listing(given.layers)}, and those of {other} are {listing(layers)}. Use the same."
        raise InvalidField.named(field, message)
    return cells


def with_every_stack(first: EditorMap, maps: Sequence[EditorMap]) -> EditorMap:
    """An LDtk level, with as many layers for stacked tiles as any of these levels needs."""
    bases = {name.rstrip(STACKED): at for at, name in enumerate(first.layers)}
    names = {name for each in maps for name in each.layers if name.rstrip(STACKED) in bases}
    layers = sorted(names, key=lambda name: (bases[name.rstrip(STACKED)], name))
    sources = [bases[name.rstrip(STACKED)] for name in layers]
    from_zero = [at for at, source in enumerate(sources) if source in first.from_zero]
    return first._replace(layers=layers, labels=[first.labels[source] for source in sources], from_zero=from_zero)


def rewritten(template: str, format: str, layers: Sequence[str], levels: Sequence[Layers]) -> str:
    """A Tiled file holds only the first level."""
    if format == "ldtk":
        return rewrite_ldtk(template, layers, levels)
    return (rewrite_tmx if format == "tmx" else rewrite_tmj)(template, levels[0])


def _is_same(one: Tileset, other: Tileset | None) -> bool:
    """Less is known of a tileset that is in another file."""
    return bool(other and (not (one.gaps and other.gaps) or (one.tile, one.picture) == (other.tile, other.picture)))


def _described(tileset: Tileset) -> str:
    return tileset.name if tileset.picture in ("", tileset.name) else f"{tileset.name} ({tileset.picture})"
