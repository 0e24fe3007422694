"""The one fixed set of compiled functions that runs every growth grammar."""
