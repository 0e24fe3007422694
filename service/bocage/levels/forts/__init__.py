"""Forts of loose blocks: their DNA, how they are built, and how they fall."""
