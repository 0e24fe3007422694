"""The operators that make and change each kind of level."""
