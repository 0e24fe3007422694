"""Levels in the style of examples: by wave function collapse, or by a GAN."""
