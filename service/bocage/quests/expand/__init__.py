"""One expansion, from left to right."""
