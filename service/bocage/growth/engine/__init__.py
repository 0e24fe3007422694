"""The loop over generations, and the drivers that make each from the last."""
