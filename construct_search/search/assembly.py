"""Turns a set of curves that reaches a goal into steps, keeping only the curves it needs."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from construct_search.geometry.shapes import Point, Shape
from construct_search.kernel.curves import is_circle
from construct_search.model.construction import Construction
from construct_search.model.steps import Operation, Step, name_supply, reserved_names
from construct_search.search import arrays
from construct_search.search.instance import PLANE, FreePoint, Instance


class Sketch(NamedTuple):
    """Curves that can be drawn from the givens and some free points, roughly in order."""

    free: tuple[FreePoint, ...]
    curves: arrays.Curves


def sketch_of(instance: Instance, construction: Construction) -> Sketch | None:
    """The curves of finished steps; or None where a free point is on a curve that they draw."""
    made = [instance.frame.inside(construction.objects[step.id]) for step in construction.steps]
    free = []
    for step, shape in zip(construction.steps, made, strict=True):
        if step.op == "free_point" and isinstance(shape, Point):
            if not {*step.inputs} <= {*instance.curve_names}:
                return None
            host = instance.curve_names.index(step.inputs[0]) if step.inputs else PLANE
            free.append(FreePoint(host, shape.at))
    return Sketch(tuple(free), arrays.curves_of(made))


@dataclass(frozen=True)
class Incidences:
    """A sketch as pure combinatorics. Curves and points are indices, and the givens are first."""

    points: arrays.Points
    curves: arrays.Curves
    given_curves: int
    named: int  # the given points, which the free ones follow
    placed: int  # the points that need no crossing
    made_by: list[list[tuple[int, int]]]  # for each point, the pairs of curves that meet there
    on: list[list[int]]  # for each curve, its points
    centre: list[int | None]  # for each curve: None for a line, -1 for a centre out of reach


class _Derivation(NamedTuple):
    curves: dict[int, tuple[int, int]]  # the two points of each, in the order of drawing
    points: dict[int, tuple[int, int] | None]  # the two curves of each, if it is a crossing


def incidences(instance: Instance, sketch: Sketch) -> Incidences:
    """Which points a sketch makes, and how they lie on its curves."""
    curves = np.hstack([instance.curves, sketch.curves])
    curves = curves[:, arrays.distinct(arrays.coverage(curves, curves)) | _givens(instance, curves)]
    named = len(instance.point_names)
    placed = np.hstack([instance.points[:, :named], arrays.from_complex(p.at for p in sketch.free)])
    table = arrays.crossings(curves, curves)
    which, later, earlier = np.nonzero(np.tril(~np.isnan(table[0]), -1))
    order = np.lexsort((earlier, later))
    found = np.hstack([placed, table[:, which, later, earlier][:, order]])
    pairs = [None] * placed.shape[1] + list(zip(earlier[order], later[order], strict=True))

    _, first, group = np.unique(arrays.keys(found), return_index=True, return_inverse=True)
    kept = np.union1d(first, np.arange(placed.shape[1]))
    points = found[:, kept]
    made_by: list[list[tuple[int, int]]] = [[] for _ in kept]
    for point, pair in zip(np.searchsorted(kept, first[group]), pairs, strict=True):
        if pair:
            made_by[point].append((int(pair[0]), int(pair[1])))
    about = arrays.coincidence(points, curves[:2]).T
    return Incidences(
        points=points,
        curves=curves,
        given_curves=len(instance.curve_names),
        named=named,
        placed=placed.shape[1],
        made_by=made_by,
        on=[np.flatnonzero(column).tolist() for column in arrays.incidence(points, curves).T],
        centre=[
            (int(row.argmax()) if row.any() else -1) if is_round else None
            for row, is_round in zip(about, is_circle(curves), strict=True)
        ],
    )


def _givens(instance: Instance, curves: arrays.Curves) -> np.ndarray:
    return np.arange(curves.shape[1]) < len(instance.curve_names)


def _derive(table: Incidences, allowed: Iterable[int]) -> _Derivation:
    """Draws as many of the `allowed` curves as can be drawn."""
    derived = _Derivation({}, dict.fromkeys(range(table.placed)))
    drawn: set[int] = set()

    def add(curve: int) -> None:
        drawn.add(curve)
        for point in table.on[curve]:
            pair = next((pair for pair in table.made_by[point] if drawn.issuperset(pair)), None)
            if pair:
                derived.points.setdefault(point, pair)

    def defining_points(curve: int) -> tuple[int, int] | None:
        known = [point for point in table.on[curve] if point in derived.points]
        if (centre := table.centre[curve]) is not None:
            return (centre, known[0]) if known and centre in derived.points else None
        # The points farthest apart magnify errors least.
        pairs = itertools.combinations(known, 2)
        return max(pairs, key=lambda p: np.ptp(table.points[:, p], axis=1).sum(), default=None)

    for curve in range(table.given_curves):
        add(curve)
    waiting = list(allowed)
    while ready := next(((c, p) for c in waiting if (p := defining_points(c))), None):
        derived.curves[ready[0]] = ready[1]
        waiting.remove(ready[0])
        add(ready[0])
    return derived


def _ancestry(derived: _Derivation, points: Iterable[int], curves: Iterable[int]) -> list[int]:
    """The drawn curves that some points and curves rest on, in the order of drawing."""
    needed = {*curves, *(curve for point in points for curve in derived.points[point] or ())}
    for curve in reversed(derived.curves):
        if curve in needed:
            needed.update(c for point in derived.curves[curve] for c in derived.points[point] or ())
    return [curve for curve in derived.curves if curve in needed]


def _essentials(table: Incidences, goal: Sequence[Shape]) -> tuple[_Derivation, list[int]] | None:
    """A derivation of the goal from which no curve can be left out, and the goal's points."""
    at = arrays.coincidence(table.points, arrays.points_of(goal))
    by = arrays.coverage(table.curves, arrays.curves_of(goal))
    if not (at.any(0).all() and by.any(0).all()):
        return None
    points = [int(column.argmax()) for column in at.T]
    curves = {int(column.argmax()) for column in by.T} - {*range(table.given_curves)}

    def needed_of(allowed: Iterable[int]) -> list[int] | None:
        derived = _derive(table, allowed)
        reached = curves <= derived.curves.keys() and {*points} <= derived.points.keys()
        return _ancestry(derived, points, curves) if reached else None

    every = list(range(table.given_curves, table.curves.shape[1]))
    if needed_of(every) is None:
        return None
    for spare in every[::-1]:
        if spare not in curves and needed_of(fewer := [c for c in every if c != spare]) is not None:
            every = fewer
    return _derive(table, every), points


