"""Chooses among the candidate relations, weighing intent against chance."""
