"""Land as a picture, a scene or plain data."""
