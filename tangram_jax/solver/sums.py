"""Which lengths and angles the remaining pieces can add up to.

An edge between two convex corners must be covered exactly by whole sides, and a corner filled
exactly by whole corners. Most dead ends fail one of these tests long before they run out of room.
"""

import numpy as np
from jaxtyping import Int, UInt8

from puzzle_io.native import subroutine

BINS_PER_UNIT = 256  # in a leg or a radian
BINS = 4 * BINS_PER_UNIT  # nearly every greater length is a sum
ROUNDING_BINS = 2  # what rounding its terms to bins does to a sum

Sums = UInt8[np.ndarray, "2 bins"]  # the first row says which are sums; the second is scratch


def terms_of(values: list[list[float]]) -> Int[np.ndarray, "shapes terms"]:
    """The values that each shape can add, in bins. 0 pads."""
    bins = [{round(value * BINS_PER_UNIT) for value in some} - {0} for some in values]
    rows = [sorted(term for term in some if term < BINS) for some in bins]
    width = max(map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int64)


@subroutine
def add_up(terms: Int[np.ndarray, "shapes terms"], left: np.ndarray, sums: Sums) -> None:
    """Marks every sum with at most one term from each piece that is `left`."""
    now, before = sums[0], sums[1]
    for k in range(BINS):
        now[k] = k == 0
    for shape in range(len(left)):
        for _ in range(left[shape]):
            for k in range(BINS):
                before[k] = now[k]
            for term in terms[shape]:
                shifted = now[term:]
                for k in range(len(shifted) if term else 0):
                    shifted[k] |= before[k]


@subroutine
def is_sum(sums: Sums, value: float, error: float) -> bool:
    """Whether a sum lies within `error` of a value."""
    high = (value + error) * BINS_PER_UNIT + ROUNDING_BINS
    if high >= BINS or high < 0:
        return high >= 0
    low = (value - error) * BINS_PER_UNIT - ROUNDING_BINS
    for k in range(max(int(low + 1), 0), int(high) + 1):  # noqa: SIM110
        if sums[0, k]:
            return True
    return False
