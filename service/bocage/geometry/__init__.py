"""Vectors, meshes, scenes and axes, which know no generator and no file format."""
