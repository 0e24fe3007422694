"""The named places, the people, and their quests."""
