"""Games for two players: their rules, minimax, and play by a table of values."""
