"""What a finished network's streets are, and its measures."""
