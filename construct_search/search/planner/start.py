"""What an attempt starts with beside the givens: their crossings, centres and some free points."""

import contextlib
import itertools
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from construct_search.drafting import circles
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import Circle, Straight
from construct_search.model.replay import BrokenStep
from construct_search.search.instance import spaced_point

MOST_IN_PLANE = 2  # free points
MOST_RELATED = 3  # given circles, and other givens, whose landmarks are taken


def crossings(pen: Pen, pairs: Sequence[tuple[str, str]]) -> list[Node]:
    """Where some pairs of given curves meet."""
    return [
        pen.draw(pen.meet(f, g, at))
        for f, g in ((pen.given[f], pen.given[g]) for f, g in pairs)
        for at in meeting_points(f.curve, g.curve, pen.scale)
    ]


def free_points(
    pen: Pen, curves: Sequence[Node], tools: Collection[str], most: int, rng: np.random.Generator
) -> Iterator[Node]:
    """Tools take points, so a given curve needs two to be of use."""
    if len(pen.marked) > 1 and rng.integers(2):  # they also crowd out useful points
        return
    hosts: list[Node | None] = [c for c in curves for _ in range(2 - len(pen.points_on(c)))]
    if len(pen.marked) + len(hosts) < 3 or "circle" not in tools or not rng.integers(4):
        hosts += [None] * rng.integers(MOST_IN_PLANE + 1)
    if curves and not rng.integers(4):
        hosts.append(curves[rng.integers(len(curves))])
    for host in (hosts[k] for k in rng.permutation(len(hosts))[:most]):
        others = [curve.curve for curve in curves if curve is not host]
        taken = [point.at for point in pen.marked]
        yield pen.free_point(spaced_point(host.curve if host else None, taken, others, rng), host)


def extensions(pen: Pen, curves: Sequence[Node]) -> list[Node]:
    """The whole lines of the given segments and rays."""
    return [pen.whole(curve) for curve in curves if curve.is_piece]


def centers(pen: Pen, curves: Sequence[Node]) -> list[Node]:
    """The centres of the given circles."""
    return [circles.center(pen, curve) for curve in curves if isinstance(curve.shape, Circle)]


def landmarks(pen: Pen, given: Sequence[Node]) -> list[Node]:
    """Where a given circle and another given look alike, and where all have equal powers.

    A circle that touches two others has its points of contact in line with one of the former.
    """
    rounds = [node for node in given if isinstance(node.shape, Circle)][:MOST_RELATED]
    others = [node for node in given if not isinstance(node.shape, Circle)][:MOST_RELATED]
    found, axes = [], []
    for f, g in (*itertools.combinations(rounds, 2), *itertools.product(rounds, others)):
        with contextlib.suppress(BrokenStep):
            found += [g] if g.is_point else circles.centers_of_similitude(pen, f, g)
            axes.append(g if isinstance(g.shape, Straight) else circles.radical_axis(pen, f, g))
    for pair in itertools.combinations(sorted(axes, key=pen.cost), 2):
        with contextlib.suppress(BrokenStep):
            return [pen.meet(*pair), *found]
    return found
