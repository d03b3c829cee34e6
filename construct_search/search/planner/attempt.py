"""One attempt at a task, round by round.

A round lists what the tools would draw from the points in focus, looks for two such curves
through each subgoal, and plans the cheapest. Only what the goal comes to rest on is kept.
"""

import contextlib
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from construct_search.drafting.pen import Node, Pen
from construct_search.geometry.shapes import Point, Shape
from construct_search.model.replay import BrokenStep
from construct_search.search.planner import start, subgoals
from construct_search.search.planner.candidates import KNOWN
from construct_search.search.planner.keys import Indices
from construct_search.search.planner.library import Settings
from construct_search.search.planner.routes import Router
from construct_search.search.planner.subgoals import some_of
from construct_search.search.planner.task import Task
from construct_search.search.planner.view import View
from construct_search.search.planner.ways import add_reached, ways_to

SUBGOALS = 32  # of the solved figure's, that one round looks for
AUXILIARY = 120  # points, likewise
ADOPTED = 3  # subgoals in one round, not counting those that cost next to nothing
GUESSES, LIKELY = 3, 40  # points that are guessed at a time, and from how many of the cheapest
LEADS = 3
SHARING = 1.3, 3  # an estimate may be so many times too high, and so many moves more
THRIFTS = (0.0, 0.3, 1.0)
FAVOURED = 0.25
FOCI = (6, 8, 10, 12)
CHANCE = 0.3  # of each of the rarer kinds of analysis, in a round that is stuck


class Style(NamedTuple):
    """How one attempt differs from the others."""

    prices: Mapping[str, float]
    free_points: int
    limit: int  # on the cost of the whole construction
    is_hasty: bool  # it takes the first way to the goal, and analyses only when it is stuck
    eagerness: float  # moves by which a way to the goal is preferred to one to a subgoal
    patience: int  # rounds in a row that may gain nothing
    risk: float
    noise: float


