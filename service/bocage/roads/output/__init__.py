"""A town as data, as a map, or as meshes."""
