"""Tools for working on Bocage. They are not part of the package."""
