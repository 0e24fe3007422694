"""What is decided for the whole world at once: where things stand, the roads between them, and the parcels."""
