"""What the problems whose DNA is a grid of tiles share."""
