"""Tracery's grammars, in whatever file holds them."""
