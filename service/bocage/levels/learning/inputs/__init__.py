"""From the files that a designer posts to grids of tiles."""
