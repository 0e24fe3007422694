"""From a heightmap to triangles."""
