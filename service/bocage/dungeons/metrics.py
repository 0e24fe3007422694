"""What is measured of a mission. None of it depends on the layout."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from statistics import correlation

from typing_extensions import TypedDict

from bocage.dungeons.mission.graph import FOES, Mission, Room

MEANINGS = {
    "rooms": "Rooms.",
    "cycles": "Independent loops: doors, less rooms, plus one.",
    "dead_ends": "Rooms with one door.",
    "locks": "Locked doors.",
    "route": "Doors that the solution passes through.",
    "backtracking": "The share of those that lead into a room that it has been in.",
    "optional": "The share of the rooms that the solution never enters.",
    "danger_total": "The levels of all the enemies and bosses in the rooms of the solution, added up.",
    "danger_rise": "From -1 to 1: the rank correlation of a room's danger with how late the solution first enters it.",
}
OF_THE_LAYOUT = {
    "corridor_share": "The share of the floor that is outside rooms, doors included.",
    "fill": "The share of the map that is floor.",
}

_USUAL_LEVELS = {"enemy": 1, "boss": 10}


class MissionAnalysis(TypedDict):
    """Of a sample of results: the `share` that pass, the `failures` by their code, and the metrics' `medians`."""

    tried: int
    share: float
    failures: dict[str, int]
    medians: dict[str, float]


def measure(mission: Mission, route: Sequence[int]) -> dict[str, float]:
    """`route` is the rooms that the solution passes through."""
    rooms, moves, entered = len(mission.rooms), len(route) - 1, list(dict.fromkeys(route))
    dangers = [danger for room in entered if (danger := danger_of(mission.rooms[room]))]
    return {
        "rooms": rooms,
        "cycles": len(mission.doors) - rooms + 1,
        "dead_ends": sum(len(room.doors) == 1 for room in mission.rooms),
        "locks": sum(door.lock is not None for door in mission.doors),
        "route": moves,
        "backtracking": round((len(route) - len(entered)) / max(moves, 1), 4),
        "optional": round(1 - len(entered) / rooms, 4),
        "danger_total": sum(dangers),
        "danger_rise": round(_rise(dangers), 4),
    }


def danger_of(room: Room) -> float:
    """The sum of its foes' `level` tags."""
    levels = ((thing.tags.get("level"), _USUAL_LEVELS[thing.type]) for thing in room.things if thing.type in FOES)
    return sum(level if isinstance(level, int | float) and abs(level) < 1e9 else usual for level, usual in levels)


def _rise(dangers: list[float]) -> float:
    """Spearman's coefficient."""
    ordered = sorted(dangers)
    ranks = [bisect_left(ordered, danger) + bisect_right(ordered, danger) for danger in dangers]
    return correlation(range(len(ranks)), ranks) if len(set(ranks)) > 1 else 0.0
