"""The numbers that diagrams like, and how much. The likings of each table sum to about one."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

GOLDEN = (1 + math.sqrt(5)) / 2
CAPTIONED = 30.0  # the liking of a number that the picture itself prints


class Number(NamedTuple):
    formula: str  # in the text language
    value: float
    liking: float


def _fractions(largest: int) -> list[Fraction]:
    """Those above one, with neither part above `largest`."""
    return sorted({Fraction(p, q) for p in range(2, largest + 1) for q in range(1, p)})


def _rarity(ratio: Fraction) -> float:
    return float(ratio.numerator * ratio.denominator) ** -2


def _tabled(*numbers: Number) -> tuple[Number, ...]:
    """In order, and without those that an earlier entry gives."""
    firsts = {round(number.value, 9): number for number in reversed(numbers)}
    return tuple(firsts[value] for value in sorted(firsts))


RATIOS = _tabled(
    Number("1", 1, 0.7),
    Number("sqrt(2)", math.sqrt(2), 0.05),
    Number("sqrt(3)", math.sqrt(3), 0.04),
    Number("(1 + sqrt(5)) / 2", GOLDEN, 0.01),
    Number("(1 + sqrt(2))", 1 + math.sqrt(2), 0.001),
    *(Number(str(r), float(r), 0.25 * _rarity(r)) for r in _fractions(12)),
    *(Number(f"sqrt({r})", math.sqrt(r), 0.04 * _rarity(r)) for r in _fractions(13)),
)

# The share of a segment at which a point divides it, from the nearer end.
_SHARES = {"1/2": 0.6, "1/3": 0.07, "1/4": 0.03, "2/5": 0.03, "1/5": 0.015, "1/6": 0.008}
SHARES = _tabled(
    *(Number(share, float(Fraction(share)), liking) for share, liking in _SHARES.items()),
    Number("(3 - sqrt(5)) / 2", 1 / GOLDEN**2, 0.025),
    *(Number(str(1 / r), float(1 / r), 0.1 / r.numerator**2) for r in _fractions(12) if r > 2),
)

_DEGREES = {"0": 0.4, "90": 0.5, "60": 0.08, "45": 0.06, "30": 0.05, "15": 0.02, "75": 0.015,
            "72": 0.02, "36": 0.01, "54": 0.005, "18": 0.005, "22.5": 0.005,
            "67.5": 0.002}  # fmt: skip
DEGREES = _tabled(
    *(Number(text, float(text), liking) for text, liking in _DEGREES.items()),
    *(Number(f"{180 * k}/7", 180 * k / 7, 0.002) for k in (1, 2, 3)),
    *(Number(str(k), k, 0.001) for k in range(10, 90, 10)),
    *(Number(str(k), k, 0.002) for k in range(3, 90, 3)),
    *(Number(f"{k / 2:g}", k / 2, 0.0002) for k in range(15, 180, 15)),
    *(Number(f"{180 * k}/17", 180 * k / 17, 0.0001) for k in range(1, 9)),
    *(Number(str(k), k, 0.0002) for k in range(1, 90)),
)
ANGLE_MULTIPLES = {1: 0.3, 2: 0.02, 3: 0.01}

# Sums of lengths: the power that they are raised to, with 0 for a product, and the liking.
POWERS = {1: 0.1, 2: 0.1, 0: 0.15, -1: 0.03}


def favouring(table: tuple[Number, ...], printed: list[Fraction]) -> tuple[Number, ...]:
    """A table in which the numbers that a caption prints are much liked."""
    return _tabled(*(Number(str(number), float(number), CAPTIONED) for number in printed), *table)


def neighbours(table: tuple[Number, ...], values: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Rows of an index into `values`, and one into the table of a number within `reach` of it."""
    known = np.array([number.value for number in table])
    low, high = np.searchsorted(known, values - reach), np.searchsorted(known, values + reach)
    which = np.repeat(np.arange(len(values)), high - low)
    return np.stack([which, low[which] + np.arange(len(which)) - np.searchsorted(which, which)])
