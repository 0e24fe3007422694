"""A town's roads, bridges and lots as triangles."""
