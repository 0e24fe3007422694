"""The land between the roads."""
