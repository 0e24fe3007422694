"""Words a finished derivation again, in another language, from a gettext file."""
