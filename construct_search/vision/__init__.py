"""Reads a diagram: ink, then fitted objects, then an exact problem."""
