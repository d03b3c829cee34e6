"""Candidate relations of direction: angles of a simple size, and angles that are equal."""

import math
from collections.abc import Iterator

import numpy as np

from construct_search.infer.candidates.odds import (
    ANGLE_MULTIPLES,
    DEGREES,
    Number,
    favouring,
    neighbours,
)
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import Relation, Salience, within_half_turn
from construct_search.infer.terms import Term, term

SHORT_LINE = 0.5  # of the figure's size: the tolerance turns such a line by this much more
APART = 0.2  # for two lines that meet at no point of the figure
SAME_CORNER, SAME_SIDE = 3.0, 2.0  # how much likelier two angles are compared where they share it
MAX_CORNERS = 120


def at_angle(first: Term, second: Term, degrees: Number) -> Relation:
    """That the first line, turned anticlockwise on the page, is parallel to the second."""
    form = {0: "parallel", 90: "perpendicular"}.get(degrees.value, "angle")  # type: ignore[call-overload]
    terms = term("heading", first), term("heading", second)
    operands = first, second, degrees.formula
    return Relation(form, operands, terms, (1, -1), math.radians(degrees.value))


def angle_times(larger: tuple[Term, Term], smaller: tuple[Term, Term], times: int) -> Relation:
    """That the turn from one line to another is so many times that between two more."""
    terms = tuple(term("heading", line) for line in (*larger, *smaller))
    form = "equal angles" if times == 1 else "multiple angle"
    return Relation(form, (*larger, *smaller, str(times)), terms, (1, -1, -times, times))


def _linked(scene: Scene) -> np.ndarray:
    """Whether two drawn lines meet, or meet one more, or else are not both segments."""
    on = (scene.on(scene.main, scene.lines) & scene.within(scene.main)).astype(float)
    meet = on.T @ on
    is_endless = np.array([len(scene.layout.items[t.item].ends) < 2 for t in scene.lines.terms])
    return (meet @ meet > 0) | is_endless | is_endless[:, None] if len(meet) else meet > 0


def simple_angles(scene: Scene) -> Iterator[Relation]:
    lines, linked = scene.directions, _linked(scene)
    turns = within_half_turn(np.angle(lines.way[:, :, None] / lines.way[:, None]))
    shares = scene.shares(np.triu(np.outer(lines.weights, lines.weights), 1), turns)
    a, b = np.nonzero(scene.is_worthwhile(shares))
    a, b, shares = *np.where(turns[0, a, b] > 0, (a, b), (b, a)), shares[a, b]
    printed = [min(d % 180, -d % 180) for d in scene.layout.diagram.degrees]
    table = favouring(DEGREES, printed)
    reach = np.degrees(scene.tolerance / SHORT_LINE)
    pairs, numbers = neighbours(table, np.degrees(turns[0, a, b]), reach)
    odds = shares[pairs] * np.array([number.liking for number in table])[numbers]
    for (k,) in scene.likeliest(odds):
        first, second, degrees = a[pairs[k]], b[pairs[k]], table[numbers[k]]
        is_seen = max(first, second) < len(linked) and linked[first, second]
        yield at_angle(lines.terms[first], lines.terms[second], degrees)._replace(
            odds=odds[k], salience=Salience.MEASURED if is_seen else Salience.HIDDEN
        )


def equal_angles(scene: Scene) -> Iterator[Relation]:
    lines = scene.directions
    on = scene.on(scene.points, lines) * scene.points.weights[:, None]
    a, b = np.triu_indices(len(lines.terms), 1)
    turns = within_half_turn(np.angle(lines.way[:, a] / lines.way[:, b]))
    at_both = np.vstack([np.minimum(on[:, a], on[:, b]), np.full(len(a), APART)])
    weights = lines.weights[a] * lines.weights[b] * at_both.max(0)
    weights *= np.abs(turns[0]) > scene.tolerance / SHORT_LINE
    best = np.argsort(-weights, kind="stable")[:MAX_CORNERS]
    a, b, turns, weights, corner = a[best], b[best], turns[:, best], weights[best], at_both[:, best]
    corner = corner.argmax(0)
    weights = np.outer(weights, weights) * (1 - np.eye(len(a)))
    weights *= np.where((corner[:, None] == corner) & (corner < len(on)), SAME_CORNER, 1)
    has_side = (a[:, None] == a) | (a[:, None] == b) | (b[:, None] == a) | (b[:, None] == b)
    weights *= np.where(has_side, SAME_SIDE, 1)
    for times, liking in ANGLE_MULTIPLES.items():
        for sign in (1, -1):
            misses = within_half_turn(turns[:, :, None] - sign * times * turns[:, None])
            # With one side in common, the same turn only says that the others are parallel.
            is_echo = (a[:, None] == (a, b)[sign < 0]) | (b[:, None] == (b, a)[sign < 0])
            choices = np.triu(weights * ~is_echo) if times == 1 else weights
            odds = liking * scene.shares(choices, misses)
            for i, j in scene.likeliest(odds, misses[0] * SHORT_LINE):
                larger, smaller = ((lines.terms[a[k]], lines.terms[b[k]]) for k in (i, j))
                yield angle_times(larger, smaller[::sign], times)._replace(odds=odds[i, j])  # type: ignore[arg-type]
