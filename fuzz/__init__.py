"""Coverage-guided fuzzing of all that Bocage parses by itself. Run it with `python -m fuzz`."""
