"""The street map, as a world for the growth engine."""
