"""A generative adversarial network for scrolling levels, in numpy."""
