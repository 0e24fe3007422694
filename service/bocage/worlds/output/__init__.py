"""A world or a chunk as plain data, a map, a scene or a grid."""
