"""A program under one request's parameters and pins: what each choice offers, once its pairings are enforced."""
