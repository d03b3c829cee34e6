"""Proofs that a problem has no construction, and constructions from formulas."""
