"""What is made only where it is asked for: streets and buildings, the levelled ground, and plants."""
