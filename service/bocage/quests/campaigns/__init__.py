"""Quests in a row, each drawn with the facts that those before it leave."""
