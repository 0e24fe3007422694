"""What every part shares: random streams, limits and budgets, errors, caches."""
