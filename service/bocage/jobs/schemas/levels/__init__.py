"""The schemas of the routes under `/v1/levels`."""
