"""One round's view of an attempt: a library that is built on the pen's plans, and leads back."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from construct_search.drafting.pen import Node, Pen
from construct_search.drafting.writing import ancestry
from construct_search.geometry.crossings import covers
from construct_search.geometry.shapes import Circle, Point, Shape, Straight
from construct_search.model.replay import BrokenStep
from construct_search.search.planner.candidates import (
    CIRCLE,
    CROSSING,
    MAX_CURVES,
    known_candidates,
)
from construct_search.search.planner.keys import Indices
from construct_search.search.planner.library import Library, Settings, Uses, subsets
from construct_search.search.planner.meetings import crossings
from construct_search.search.planner.subgoals import some_of
from construct_search.search.planner.tools import NAMES, TOOLS
from construct_search.search.planner.ways import Ways

SPARE_POINTS = 2  # of those that were made on the way, that join the focus
FILLED_FROM = 3  # times as many cheap crossings as the focus has room for
MAIN_CIRCLES = 6  # that get polars and radical axes
TRIED_WAYS = 3  # to one aim; only the pen knows what a way shares with the others
DEARER = 3  # moves beyond the cheapest way, past which no sharing is likely to make up


class View:
    """`chosen` are the objects to build on, the first points of which are in focus.

    `measured` are the ends of lengths, two by two, that may be carried but not built on.
    """

    def __init__(
        self,
        pen: Pen,
        chosen: Sequence[Node],
        measured: Sequence[Node],
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        chosen = [node if node.is_piece else pen.keep(node) for node in chosen]
        made = [*ancestry(chosen)]
        nodes = [*dict.fromkeys([*chosen, *measured, *made])]
        bits = [bit for bit in (pen.bit(n.key) for n in made if not n.is_point) if bit & ~pen.drawn]
        needs = [
            sum(1 << k for k, bit in enumerate(bits[:MAX_CURVES]) if n.moves & bit) for n in nodes
        ]
        index = {node.key: k for k, node in enumerate(nodes)}

        def among(some: Sequence[Node], kind: type) -> Indices:
            return np.array([index[n.key] for n in some if isinstance(n.shape, kind)], int)

        spare = rng.permutation(among(made, Point))[:SPARE_POINTS]
        focus = np.array([*dict.fromkeys([*among(chosen, Point), *spare])][: settings.focus], int)
        self.pen, self._nodes = pen, dict(enumerate(nodes))
        self._lengths, self._circles = among(measured, Point).reshape(-1, 2), among(chosen, Circle)
        known = known_candidates([node.shape for node in nodes], needs)
        self.library = library = Library(known, focus, settings, rng)
        self._grow()
        if settings.fills_focus and (room := settings.focus - len(focus)) > 0:
            fresh = library.points[~np.isin(library.points, focus)][: FILLED_FROM * room]
            library.focus = np.array([*focus, *some_of(fresh.tolist(), room, rng)], int)
            self._grow()

    @property
    def spans(self) -> Uses:
        """The pairs of points whose distances may be carried."""
        return np.vstack([self._lengths, subsets(self.library.focus, 2)])

    def _grow(self) -> None:
        self.library.draw_all(self.spans, self._circles[:MAIN_CIRCLES])
        self.library.add_points(crossings(self.library))

    def planned(self, candidate: int) -> Node:
        """Has the pen plan one of the library's objects."""
        if candidate not in self._nodes:
            row = self.library.all.take(candidate)
            a, b, inputs = complex(row.a), complex(row.b), row.inputs.tolist()
            if row.tool == CROSSING:
                node = self.pen.meet(self.planned(inputs[0]), self.planned(inputs[1]), a)
            else:
                like = Circle(a, abs(b - a)) if row.kind == CIRCLE else Straight("line", a, b)
                tool = TOOLS[NAMES[row.tool]]
                node = tool.draw(self.pen, like, *map(self.planned, inputs[: tool.arity]))
            self._nodes[candidate] = node
        return self._nodes[candidate]

    def reach(self, aim: Shape, ways: Ways, row: int) -> Node:
        """The pen's cheapest plan for an aim, among the best of its ways."""

        def along(*curves: int) -> Node:
            f, g = self.planned(curves[0]), self.planned(curves[-1])
            node = self.pen.meet(f, g, aim.at) if isinstance(aim, Point) else self.pen.whole(f)
            if not covers(node.shape, aim, self.pen.scale):
                raise BrokenStep("rounding has led it astray")
            return node

        if isinstance(aim, Point):
            best = ways.pairs[row, ways.pair_costs[row] <= ways.pair_costs[row, 0] + DEARER]
        else:
            best = ways.curves[row, ways.curves[row] >= 0, None]
        return self.pen.cheapest(partial(along, *curves) for curves in best[:TRIED_WAYS].tolist())
