"""Heightmaps, and their meshes."""
