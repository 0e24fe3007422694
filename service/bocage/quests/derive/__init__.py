"""Whole results: by weight, by number, or bred from others."""
