"""Reads the letters and numbers in a diagram."""
