"""From a derivation, or from DNA, to steps; and from steps to a graph of rooms."""
