"""The notation: from a file's bytes to its parsed form, with diagnostics. It generates nothing."""
