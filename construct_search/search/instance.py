"""A problem as the search sees it: in its own frame, in the kernel's form."""

import cmath
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from construct_search.geometry import symmetry
from construct_search.geometry.frame import Frame, frame_of
from construct_search.geometry.shapes import Circle, Curve, Point, Shape, moved
from construct_search.model.problem import Problem
from construct_search.model.statement import Statement
from construct_search.search import arrays

MAX_POINTS = 128
PLANE = -1  # the host of a free point that is on no curve
MIN_SPACING = 0.2  # a free point keeps this far from the others where it can
TRIES = 6  # at such a place
# Where a free point may lie, in the frame's units: from the origin, along a ray, and along a line
# from the origin's foot. On a segment it is a share of the length.
IN_PLANE, ON_RAY, ON_LINE, ON_SEGMENT = (0.2, 1.1), (0.25, 1.5), (-1.2, 1.2), (0.12, 0.88)


@dataclass(frozen=True)
class FreePoint:
    host: int  # an index into the given curves, or PLANE
    at: complex


@dataclass(frozen=True)
class Instance:
    statement: Statement
    frame: Frame
    point_names: tuple[str, ...]
    curve_names: tuple[str, ...]
    given_curves: tuple[Curve, ...]
    points: arrays.Points  # the named ones, then the givens' crossings, up to MAX_POINTS
    curves: arrays.Curves
    goals: tuple[tuple[Shape, ...], ...]  # one of each set of mirror images
    symmetries: tuple[symmetry.Motion, ...]

    @property
    def problem(self) -> Problem:
        return self.statement.problem


def _with_crossings(points: arrays.Points, curves: arrays.Curves) -> arrays.Points:
    table = arrays.crossings(curves, curves).transpose(0, 2, 1, 3)
    later, _, earlier = np.indices(table.shape[1:])
    every = np.hstack([points, table[:, (earlier < later) & ~np.isnan(table[0])]])
    return every[:, arrays.distinct(arrays.coincidence(every, every))][:, :MAX_POINTS]


def set_up(statement: Statement) -> Instance:
    """The instance before the first move."""
    problem = statement.problem
    frame = frame_of([*problem.given.values()], problem.goals[0])
    given = {name: frame.inside(shape) for name, shape in problem.given.items()}
    points = arrays.points_of(given.values())
    unique = arrays.distinct(arrays.coincidence(points, points))
    point_names = [name for name, shape in given.items() if isinstance(shape, Point)]
    curves = {name: shape for name, shape in given.items() if not isinstance(shape, Point)}
    drawn = arrays.curves_of(curves.values())
    motions = symmetry.symmetries([*given.values()])
    goals: list[tuple[Shape, ...]] = []
    for goal in (tuple(map(frame.inside, goal)) for goal in problem.goals):
        if {symmetry.image(goal, m) for m in motions}.isdisjoint(map(symmetry.image, goals)):
            goals.append(goal)
    return Instance(
        statement=statement,
        frame=frame,
        point_names=tuple(itertools.compress(point_names, unique)),
        curve_names=tuple(curves),
        given_curves=tuple(curves.values()),
        points=_with_crossings(points[:, unique], drawn),
        curves=drawn,
        goals=tuple(goals),
        symmetries=tuple(motions),
    )


def host_choices(instance: Instance, goal: Sequence[Shape], count: int) -> list[tuple[int, ...]]:
    """The ways to share `count` free points among the given curves and the plane.

    Of choices that mirror each other, in the givens and in the goal alike, one is kept.
    """
    index = {symmetry.signature(curve): k for k, curve in enumerate(instance.given_curves)}
    shuffles = [
        [*(index[symmetry.signature(moved(curve, m))] for curve in instance.given_curves), PLANE]
        for m in instance.symmetries
        if symmetry.image(goal, m) == symmetry.image(goal)
    ]
    hosts = range(PLANE, len(instance.given_curves))
    choices = [*itertools.combinations_with_replacement(hosts, count)]
    return [
        choice
        for choice in reversed(choices)  # a point on a curve makes the plainer construction
        if all(choice <= tuple(sorted(shuffle[k] for k in choice)) for shuffle in shuffles)
    ]


def _somewhere_on(curve: Curve | None, rng: np.random.Generator) -> complex:
    heading = cmath.rect(1, rng.uniform(0, cmath.tau))
    if curve is None:
        return heading * rng.uniform(*IN_PLANE)
    if isinstance(curve, Circle):
        return curve.center + heading * curve.radius
    if curve.kind == "segment":
        return curve.a + rng.uniform(*ON_SEGMENT) * (curve.b - curve.a)
    if curve.kind == "ray":
        return curve.a + rng.uniform(*ON_RAY) * curve.direction
    return curve.foot(0j) + rng.uniform(*ON_LINE) * curve.direction


def spaced_point(
    host: Curve | None, points: Sequence[complex], curves: Sequence[Curve], rng: np.random.Generator
) -> complex:
    """A place on a curve or in the plane, which keeps clear of some points and other curves."""

    def room(at: complex) -> float:
        neighbours = [*points, *(curve.nearest(at) for curve in curves)]
        return min([MIN_SPACING, *(abs(at - p) for p in neighbours)])

    return max((_somewhere_on(host, rng) for _ in range(TRIES)), key=room)


def scatter(
    instance: Instance, hosts: Sequence[int], rng: np.random.Generator
) -> tuple[FreePoint, ...]:
    """A free point in general position on each of `hosts`."""
    taken = [complex(x, y) for x, y in instance.points.T]
    placed = []
    for host in hosts:
        curve = None if host == PLANE else instance.given_curves[host]
        others = [c for c in instance.given_curves if c is not curve]
        taken.append(spaced_point(curve, taken, others, rng))
        placed.append(FreePoint(host, taken[-1]))
    return tuple(placed)
