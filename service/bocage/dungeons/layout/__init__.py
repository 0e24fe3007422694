"""Gives each room a place, and each door a corridor."""
