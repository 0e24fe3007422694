"""From a parsed growth grammar to tables and bytecode. Nothing here needs numba."""
