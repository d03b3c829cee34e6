"""Writes steps for constructions whose method is known: the classical ones, and any recipe."""
