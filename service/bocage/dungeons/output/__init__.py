"""A dungeon as records, a picture, a graph, or a map for an editor."""
