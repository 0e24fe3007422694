"""Encoders. They know meshes, graphs and grids, and no generator."""
