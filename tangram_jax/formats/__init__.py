"""Turns files into silhouettes."""
