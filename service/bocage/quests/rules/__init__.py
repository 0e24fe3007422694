"""The compiled form of a text grammar, and what can be told from its rules alone."""
