"""Pieces, silhouettes, and the test of an answer."""
