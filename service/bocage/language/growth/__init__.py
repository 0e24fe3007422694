"""The statements of a growth grammar."""
