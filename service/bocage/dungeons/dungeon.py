"""A finished dungeon."""

from collections.abc import Sequence
from dataclasses import dataclass

from bocage.core.diagnostics import Diagnostic
from bocage.dungeons.furnish.tiles import FLOOR, Tiles
from bocage.dungeons.layout.arranging import FloorPlan
from bocage.dungeons.metrics import measure
from bocage.dungeons.mission.graph import Mission
from bocage.dungeons.rooms.footprint import Integers


@dataclass(frozen=True, eq=False)
class Dungeon:
    """Places are rows of (x, y), with y down."""

    mission: Mission
    plan: FloorPlan
    tiles: Tiles
    door_places: Integers
    door_steps: Integers
    """The step through each door, from its source."""
    thing_places: Integers
    route: list[int]
    """The rooms that the solution passes through."""
    walk: Integers
    warnings: Sequence[Diagnostic] = ()

    def metrics(self) -> dict[str, float]:
        floor = int((self.tiles == FLOOR).sum())
        in_rooms = sum(len(shape.tiles) for shape in self.plan.shapes)
        shares = {"corridor_share": 1 - in_rooms / floor, "fill": floor / self.tiles.size}
        return measure(self.mission, self.route) | {name: round(share, 4) for name, share in shares.items()}
