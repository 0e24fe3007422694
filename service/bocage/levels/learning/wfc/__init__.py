"""Overlapping wave function collapse (Gumin, 2016)."""
