"""What `check` tells of a growth grammar."""
