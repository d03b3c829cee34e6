"""Compares a measured figure with the true one."""

import numpy as np

from construct_search import Circle, Point, Straight
from construct_search.geometry.shapes import kind_of, moved


def _shape_of(figure, trace):
    carrier = trace.stroke.carrier
    if carrier.radius:
        return Circle(carrier.origin, carrier.radius)
    places = carrier.place(trace.stroke.support)
    seen = carrier.at(np.array([places.min(), places.max()]))
    a, b = (p if k is None else figure.spots[k].at for p, k in zip(seen, trace.ends, strict=True))
    kind = ("segment", "ray", "line")[trace.ends.count(None)]
    return Straight(kind, a, b) if trace.ends[0] is not None else Straight(kind, b, a)


def shapes_in(figure):
    """The givens, the goal and the helpers, in the picture's pixels."""
    given = [Point(spot.at) for spot in figure.spots if spot.is_given]
    given += [_shape_of(figure, trace) for trace in figure.traces if trace.is_given]
    goal = [Point(spot.at) for spot in figure.spots if spot.is_goal and spot.role == "dot"]
    goal += [_shape_of(figure, trace) for trace in figure.traces if trace.is_goal]
    helpers = [_shape_of(figure, trace) for trace in figure.traces if trace.is_helper]
    return [
        [moved(shape, lambda p: p * figure.scale, figure.scale) for shape in part]
        for part in (given, goal, helpers)
    ]


def gap(true, read, with_ends=True):
    """How far a shape lies from the true one. A straight one must lie on it, and end as it does."""
    match true, read:
        case Point(), Point():
            return abs(true.at - read.at)
        case Circle(), Circle():
            return abs(true.center - read.center) + abs(true.radius - read.radius)
        case Straight(), Straight() if true.kind == read.kind or not with_ends:
            nearest = true.nearest if with_ends else true.foot
            gaps = [abs(nearest(p) - p) for p in (read.a, read.b)]
            gaps += [min(abs(p - end) for p in read.ends) for end in true.ends if with_ends]
            return max(gaps)
    return np.inf


def differences(true, read, slack, with_ends=True):
    """What was lost and what was added, in words."""
    close = np.array([[gap(t, r, with_ends) < slack for r in read] for t in true], bool)
    close = close.reshape(len(true), len(read))
    lost = [f"lost {kind_of(true[k])}" for k in np.flatnonzero(~close.any(1))]
    return lost + [f"added {kind_of(read[k])}" for k in np.flatnonzero(~close.any(0))]


def object_faults(figure, given, goal, slack=1.5):
    """How a figure's givens and goal differ from the true ones. The goal may have more dots."""
    read_given, read_goal, _ = shapes_in(figure)
    of_goal = differences(goal, read_goal, slack, with_ends=False)
    faults = [f"{fault} (given)" for fault in differences(given, read_given, slack)]
    return faults + [f"{fault} (goal)" for fault in of_goal if fault != "added point"]


def mark_faults(figure, scene, letters, slack=3):
    """How a figure's helpers, marks and letters differ from a worksheet's."""

    def is_at(spot, at):
        return abs(figure.spots[spot].at * figure.scale - at) < slack

    def has_ticks(a, b, count):
        return any(
            mark.ticks == count and all(any(is_at(k, p) for k in mark.ends) for p in (a, b))
            for mark in figure.lengths
        )

    def has_angle(at, first, second, arcs, degrees):
        inward = (first - at) / abs(first - at) + (second - at) / abs(second - at)
        return any(
            is_at(mark.vertex, at)
            and abs(sum(mark.headings) - inward) < 0.1
            and (mark.arcs, mark.degrees) == (arcs, degrees)
            for mark in figure.angles
        )

    faults = differences(scene.helpers, shapes_in(figure)[2], slack)
    if len(figure.lengths) != len(scene.ticks) or not all(has_ticks(*t) for t in scene.ticks):
        faults.append("ticks")
    if len(figure.angles) != len(scene.angles) or not all(has_angle(*a) for a in scene.angles):
        faults.append("angles")
    read = {spot.label: k for k, spot in enumerate(figure.spots) if spot.label}
    if set(read) != set(letters.values()) or not all(is_at(read[n], p) for p, n in letters.items()):
        faults.append("letters")
    return faults


def level_faults(figure, problem):
    """The same for a real level, drawn within the judge's 4 pixels of one of its goals.

    Its goal may leave out what lies on a given, or be drawn with more dots.
    """
    given = list(problem.given.values())
    read_given, read_goal, _ = shapes_in(figure)
    new = [
        r
        for r in read_goal
        if not isinstance(r, Point) and all(gap(g, r, False) > 4 for g in given)
    ]

    def of_goal(goal):
        lost = [f for f in differences(goal, read_goal, 5, False) if f.startswith("lost")]
        return lost + [f for f in differences(goal, new, 5, False) if f.startswith("added")]

    doubts = [figure.doubt] if figure.doubt else []
    return doubts + differences(given, read_given, 4) + min(map(of_goal, problem.goals), key=len)
