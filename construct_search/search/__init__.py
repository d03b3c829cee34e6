"""Finds constructions. The kernel does the geometry; these modules keep the incumbent."""
