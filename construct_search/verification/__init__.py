"""Decides whether steps solve a problem, on its own figure and on others."""
