"""What stands on the lots: a placement rule chooses each building's use, and its wings are fitted to its lot."""
