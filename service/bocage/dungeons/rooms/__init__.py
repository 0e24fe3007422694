"""The floor of each room, before it has a place."""
