"""From a skeleton to triangles."""
