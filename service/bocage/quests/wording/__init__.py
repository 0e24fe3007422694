"""How picks become text: spacing, articles, plurals and tenses."""
