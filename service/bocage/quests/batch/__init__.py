"""Large batches, in a numba kernel that reads the same operations as the expander does, and gives the same bytes."""
