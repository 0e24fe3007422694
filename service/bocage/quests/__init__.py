"""Text grammars: expansion, pairing, counting and English.

`compiler` turns a grammar into a `Program`, and a `Variant` is that program under one request's parameters, pins and
rules. `expander` runs a variant. Usually its first draws lead to a result. When they do not, it runs again with a
guide, which asks `search` what can still be completed, or asks `counting` where a numbered result lies. Those two
see a derivation only in `outline`: without any text that no choice depends on.
"""