class Attempt:
    """It has succeeded when nothing is `missing`, and the goal is then in `results`."""

    def __init__(self, task: Task, style: Style, pen: Pen, rng: np.random.Generator) -> None:
        self.task, self.style, self.pen, self.rng = task, style, pen, rng
        self.missing, self.subgoals = list(task.goal), list(task.subgoals)
        self.results: list[Node] = []
        self.adopted: list[Node] = []  # subgoals that were reached, the latest first
        self.guesses: list[Node] = []
        self.images: list[Shape] = []  # a similar figure, which may be easier to draw
        self.leads: list[Shape] = []  # unknown points that lie on a curve within reach
        self.loci: list[int] = []
        self.idle = 0
        measured = [pen.given[name] for name in pen.given if name in task.measures]
        self.measured = [node for node in measured if node.is_point]
        self.base = [node for node in pen.given.values() if node not in measured]
        curves = [node for node in self.base if not node.is_point]
        self.base += start.crossings(
            pen, [pair for pair in task.meeting if task.measures.isdisjoint(pair)]
        )
        picked = [*start.free_points(pen, curves, style.prices, style.free_points, rng)]
        self.centers = start.centers(pen, curves) if "circumcircle" in style.prices else []
        self.base += self.centers
        self.base += start.extensions(pen, curves) if "line" in style.prices else []
        self.base += picked
        self.landmarks: list[Node] | None = None

    def _view(self) -> View:
        style, rng = self.style, self.rng
        older = [*self.base, *self.results, *self.adopted[2:]]
        points = [node for node in older if node.is_point]
        chosen = [*self.guesses, *self.adopted[:2], *some_of(points, len(points), rng), *older]
        settings = Settings(style.prices, style.prices, noise=style.noise, risk=style.risk)
        if self.idle or (not style.is_hasty and rng.random() < CHANCE):
            appeals = {
                name: rng.uniform(1, 2) if rng.random() < FAVOURED else max(price, 3)
                for name, price in style.prices.items()
            }
            appeals["line"] = 1
            settings = settings._replace(
                appeals=appeals,
                thrift=rng.choice(THRIFTS),
                focus=max(rng.choice(FOCI), len(self.guesses)),
            )
        elif self.adopted:
            settings = settings._replace(thrift=rng.choice(THRIFTS[1:]))
        return View(self.pen, chosen, self.measured, settings, rng)

    def _adopt(self, aim: Shape, node: Node) -> None:
        if aim in self.missing:
            self.results.append(self.pen.draw(node))
        else:
            self.adopted.insert(0, node)
        for aims in (self.missing, self.subgoals, self.images, self.leads):
            aims[:] = [other for other in aims if other != aim]

    def _adopt_reached(self, view: View, router: Router) -> bool:
        """Plans the cheapest aims in reach, and says whether that was any gain."""
        style, required = self.style, len(self.missing)
        optional = [*some_of(self.subgoals, SUBGOALS, self.rng), *self.images, *self.leads]
        aims = [*self.missing, *optional]
        ways = ways_to(router, np.array([subgoals.probe(aim, self.rng) for aim in aims]))
        is_point = [isinstance(aim, Point) for aim in aims]
        costs = np.where(is_point, ways.pair_costs[:, 0], ways.curve_costs[:, 0])
        ranks = costs + style.noise * self.rng.random(len(aims))
        ranks[:required] -= style.eagerness
        room, order = style.limit - self.pen.drawn.bit_count(), np.argsort(ranks)
        gains, before = 0, len(self.adopted)
        for k in order[costs[order] <= SHARING[0] * room + SHARING[1]]:
            if gains >= ADOPTED or (gains and k < required and not style.is_hasty):
                break
            with contextlib.suppress(BrokenStep):
                if (cost := self.pen.cost(node := view.reach(aims[k], ways, k))) <= room:
                    self._adopt(aims[k], node)
                    gains += k < required or cost > 1
                    if k < required and not (style.is_hasty and self.missing):
                        break
        return bool(gains) or len(self.adopted) > before

    def _analyse(self, view: View, router: Router) -> Indices:
        """Adds the auxiliary points that are in reach to the library, and follows some leads."""
        rng = self.rng
        known = [
            node.shape
            for node in (*self.guesses[GUESSES:], *self.base, *self.results, *self.adopted)
        ]
        unknown = [*self.leads, *self.missing, *self.images, *self.subgoals]
        if self.idle and self.task.relatives and rng.random() < CHANCE:
            relative = self.task.relatives[rng.integers(len(self.task.relatives))]
            unknown = [*itertools.chain(*zip(self.task.figure, relative, strict=True)), *unknown]
        aims, is_unknown = subgoals.auxiliary_points(known, unknown, 3 * AUXILIARY, rng)
        ways = ways_to(router, aims, AUXILIARY)
        is_lead = is_unknown & (ways.curves[:, 0] >= 0) & ~ways.is_reached
        leads = some_of(np.flatnonzero(is_lead).tolist(), LEADS - 1, rng) if self.idle else []
        self.leads = [*(Point(complex(aims[k])) for k in leads), *self.leads][:LEADS]
        self.loci = ways.curves[leads, 0].tolist()
        return add_reached(view.library, aims, ways)

    def _guess(self, view: View, bridges: Indices) -> None:
        """Brings into focus some bridges, landmarks, or just points that are cheap."""
        library, rng = view.library, self.rng
        if self.landmarks is None and "radical_axis" in self.style.prices:
            self.landmarks = start.landmarks(
                self.pen, [n for n in self.base if not n.op and n not in self.centers]
            )
        cheap = library.points[library.all.tool[library.points] != KNOWN][:LIKELY]
        picks = some_of(bridges.tolist(), rng.integers(GUESSES), rng)
        picks += some_of(cheap.tolist(), GUESSES - len(picks), rng)
        self.guesses = self.guesses[: rng.integers(GUESSES)]
        for candidate in (*self.loci, *reversed(picks)):
            with contextlib.suppress(BrokenStep):
                self.guesses.insert(0, view.planned(candidate))
        if self.landmarks and rng.random() < CHANCE:
            self.guesses = [*self.landmarks, *self.centers]

    def _imagine(self, router: Router) -> None:
        known = [
            n.shape for n in (*self.base, *self.results, *self.adopted) if n.op != "free_point"
        ]
        is_movable = bool(self.measured) and self.rng.random() > CHANCE
        self.images = subgoals.similar_figure(
            router, known, [*self.missing, *self.subgoals], is_movable
        )

    def advance(self) -> bool:
        """One round. It says whether another is worth while."""
        view = self._view()
        router = Router(view.library, view.spans, with_arithmetic=bool(self.idle or self.measured))
        if self.style.is_hasty and not self.idle and self._adopt_reached(view, router):
            return True
        bridges = self._analyse(view, router)
        if self.idle > 2 * bool(self.images) and self.rng.random() < CHANCE * (
            1 + bool(self.measured)
        ):
            self._imagine(router)
        self.idle = 0 if self._adopt_reached(view, router) else self.idle + 1
        if self.idle:
            self._guess(view, bridges)
        return self.idle <= self.style.patience
