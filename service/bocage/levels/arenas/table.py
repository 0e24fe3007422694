"""The arena of each problem that can be played. A new one is a file here, and a line below."""

from bocage.levels.arenas.arena import Arena

ARENAS: dict[str, type[Arena]] = {}
