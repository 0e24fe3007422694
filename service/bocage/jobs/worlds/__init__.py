"""The jobs on worlds."""
