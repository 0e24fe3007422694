"""`roads` and `terrain`, and the reading of the shapes and rasters that they take."""
