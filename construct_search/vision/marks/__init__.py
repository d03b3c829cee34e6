"""Reads the marks that state relations: ticks, squares, arcs and printed values."""
