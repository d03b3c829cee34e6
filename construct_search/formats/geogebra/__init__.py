"""Reads a problem from a file that GeoGebra has saved."""
