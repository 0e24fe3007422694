"""From a level's metrics to a verdict."""
