"""Dungeons, from missions: what the player does comes first, and the floor plan is found to fit it."""
