"""Gives each room a size and a shape that suit what it is for, or one of the designer's templates."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import inf
from typing import TypeVar

from bocage.core.diagnostics import TOP, Diagnostic, diagnostic, did_you_mean, excerpt, listing
from bocage.dungeons.mission.graph import Mission, Room
from bocage.dungeons.rooms.footprint import Footprint
from bocage.dungeons.rooms.shapes import SHAPES, footprint_of

Option = TypeVar("Option")
Templates = Mapping[str, Sequence[Footprint]]

_AREAS = {"tiny": (9, 14), "small": (15, 28), "medium": (30, 58), "large": (66, 100), "huge": (125, 170)}
_USUAL_SIZES = ("small", "small", "medium", "medium", "medium", "medium", "large")
_USUAL_SHAPES = {
    "tiny": ("oblong",),
    "small": ("oblong", "oblong", "oblong", "oblong", "round", "gallery", "L"),
    "medium": ("oblong", "oblong", "oblong", "L", "L", "T", "cross", "round", "octagon", "apse", "hall", "gallery"),
    "large": ("oblong", "hall", "hall", "cross", "round", "octagon", "apse", "cloister", "L"),
    "huge": ("nave", "nave", "hall", "cross", "round", "bastion"),
}
_CAVE_VARIANTS = 4
"""Of each size, and each is turned four ways. They are few so that they can be kept."""
_GRANDER, _GROWTH = 1.05, 1.1
_TILES_A_DOOR, _TILES_A_THING = 3, 4.5


def choose_footprints(
    mission: Mission, templates: Templates, words: Iterator[int], scale: float, crowded: Mapping[int, int]
) -> list[list[Footprint]]:
    """For each room, the ways in which it may be built. `crowded` counts the times that its things did not fit."""
    draws = [[next(words) / 2**32 for _ in range(5)] for _ in mission.rooms]
    chosen: dict[int, list[Footprint]] = {}
    largest = 0
    for number, room in sorted(enumerate(mission.rooms), key=lambda numbered: numbered[1].has("boss")):
        own = [each for each in templates.get(room.kind, ()) if len(each.spread) >= len(room.doors)]
        # Each time that things did not fit, a template must have twice the floor.
        own = [each for each in own if len(each.spots) >= len(room.things) << crowded.get(number, 0)]
        if own:
            chosen[number] = [own[int(draws[number][0] * len(own))]]
        elif room.has("boss"):
            least = _GRANDER * largest * (room.size in (None, "large", "huge"))
            chosen[number] = _built(room, draws[number], scale, least, crowded.get(number, 0))
        else:
            chosen[number] = _built(room, draws[number], scale, 0, crowded.get(number, 0))
            largest = max(largest, len(chosen[number][0].tiles))
    return [chosen[number] for number in range(len(mission.rooms))]


def unused_templates(mission: Mission, templates: Templates, shapes: Sequence[Footprint]) -> Iterator[Diagnostic]:
    kinds = {room.kind for room in mission.rooms}
    for kind in templates:
        if kind not in kinds:
            hint = str(did_you_mean(kind, kinds, f"Its kinds are {listing(sorted(kinds), most=20)}."))
            yield diagnostic("warning", "unused-template", f"No room is of the kind `{excerpt(kind)}`.", TOP, hint)
    skipped = (
        number for number, room in enumerate(mission.rooms) if room.kind in templates and shapes[number].walls is None
    )
    for number in skipped:
        room = mission.rooms[number]
        message = (
            f"No template suits {mission.label(number)}, with {len(room.doors)} doors and {len(room.things)} things."
        )
        yield diagnostic("warning", "template-skipped", message, room.at, "Add one with more doorways, or more floor.")


def _built(room: Room, draws: list[float], scale: float, least: float, crowded: int) -> list[Footprint]:
    """One shape, both ways round. It grows until it has floor for its things, and doorways to spare."""
    for_size, for_area, for_shape, for_aspect, for_turn = draws
    size = room.size or _usual_size(room, for_size)
    name = room.shape or _usual_shape(room, "huge" if least else size, for_shape)
    spots = (
        bool(room.things) * (_TILES_A_DOOR * len(room.doors) + _TILES_A_THING * len(room.things)) * (1 + crowded / 2)
    )
    least = max(least, 1.5 * min(len(room.doors), 24) ** 2 * scale)  # A hub needs a length of wall for each neighbour.
    low, high = _AREAS[size]
    area = max((low + (high - low) * for_area) * scale, least, spots)
    variant, turns = divmod(int(for_turn * 4 * _CAVE_VARIANTS), 4)
    for growth in count():
        shape = SHAPES[name]
        sides = shape.sides(area * _GROWTH**growth, _one_of(shape.aspects, for_aspect))
        ways = [footprint_of(name, *sides, variant * shape.is_cave, (turns + more) % 4) for more in (0, 1)]
        if (
            len(ways[0].tiles) >= least
            and len(ways[0].spots) >= spots
            and all(way.has_doorways_for(len(room.doors)) for way in ways)
        ):
            break
        if len(room.doors) > {"diamond": 3, "round": 4}.get(name, inf):  # Their flat walls hardly grow with them.
            name = "octagon"
    return ways


def _usual_size(room: Room, draw: float) -> str:
    if room.has("boss"):
        return "huge"
    if len(room.doors) > 3:
        return "large"
    return "small" if len(room.doors) == 1 and draw < 0.6 else _one_of(_USUAL_SIZES, draw)


def _usual_shape(room: Room, size: str, draw: float) -> str:
    if room.style == "caves":
        return "cavern" if size in ("large", "huge") else "cave"
    return _one_of(_USUAL_SHAPES[size], draw)


def _one_of(options: Sequence[Option], draw: float) -> Option:
    return options[int(draw * len(options))]
