"""Levels as drawings."""
