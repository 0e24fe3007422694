"""Roads between places, at least cost over the ground."""
