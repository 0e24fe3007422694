"""Kart tracks: their shape, their measures, how they are bred, and the kart that drives them."""
