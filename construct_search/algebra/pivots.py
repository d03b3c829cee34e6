"""Chooses which variable to take out of some equations next, and with which of them."""

import math
import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

from construct_search.algebra.polynomials import Polynomial

NOISE = 0.5


class Pivot(NamedTuple):
    growth: float  # roughly, in the other equations' degrees
    variable: int
    equation: int  # its index


def pivots(
    equations: Sequence[Polynomial], variables: Collection[int], rng: random.Random | None
) -> list[Pivot]:
    """For each of the variables that two equations share, its equation of the lowest degree.

    The order of elimination matters greatly and can only be guessed, so `rng` can vary it.
    """
    degrees = [{v: int(row[v]) for v in variables} for row in (p.degrees() for p in equations)]
    totals = [int(p.total_degree()) for p in equations]
    strides = [p.deflation_index()[0] for p in equations]
    found = []
    for v in variables:
        holders = [k for k, row in enumerate(degrees) if row[v] > 0]
        if len(holders) < 2:
            continue
        stride = math.gcd(*(int(strides[k][v]) for k in holders)) or 1
        own, total, _, k = min((degrees[k][v], totals[k], len(equations[k]), k) for k in holders)
        growth = sum(
            (totals[j] * own + (total - own) * degrees[j][v]) / stride - totals[j]
            for j in holders
            if j != k
        )
        tie_break = math.log(len(equations[k]) + 1)
        found.append(
            Pivot((growth + tie_break) * (rng.lognormvariate(0, NOISE) if rng else 1), v, k)
        )
    return sorted(found)
