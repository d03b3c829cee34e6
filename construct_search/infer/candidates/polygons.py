"""Candidate relations of regular polygons, which the eye takes in whole."""

import cmath
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from construct_search.infer.candidates.points import MAIN, stirs
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import Relation, Salience
from construct_search.infer.terms import Term, term

SIDES = np.arange(3, 21)
WHOLE = 1.0  # the odds that a polygon which looks regular all round is meant to be
# The liking of a lone chord as a side of the inscribed polygon.
CHORDS = {
    3: 0.08,
    4: 0.08,
    5: 0.1,
    6: 0.1,
    7: 0.02,
    8: 0.03,
    9: 0.01,
    10: 0.03,
    12: 0.02,
    15: 0.01,
}


def _turned(image: Term, start: Term, pivot: Term, degrees: Fraction, odds: float) -> Relation:
    """That a point is another, turned anticlockwise on the page about a pivot."""
    turn = cmath.rect(1, -np.radians(float(degrees)))
    operands, weights = (image, start, pivot, str(degrees)), (1, -turn, turn - 1)
    return Relation("rotated", operands, operands[:3], weights, odds=odds)


def _cycle(scene: Scene, corners: np.ndarray, a: int, b: int, sides: int) -> list[int] | None:
    """The polygon that goes on from one side, if each corner is about where it would be."""
    at, cycle, turn = scene.points.at[0], [a, b], cmath.rect(1, cmath.tau / sides)
    for _ in range(sides - 1):
        expected = at[cycle[-1]] + (at[cycle[-1]] - at[cycle[-2]]) * turn
        cycle.append(corners[np.abs(at[corners] - expected).argmin()])
        if abs(at[cycle[-1]] - expected) > scene.tolerance:
            return None
    is_drawn = scene.in_line[cycle[:-1], cycle[1:]].all()
    return cycle[:-1] if cycle[-1] == a and is_drawn else None


def regular_polygons(scene: Scene) -> Iterator[Relation]:
    points = scene.points
    corners, at = np.flatnonzero(points.weights >= MAIN), points.at[0]
    a, b = corners[np.argwhere(np.triu(scene.in_line[np.ix_(corners, corners)], 1))].T
    a, b, counts = np.r_[a, b], np.r_[b, a], SIDES[len(corners) >= SIDES]
    third = at[b, None] + (at[b] - at[a])[:, None] * np.exp(2j * np.pi / counts)
    is_begun = (np.abs(third[..., None] - at[corners]) < scene.tolerance).any(-1)
    for side, k in np.argwhere(is_begun):
        sides = int(counts[k])
        cycle = _cycle(scene, corners, a[side], b[side], sides)
        if cycle and len(set(cycle)) == sides:
            start, pivot, image = (points.terms[corner] for corner in cycle[:3])
            relation = _turned(image, start, pivot, 180 - Fraction(360, sides), WHOLE)
            yield relation._replace(salience=Salience.MEASURED)


def inscribed_sides(scene: Scene) -> Iterator[Relation]:
    points, circles = scene.main, scene.circles
    for k, circle in enumerate(circles.terms):
        spokes = (points.at - circles.at[:, [k]]) / circles.way[:, [k]]
        rim = np.flatnonzero(
            np.abs(np.abs(spokes[0]) - 1) * circles.way[0, k].real < scene.tolerance
        )
        turns = spokes[:, rim, None] / spokes[:, None, rim]
        weights = np.outer(points.weights[rim], points.weights[rim]) * stirs(turns)
        shares = scene.shares(weights * (turns[0].imag < 0), turns)
        for sides, liking in CHORDS.items():
            misses = (turns[0] - cmath.rect(1, -cmath.tau / sides)) * circles.way[0, k]
            for p, q in scene.likeliest(liking * shares, misses):
                ends, degrees = (points.terms[rim[p]], points.terms[rim[q]]), Fraction(360, sides)
                yield _turned(*ends, term("center", circle), degrees, liking * shares[p, q])
