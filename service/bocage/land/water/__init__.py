"""Rivers, lakes and the sea, and their beds in the heights."""