def _write_out(
    instance: Instance,
    sketch: Sketch,
    table: Incidences,
    derived: _Derivation,
    goal_points: list[int],
) -> tuple[Step, ...]:
    taken = reserved_names(instance.problem.given)
    names = {op: name_supply(op, taken) for op in ("intersect", "line", "circle")}
    point_names = dict(enumerate(instance.point_names))
    curve_names = dict(enumerate(instance.curve_names))
    steps = []

    def named_point(point: int) -> str:
        if point not in point_names:
            point_names[point] = name = next(names["intersect"])
            at = instance.frame.outside(complex(*table.points[:, point]))
            if pair := derived.points[point]:
                steps.append(Step(name, "intersect", tuple(curve_names[c] for c in pair), at))
            else:
                host = sketch.free[point - table.named].host
                on = () if host == PLANE else (curve_names[host],)
                steps.append(Step(name, "free_point", on, at))
        return point_names[point]

    for curve, points in derived.curves.items():
        inputs = tuple(map(named_point, points))
        op: Operation = "line" if table.centre[curve] is None else "circle"
        curve_names[curve] = next(names[op])
        steps.append(Step(curve_names[curve], op, inputs))
    for point in goal_points:
        named_point(point)
    return tuple(steps)


class Assembled(NamedTuple):
    steps: tuple[Step, ...]
    sketch: Sketch  # only the curves that the steps draw
    points: arrays.Points  # those that the steps use


def assemble(instance: Instance, goal: Sequence[Shape], sketch: Sketch) -> Assembled | None:
    """The steps that reach `goal` with the sketch's curves, or None where they don't."""
    table = incidences(instance, sketch)
    if (essentials := _essentials(table, goal)) is None:
        return None
    derived, goal_points = essentials
    used = sorted({point for pair in derived.curves.values() for point in pair})
    return Assembled(
        _write_out(instance, sketch, table, derived, goal_points),
        Sketch(sketch.free, table.curves[:, list(derived.curves)]),
        table.points[:, used],
    )
