"""Land that water has shaped. Metres, x east, y north, z up."""
