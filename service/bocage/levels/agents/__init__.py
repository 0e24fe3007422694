"""Players that say how hard and how fair a level is."""
