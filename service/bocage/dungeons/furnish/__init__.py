"""What is done on the finished tiles: placing things, checking, and walking the route."""
