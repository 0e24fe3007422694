"""Levels as DNA: the problems that measure them, and what breeds, solves and draws them."""
