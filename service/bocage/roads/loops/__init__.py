"""Closes loops in a network that has grown, and joins its parts."""
