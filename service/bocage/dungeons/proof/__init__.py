"""What is proved of a mission before it is laid out, and the route that wins it."""
