"""The heights: an outline of the land, raised by uplift and cut by rivers."""
