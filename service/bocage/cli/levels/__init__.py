"""`bocage levels`, and its commands."""
