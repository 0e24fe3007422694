"""Level files as people keep them: with several levels, titles and comments."""
