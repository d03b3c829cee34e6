"""Drawings of figures and answers."""
