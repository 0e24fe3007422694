"""The colours of keys and their locks."""

from collections.abc import Collection
from itertools import cycle

from bocage.geometry.colour import Colour

_NAMED: dict[str, Colour] = {
    "red": (222, 52, 48),
    "blue": (44, 112, 228),
    "green": (36, 166, 80),
    "gold": (244, 184, 16),
    "purple": (150, 72, 208),
    "teal": (16, 176, 184),
    "orange": (244, 124, 24),
    "pink": (236, 96, 172),
}
_ALSO: dict[str, Colour] = {
    "small": (164, 174, 188),
    "yellow": _NAMED["gold"],
    "iron": (88, 100, 120),
    "silver": (196, 214, 228),
    "bronze": (184, 112, 52),
    "bone": (232, 216, 170),
    "black": (24, 24, 28),
    "white": (255, 255, 255),
}


def colours_for(names: Collection[str]) -> dict[str, Colour]:
    """A key that is named for a colour has it. The others have those that are left."""
    known = _NAMED | _ALSO
    named = {name: known[word] for name in names for word in name.lower().replace("_", " ").split() if word in known}
    spare = cycle([colour for colour in _NAMED.values() if colour not in named.values()] or _NAMED.values())
    return {name: named.get(name) or next(spare) for name in names}
