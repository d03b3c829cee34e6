"""Finds figures, and the pieces in them, in pixels."""
