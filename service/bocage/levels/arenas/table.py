"""The arena of each problem that can be played. A new one is a file here, and a line below."""

from bocage.levels.arenas.arena import Arena
from bocage.levels.arenas.dungeon import DungeonArena
from bocage.levels.arenas.games import GameArena
from bocage.levels.arenas.maze import MazeArena
from bocage.levels.arenas.scroller import ScrollerArena
from bocage.levels.arenas.siege import SiegeArena
from bocage.levels.arenas.sokoban import SokobanArena
from bocage.levels.arenas.track import TrackArena

ARENAS: dict[str, type[Arena]] = {
    "maze": MazeArena,
    "dungeon": DungeonArena,
    "sokoban": SokobanArena,
    "platformer": ScrollerArena,
    "course": ScrollerArena,
    "sticks": GameArena,
    "connect": GameArena,
    "track": TrackArena,
    "siege": SiegeArena,
}
