"""Runs jobs for a server: its settings, worker processes and queue."""
