"""Numbers as integer keys, and the sorts that find equal ones.

A key, a cost and an index are packed into one integer, since sorting values is several times
faster than sorting indices.
"""

from collections.abc import Iterator

import numpy as np
from jaxtyping import Bool, Complex, Float, Int

Indices = Int[np.ndarray, "*n"]
Table = Int[np.ndarray, "rows columns"]

KEY_STEP = 2.0**-31  # numbers this close get one key, unless they straddle a step
RIGHT_ANGLE = round(1 / KEY_STEP)  # between the keys of two directions
APART = RIGHT_ANGLE // 3 + 1  # a multiple of it, added to keys, keeps groups of them apart
_SKEW = (0.7548776662, 0.5698402910)  # weights in no simple ratio
_INDEX_BITS, _COST_BITS, _KEY_BITS, _FILTER_BITS = 18, 8, 37, 20
_INDEX, _COST, _KEY, _FILTER = (
    (1 << bits) - 1 for bits in (_INDEX_BITS, _COST_BITS, _KEY_BITS, _FILTER_BITS)
)
_KEY_SHIFT = _COST_BITS + _INDEX_BITS


@np.errstate(invalid="ignore")  # a NaN gets some key, and a plan that uses it fails its check
def quantised(values: Float[np.ndarray, "*n"]) -> Indices:
    """Numbers as keys."""
    return np.rint(values / KEY_STEP).astype(np.int64)


def folded(at: Complex[np.ndarray, "*n"]) -> Float[np.ndarray, "*n"]:
    """One number for each place, which two places share only by a remote chance."""
    return at.real * _SKEW[0] + at.imag * _SKEW[1]


def direction_keys(offsets: Complex[np.ndarray, "*n"]) -> Indices:
    """The slope of a line, by a measure in which a right angle flips the highest bit."""
    x, y = offsets.real, offsets.imag
    slopes = y / np.copysign(np.abs(x) + np.abs(y) + np.finfo(float).tiny, x)
    return quantised(slopes) & (2 * RIGHT_ANGLE - 1)


def _sorted(keys: Indices, costs: Float[np.ndarray, "n"]) -> Indices:
    keys, half_moves = keys[:_INDEX], np.minimum(2 * costs[:_INDEX], _COST).astype(np.int64)
    packed = ((keys & _KEY) << _COST_BITS | half_moves) << _INDEX_BITS | np.arange(len(keys))
    packed.sort()
    return packed


def cheapest_of_each(keys: Indices, costs: Float[np.ndarray, "n"]) -> tuple[Indices, Indices]:
    """For each key, where its least cost is, and how often the key occurs."""
    packed = _sorted(keys, costs)
    ordered = packed >> _KEY_SHIFT
    starts = np.flatnonzero(np.r_[len(packed) > 0, ordered[1:] != ordered[:-1]])
    return packed[starts] & _INDEX, np.r_[starts[1:], len(packed)][: len(starts)] - starts


class Lookup:
    """Finds many keys among many, most of which are not there."""

    def __init__(self, keys: Indices, costs: Float[np.ndarray, "n"]) -> None:
        self._packed = np.append(_sorted(keys, costs), np.iinfo(np.int64).max)
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        self._filter[keys & _FILTER] = True

    def find(self, keys: Table) -> tuple[Indices, Indices, Indices]:
        """The rows and columns of those that are there, and the cheapest entry for each."""
        likely = np.flatnonzero(self._filter.take(keys & _FILTER))
        sought = keys.ravel()[likely] & _KEY
        found = self._packed[np.searchsorted(self._packed, sought << _KEY_SHIFT)]
        is_there = (found >> _KEY_SHIFT == sought) & (sought != _KEY)
        rows, columns = np.divmod(likely[is_there], keys.shape[1])
        return rows, columns, found[is_there] & _INDEX


def pairs_in_rows(
    keys: Table, is_valid: Bool[np.ndarray, "rows columns"]
) -> Iterator[tuple[Indices, Int[np.ndarray, "n 2"]]]:
    """Rows, with the first two columns of a key; then with the first of keys 2k and 2k + 1."""
    columns = np.arange(keys.shape[1])
    packed = np.where(is_valid, keys, -2 * (columns + 1)) << _INDEX_BITS | columns
    packed.sort()
    packed = packed.ravel()
    ordered = packed >> _INDEX_BITS
    close = (
        np.flatnonzero(ordered[1:] ^ ordered[:-1] == 1),
        np.flatnonzero(ordered[1:] == ordered[:-1]),
    )
    adjacent, equal = close
    starts = equal[ordered[equal - 1] != ordered[equal]]
    runs = np.r_[0, starts][np.searchsorted(starts, adjacent, "right")]
    for first, second in (
        (starts, starts + 1),
        (np.where(ordered[runs] == ordered[adjacent], runs, adjacent), adjacent + 1),
    ):
        yield first // len(columns), packed[np.stack([first, second], 1)] & _INDEX
