"""Candidate relations of length: ratios, points that divide a segment, sums and products."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from construct_search.infer.candidates.odds import (
    CAPTIONED,
    POWERS,
    RATIOS,
    SHARES,
    Number,
    favouring,
    neighbours,
)
from construct_search.infer.candidates.points import MAIN, Group, stirs
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import Relation, Salience, raised
from construct_search.infer.terms import Term

ADJOINING = 3.0  # how much likelier two lengths are compared where they share an end
ALIKE = 2.0  # or where both are radii, or both distances from lines
OFF_THE_LINE = 0.05  # for a point that divides a segment which isn't drawn through it
MIRROR = 20.0  # how much likelier such a point is a midpoint, since half turns need no line
MAX_DIVIDING, MAX_SUMMED = 24, 36


def in_ratio(first: Term, second: Term, ratio: Number) -> Relation:
    """That the first length is `ratio` times the second."""
    factor = "" if ratio.value == 1 else f"{ratio.formula} * "
    return Relation("ratio", (first, factor, second), (first, second), (1, -ratio.value))


def _adjoining(lengths: Group) -> np.ndarray:
    index: dict[Term, int] = {}
    ends = np.array(
        [[index.setdefault(t.parts[k], len(index)) for k in (0, -1)] for t in lengths.terms], int
    ).reshape(-1, 2)
    first, last = ends.T[:, :, None]
    return (first == first.T) | (first == last.T) | (last == first.T) | (last == last.T)


def ratios(scene: Scene) -> Iterator[Relation]:
    lengths = scene.lengths
    size, adjoining = lengths.at.real, _adjoining(lengths)
    kinds = np.array([length.kind for length in lengths.terms], str)
    is_alike = (kinds[:, None] == kinds) & (kinds != "length")
    weights = np.outer(lengths.weights, lengths.weights)
    weights *= np.where(adjoining, ADJOINING, 1) * np.where(is_alike, ALIKE, 1)
    shares = scene.shares(np.triu(weights, 1), size[:, :, None] / size[:, None])
    a, b = np.nonzero(scene.is_worthwhile(shares))
    a, b, shares = *np.where(size[0, a] > size[0, b], (a, b), (b, a)), shares[a, b]
    table = favouring(RATIOS, [max(r, 1 / r) for r in scene.layout.diagram.ratios])
    ratio = size[0, a] / size[0, b]
    pairs, numbers = neighbours(table, ratio, scene.tolerance * ratio / size[0, b])
    odds = shares[pairs] * np.array([number.liking for number in table])[numbers]
    if scene.layout.diagram.halves_area:  # a disc within one of twice its area
        is_root_two = np.array([number.formula == "sqrt(2)" for number in table])[numbers]
        odds[is_root_two & ((kinds[a] == "radius") & (kinds[b] == "radius"))[pairs]] = CAPTIONED
    for (k,) in scene.likeliest(odds):
        first, second, number = a[pairs[k]], b[pairs[k]], table[numbers[k]]
        is_seen = min(lengths.weights[[first, second]]) >= 1 and number.value == 1
        is_seen &= adjoining[first, second] | is_alike[first, second]
        yield in_ratio(lengths.terms[first], lengths.terms[second], number)._replace(
            odds=odds[k], salience=Salience.MEASURED if is_seen else Salience.HIDDEN
        )


def _division(p: Term, a: Term, b: Term, share: Number) -> Relation:
    weights = (-1, 1 - share.value, share.value)
    if share.formula == "1/2":
        return Relation("midpoint", (p, a, b), (p, a, b), weights, salience=Salience.MEASURED)
    return Relation("divides", (p, a, b, share.formula), (p, a, b), weights)


def divisions(scene: Scene) -> Iterator[Relation]:
    points = scene.points.heaviest(MAX_DIVIDING)
    count, at = len(points.terms), points.at
    # A share of a half is a share of the whole, and must not be counted twice.
    is_seen = np.array([point.kind != "midpoint" for point in points.terms], bool)
    spans, in_line = (scene.spans + scene.spans.T)[:count, :count], scene.in_line[:count, :count]
    with np.errstate(divide="ignore", invalid="ignore"):  # indexed by p, a and b
        share = (at[:, :, None, None] - at[:, None, :, None]) / (at[:, None] - at[..., None])[
            :, None
        ]
        off = np.abs(share[0].imag * (at[0] - at[0, :, None]))
        is_nearer = (share[0].real > 0) & (share[0].real <= 1 / 2) & np.outer(is_seen, is_seen)
        is_drawn = (off < scene.tolerance) & in_line
        weights = (points.weights * (points.weights >= MAIN))[:, None, None] * spans * is_nearer
        shares = scene.shares(weights * np.where(is_drawn, 1, OFF_THE_LINE), share)
    p, a, b = np.nonzero(scene.is_worthwhile(MIRROR * shares) & (off < scene.tolerance))
    printed: list[Fraction] = [1 / (1 + max(r, 1 / r)) for r in scene.layout.diagram.ratios]
    table = favouring(SHARES, printed)
    reach = scene.tolerance / np.abs(at[0, a] - at[0, b])
    triples, numbers = neighbours(table, share[0, p, a, b].real, reach)
    odds = shares[p, a, b][triples] * np.array([number.liking for number in table])[numbers]
    is_half = np.array([number.value == 1 / 2 for number in table])[numbers]
    odds *= np.where(is_half & ~is_drawn[p, a, b][triples], MIRROR, 1)
    for (k,) in scene.likeliest(odds):
        point, start, end = (points.terms[some[triples[k]]] for some in (p, a, b))
        yield _division(point, start, end, table[numbers[k]])._replace(odds=odds[k])


def _sum(power: int, left: list[Term], right: list[Term]) -> Relation:
    weights = (1,) * len(left) + (-1,) * len(right)
    form = f"sum {power} of {len(right)}"
    return Relation(form, (*left, *right), (*left, *right), weights, power=power)


def sums(scene: Scene) -> Iterator[Relation]:
    """Sums of lengths, of their squares and of their reciprocals, and products."""
    lengths = scene.lengths
    is_loose = stirs(lengths.at)
    some = [np.flatnonzero(kind)[: MAX_SUMMED // 2] for kind in (is_loose, ~is_loose)]
    lengths = lengths.take(np.concatenate(some))
    count = len(lengths.terms)
    for power, liking in POWERS.items():
        # The last column is nothing, so that one length can stand alone. Not so in a product.
        values = np.pad(raised(lengths.at.real, power), ((0, 0), (0, 1)))
        slopes = np.append(lengths.at[0].real ** (power - 1) * (abs(power) or 1), 0)
        a, b = np.triu_indices(count + bool(power))
        a, b = a[a < count], b[a < count]
        weights = np.append(lengths.weights, 1)
        total, weight = values[:, a] + values[:, b], weights[a] * weights[b]
        misses = total[:, :, None] - total[:, None]
        is_apart = (a[:, None] != a) & (a[:, None] != b) & (b[:, None] != a) & (b[:, None] != b)
        is_mixed = (a != b) & (b < count)  # else both sides are one length, which is a ratio
        choices = is_apart & is_mixed[:, None] & (~is_mixed | (a[:, None] < a))
        odds = liking * scene.shares(np.outer(weight, weight) * choices, misses)
        steepness = slopes[a] + slopes[b]
        for left, right in scene.likeliest(odds, misses[0] / steepness[:, None]):
            sides = [[lengths.terms[k] for k in (a[s], b[s]) if k < count] for s in (left, right)]
            yield _sum(power, *sides)._replace(odds=odds[left, right])
