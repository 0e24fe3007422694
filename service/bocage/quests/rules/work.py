"""What counts as a step of work, besides an expansion."""

CHARACTERS_A_STEP = 32
"""Building this much text counts as a step of work."""
SHORT_TEXT = 1024
"""Shorter texts are not worth measuring, one by one."""
FEW_STEPS = 8
"""A quest with more is charged for the text of their arguments."""
