"""Shapes and their arithmetic, in floats or at any precision."""
