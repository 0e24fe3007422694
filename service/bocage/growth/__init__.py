"""The L-system engine: rule tables, the turtle, and the drivers that rewrite strings and tips."""
