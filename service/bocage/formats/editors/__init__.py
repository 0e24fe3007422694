"""Reads the files of level editors, and writes new levels into them. No other file is ever opened."""
