"""Placement rules: text rules whose guards and weights read a place, and whose result is one word with tags, or nil.

`rules` compiles one, with `formulas` for its expressions, and `drawing` evaluates it for all the `candidates` at once.
"""
