"""From a parsed text grammar to its program, with its mistakes."""
