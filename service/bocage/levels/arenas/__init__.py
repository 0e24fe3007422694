"""Levels as agents meet them: the rules of play, and the pictures of it."""
