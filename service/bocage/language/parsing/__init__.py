"""Cuts a file into statements, and parses their parts."""
