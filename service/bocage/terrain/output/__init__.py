"""A terrain as a scene, or as a picture."""
