"""What an attempt starts with beside the givens: their crossings, centres and some free points."""

import contextlib
import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from construct_search.drafting import circles
from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.crossings import meeting_points
from construct_search.geometry.shapes import Circle, Straight
from construct_search.model.replay import BrokenStep
from construct_search.search.instance import spaced_point
from construct_search.search.planner.style import Style
from construct_search.search.planner.task import Task

WITHOUT, EXTRA = 0.5, 0.25  # chances of no free points, which crowd out others, and of more
MOST_IN_PLANE = 2  # free points
MOST_RELATED = 3  # given circles, and other givens, whose landmarks are taken


def _free_points(
    pen: Pen, curves: Sequence[Node], style: Style, rng: np.random.Generator
) -> Iterator[Node]:
    """Tools take points, so a given curve needs two to be of use."""
    if len(pen.marked) > 1 and rng.random() < WITHOUT:
        return
    hosts: list[Node | None] = [c for c in curves for _ in range(2 - len(pen.points_on(c)))]
    is_sparse = len(pen.marked) + len(hosts) < 3 or "circle" not in style.prices
    if is_sparse or rng.random() < EXTRA:
        hosts += [None] * rng.integers(MOST_IN_PLANE + 1)
    if curves and rng.random() < EXTRA:
        hosts.append(curves[int(rng.integers(len(curves)))])
    for host in (hosts[k] for k in rng.permutation(len(hosts))[: style.free_points]):
        others = [curve.curve for curve in curves if curve is not host]
        taken = [point.at for point in pen.marked]
        yield pen.free_point(spaced_point(host.curve if host else None, taken, others, rng), host)


def _landmarks(pen: Pen, rounds: Sequence[Node], others: Sequence[Node]) -> list[Node]:
    found, axes = [], []
    for f, g in (*itertools.combinations(rounds, 2), *itertools.product(rounds, others)):
        with contextlib.suppress(BrokenStep):
            found += [g] if g.is_point else circles.centers_of_similitude(pen, f, g)
            axes.append(g if isinstance(g.shape, Straight) else circles.radical_axis(pen, f, g))
    for pair in itertools.combinations(sorted(axes, key=pen.cost), 2):
        with contextlib.suppress(BrokenStep):
            return [pen.meet(*pair), *found]
    return found


class Start:
    """`objects` may be built on. `measured` are the ends of the lengths that are only carried."""

    def __init__(self, task: Task, style: Style, pen: Pen, rng: np.random.Generator) -> None:
        self._pen, self._prices = pen, style.prices
        self._given = [pen.given[name] for name in task.placed]
        self.measured = [pen.given[name] for name in task.lengths]
        curves = [node for node in self._given if not node.is_point]
        self._rounds = [node for node in curves if isinstance(node.shape, Circle)]
        pairs = ((pen.given[f], pen.given[g]) for f, g in task.meeting)
        crossings = [
            pen.draw(pen.meet(f, g, at))
            for f, g in pairs
            if f in curves and g in curves
            for at in meeting_points(f.curve, g.curve, pen.scale)
        ]
        picked = [*_free_points(pen, curves, style, rng)]
        self._centers = [
            circles.center(pen, c) for c in self._rounds if "circumcircle" in self._prices
        ]
        extended = [pen.whole(c) for c in curves if c.is_piece and "line" in self._prices]
        self.objects = [*self._given, *crossings, *self._centers, *extended, *picked]

    @functools.cached_property
    def landmarks(self) -> list[Node]:
        """The circles' centres, their centres of similitude, and the radical centre.

        A circle that touches two others has its points of contact in line with one of the second.
        """
        if "radical_axis" not in self._prices:
            return []
        others = [node for node in self._given if node not in (*self._rounds, *self._centers)]
        found = _landmarks(self._pen, self._rounds[:MOST_RELATED], others[:MOST_RELATED])
        return [*found, *self._centers] if found else []
