"""Finds which named tools give each object of a sketch, and the plainest chain of them."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from construct_search.model.tools import NAMED_TOOLS
from construct_search.search import arrays
from construct_search.search.assembly import Incidences

ALIKE = 1e-8  # in a figure about one unit across
POINT_EFFORT = {"given": 0.0, "intersect": 0.05, "free_point": 0.3}  # beside a tool's, about 1
EFFORT = POINT_EFFORT | {name: tool.effort for name, tool in NAMED_TOOLS.items()}


class Way(NamedTuple):
    """One way to an object. Objects are numbered: the table's curves first, then its points."""

    result: int
    tool: str
    inputs: tuple[int, ...]


def _line_ways(
    table: Incidences, line: int, points: np.ndarray, headings: dict[int, complex]
) -> Iterator[tuple[str, tuple[int, ...], tuple[int, ...]]]:
    """Each as a tool, its points and its curves."""
    x, y, offset = table.curves[:3, line]
    seen = ([1, 1j] @ table.points[:, points]) / complex(x, y) - offset  # the line is at real 0
    mirrored = np.abs(seen[:, None] + seen.conj()) < ALIKE
    for pair in np.argwhere(np.triu(mirrored, 1)):
        yield "perpendicular_bisector", tuple(points[pair]), ()
    on = np.intersect1d(table.on[line], points).tolist()
    yield from (("line", pair, ()) for pair in itertools.combinations(on, 2))
    turns = {k: heading / headings[line] for k, heading in headings.items()}
    for point in on:
        arms = [k for k in turns if point in table.on[k] and abs(turns[k].imag) > ALIKE]
        for k, turn in turns.items():
            if abs(turn.real) < ALIKE:
                yield "perpendicular", (point,), (k,)
            elif abs(turn.imag) < ALIKE and abs(table.curves[2, k] * turn - offset) > ALIKE:
                yield "parallel", (point,), (k,)
        for f, g in itertools.combinations(arms, 2):
            if abs((turns[f] * turns[g]).imag) < ALIKE < abs((turns[f] / turns[g]).imag):
                yield "angle_bisector", (point,), (f, g)


def ways_in(table: Incidences, wanted: Sequence[int]) -> list[Way]:
    """Every way to the curves, to the `wanted` points, and to the points that could be of use."""
    count = table.curves.shape[1]
    centres = [centre for centre in table.centre if centre is not None and centre >= 0]
    busy = [point for point, pairs in enumerate(table.made_by) if len(pairs) > 1]
    points = np.unique([*range(table.placed), *centres, *busy, *wanted]).astype(int)
    at = [1, 1j] @ table.points[:, points]
    pairs = np.stack(np.triu_indices(len(points), 1), 1)
    spans, middles = np.abs(np.diff(at[pairs])[:, 0]), at[pairs].mean(1)
    ends = points[pairs] + count
    headings = {k: complex(*table.curves[:2, k]) for k in range(count) if table.centre[k] is None}

    ways = [Way(k, "given", ()) for k in range(table.given_curves)]
    ways += [
        Way(count + k, "given" if k < table.named else "free_point", ())
        for k in range(table.placed)
    ]
    for point, place in zip(points.tolist(), at, strict=True):
        ways += [Way(count + point, "intersect", pair) for pair in table.made_by[point]]
        halved = ends[np.abs(middles - place) < ALIKE].tolist()
        ways += [Way(count + point, "midpoint", tuple(pair)) for pair in halved]
    for curve in range(table.given_curves, count):
        if (centre := table.centre[curve]) is None:
            ways += [
                Way(curve, tool, (*(count + int(p) for p in some), *curves))
                for tool, some, curves in _line_ways(table, curve, points, headings)
            ]
        elif centre >= 0:
            rim = np.intersect1d(table.on[curve], points).tolist()
            ways += [Way(curve, "circle", (count + centre, count + p)) for p in rim]
            radii = ends[np.abs(spans - table.curves[2, curve]) < ALIKE].tolist()
            ways += [Way(curve, "compass", (*pair, count + centre)) for pair in radii]
    return ways


def effort_of(chain: Sequence[Way]) -> float:
    """What a chain asks of a reader."""
    return sum(EFFORT[way.tool] for way in chain)


def _nearest(ways: Sequence[Way], done: Sequence[Way], wanted: set[int]) -> list[Way] | None:
    """The least that must follow `done` to reach one more wanted object, by Dijkstra's method."""
    users = defaultdict(list)
    for way in ways:
        for needed in set(way.inputs):
            users[needed].append(way)
    chains: dict[int, list[Way]] = {}
    queue = [(0.0, way, list[Way]()) for way in done]
    queue += [(EFFORT[way.tool] + ALIKE, way, [way]) for way in ways if not way.inputs]
    heapq.heapify(queue)
    while queue:
        _, way, chain = heapq.heappop(queue)
        if way.result in wanted:
            return chain
        if way.result in chains:
            continue
        chains[way.result] = chain
        for user in users[way.result]:
            if user.result not in chains and all(k in chains for k in user.inputs):
                longer = [*dict.fromkeys(w for k in user.inputs for w in chains[k]), user]
                heapq.heappush(queue, (effort_of(longer), user, longer))
    return None


def plainest_chain(table: Incidences, points: arrays.Points, curves: arrays.Curves) -> list[Way]:
    """Ways that reach the points and then the curves, each after those it needs; or none."""
    at, by = arrays.coincidence(table.points, points), arrays.coverage(table.curves, curves)
    if not (at.any(0).all() and by.any(0).all()):
        return []
    ways, chain = ways_in(table, at.argmax(0).tolist()), list[Way]()
    for objects in (at.argmax(0) + table.curves.shape[1], by.argmax(0)):
        while wanted := {*objects.tolist()} - {way.result for way in chain}:
            if (more := _nearest(ways, chain, wanted)) is None:
                return []
            chain += more
    return chain
