"""A tree as data, or as a picture."""
