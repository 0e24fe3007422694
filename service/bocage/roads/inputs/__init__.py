"""What a town is built on and among."""
