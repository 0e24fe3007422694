"""The jobs under `/v1/levels`."""
