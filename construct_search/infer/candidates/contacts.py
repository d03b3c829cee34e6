"""Candidate relations of place: a point on a curve, curves that touch, and points that agree."""

import itertools
from collections.abc import Iterator

import numpy as np

from construct_search.infer.candidates.angles import at_angle
from construct_search.infer.candidates.odds import Number
from construct_search.infer.candidates.points import CROSSING, Group, offsets
from construct_search.infer.candidates.scene import Scene
from construct_search.infer.equations import Relation, Salience, coincidence, incidence
from construct_search.infer.terms import Term, term

# The likings of each kind. Contact catches the eye, so it needs few other objects' leave.
ON, TOUCH, CENTRED, COINCIDENT, CENTROID = 2.0, 1.0, 1.0, 0.3, 0.1
BEYOND_THE_ENDS = 0.1  # for a line that would have to be extended
MAX_IN_CENTROID = 8
RIGHT_ANGLE = Number("90", 90, 1)


def _weighed(scene: Scene, relation: Relation, odds: float, prominence: float) -> Relation:
    """Contact between prominent things is plain to see, so an author avoids it unless meant."""
    odds *= scene.layout.diagram.tidiness if prominence > CROSSING else 1
    salience = Salience.PLAIN if prominence >= CROSSING else Salience.HIDDEN
    return relation._replace(odds=odds, salience=salience)


def on_lines(scene: Scene) -> Iterator[Relation]:
    points, lines, drawn = scene.points, scene.directions, len(scene.lines.terms)
    misses, within = offsets(points, lines).imag, scene.within(points)
    weights = np.outer(points.weights, lines.weights)
    weights[:, :drawn] *= np.where(within, 1, BEYOND_THE_ENDS)
    weights[:, drawn:] *= BEYOND_THE_ENDS
    odds = ON * scene.shares(weights, misses)
    for p, k in scene.likeliest(odds, misses[0]):
        is_drawn = k < drawn and within[p, k]
        relation = incidence(points.terms[p], lines.terms[k], is_circle=False)
        yield _weighed(scene, relation, odds[p, k], points.weights[p] * is_drawn)


def on_circles(scene: Scene) -> Iterator[Relation]:
    points, circles = scene.points, scene.circles
    misses = np.abs(points.at[:, :, None] - circles.at[:, None]) - circles.way[:, None].real
    odds = ON * scene.shares(np.outer(points.weights, circles.weights), misses)
    for p, c in scene.likeliest(odds, misses[0]):
        relation = incidence(points.terms[p], circles.terms[c], is_circle=True)
        yield _weighed(scene, relation, odds[p, c], points.weights[p])


def _point_at(scene: Scene, touch: complex) -> Term | None:
    """A point that is drawn where two curves touch.

    That both pass through it and that they touch would make a double root, which neither
    Newton's method nor the weighing can handle. The radius to the point says it better.
    """
    main = scene.main
    near = np.flatnonzero(
        (np.abs(main.at[0] - touch) < scene.tolerance) & (main.weights > CROSSING)
    )
    return main.terms[near[0]] if len(near) else None


def touching_lines(scene: Scene) -> Iterator[Relation]:
    circles, lines, drawn = scene.circles, scene.directions, len(scene.lines.terms)
    across = offsets(circles, lines).imag
    misses = np.abs(across) - circles.way[:, :, None].real
    within = scene.within(circles)
    weights = np.outer(circles.weights, lines.weights) * BEYOND_THE_ENDS
    weights[:, :drawn] /= np.where(within, BEYOND_THE_ENDS, 1)
    odds = TOUCH * scene.shares(weights, misses)
    for c, k in scene.likeliest(odds, misses[0]):
        circle, line = circles.terms[c], lines.terms[k]
        terms = term("distance", term("center", circle), line), term("radius", circle)
        relation = Relation("touches", (line, circle), terms, (1, -1))
        foot = circles.at[0, c] - 1j * lines.way[0, k] * across[0, c, k]
        if point := _point_at(scene, foot):
            relation = at_angle(term("join", term("center", circle), point), line, RIGHT_ANGLE)
        yield _weighed(scene, relation, odds[c, k], k < drawn and within[c, k])


def touching_circles(scene: Scene) -> Iterator[Relation]:
    circles = scene.circles
    apart, radii = np.abs(circles.at[:, :, None] - circles.at[:, None]), circles.way.real
    is_larger = (radii[0, :, None] > radii[0]) & (apart[0] > scene.tolerance)
    for sign, choices in ((1, np.triu(np.ones_like(is_larger), 1)), (-1, is_larger)):
        misses = apart - radii[:, :, None] - sign * radii[:, None]
        odds = TOUCH / 2 * scene.shares(choices * 1.0, misses)
        for a, b in scene.likeliest(odds, misses[0]):
            pair = circles.terms[a], circles.terms[b]
            centres = [term("center", circle) for circle in pair]
            terms = term("length", *centres), *(term("radius", circle) for circle in pair)
            relation = Relation("touches", pair, terms, (1, -1, -sign))
            towards = (circles.at[0, b] - circles.at[0, a]) / apart[0, a, b]
            if point := _point_at(scene, circles.at[0, a] + radii[0, a] * towards):
                relation = incidence(point, term("join", *centres), is_circle=False)
            yield _weighed(scene, relation, odds[a, b], 1)


def centred(scene: Scene) -> Iterator[Relation]:
    """A point at a circle's centre, and circles with one centre."""
    seen = scene.seen
    is_centre = np.array([point.kind == "center" for point in seen.terms], bool)
    misses = seen.at[:, :, None] - seen.at[:, None]
    choices = is_centre & (~is_centre[:, None] | np.triu(np.ones_like(misses[0], bool), 1))
    odds = CENTRED * scene.shares(seen.weights[:, None] * choices, misses)
    for p, c in scene.likeliest(odds, misses[0]):
        yield _weighed(
            scene, coincidence(seen.terms[p], seen.terms[c]), odds[p, c], seen.weights[p]
        )


def _agreeing(scene: Scene, places: Group, liking: float) -> Iterator[Relation]:
    main = scene.main
    misses = main.at[:, :, None] - places.at[:, None]
    odds = liking * scene.shares(np.outer(main.weights, places.weights), misses)
    for p, q in scene.likeliest(odds, misses[0]):
        if main.terms[p] not in places.terms[q].parts:
            yield coincidence(main.terms[p], places.terms[q])._replace(odds=odds[p, q])


def special_points(scene: Scene) -> Iterator[Relation]:
    """A point that is a foot, a crossing of diagonals, a mirror image or a centroid."""
    imagined = scene.imagined
    others = np.flatnonzero([point.kind != "midpoint" for point in imagined.terms])
    yield from _agreeing(scene, imagined.take(others), COINCIDENT)
    corners = scene.main.terms[:MAX_IN_CENTROID]
    images = [(term("reflect", p, line), 1.0) for p in corners for line in scene.lines.terms]
    yield from _agreeing(scene, scene.group(images), COINCIDENT)
    groups = [*itertools.combinations(corners, 3), *itertools.combinations(corners, 4)]
    yield from _agreeing(scene, scene.group([(term("centroid", *g), 1) for g in groups]), CENTROID)
