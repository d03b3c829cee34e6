"""Constructions as a class would be taught them: a few named steps, not the fewest moves."""
