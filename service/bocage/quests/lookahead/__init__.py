"""Search and counting, for when a plain expansion could meet a dead end, or results must be numbered."""
