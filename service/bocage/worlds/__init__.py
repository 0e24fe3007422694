"""Whole regions from one grammar: a coarse plan of it all, and chunks that are pure functions of that."""
