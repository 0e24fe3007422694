"""Searches that play a level, and so prove that it can be won, or that it cannot."""
