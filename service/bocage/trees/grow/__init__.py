"""The space around a tree, as a world for the growth engine."""
